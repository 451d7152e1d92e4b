/** The stored format of a page's edits that the shared state may not have yet. Every later release has to read it. */
import * as v from 'valibot';
import { questionsSchema } from './draft.js';
import type { Revision, Work } from './revision.js';

export interface Unsent {
  /** The last shared state that the page has seen. */
  readonly base: Work;
  /** What the page has made of it. */
  readonly work: Work;
  /** What the page has sent with no answer so far. The shared state may have taken one of these. */
  readonly sent: readonly Sent<Work>[];
}

export interface Sent<Content> {
  /** A revision that has taken this work lists this number for the page, under `included`. */
  readonly count: number;
  readonly work: Content;
}

const workSchema = /* @__PURE__ */ v.object({ text: v.string(), questions: questionsSchema });

export const unsentSchema = /* @__PURE__ */ v.object({
  base: workSchema,
  work: workSchema,
  sent: v.array(v.object({ count: v.number(), work: workSchema })),
});

/** The work among `sent` that a revision has taken from a page, if any. */
export function takenFrom<Content>(
  sent: readonly Sent<Content>[],
  page: string,
  revision: Revision,
): Content | undefined {
  return sent.find(({ count }) => count === revision.included[page])?.work;
}
