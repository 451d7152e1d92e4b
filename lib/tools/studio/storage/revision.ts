/**
 * The state of a document that all its pages share. Each change makes a new revision. The schemas describe stored data,
 * which every later release has to read.
 */
import * as v from 'valibot';

const questionSchema = /* @__PURE__ */ v.object({
  id: v.string(),
  /** Where the change that was left out comes from: the file, a page, or unsaved work that a browser has kept. */
  from: v.picklist(['file', 'page', 'browser']),
  /** The document's text with the changes that were kept. */
  kept: v.string(),
  /** The document's text with the other changes instead. */
  other: v.string(),
});
const workSchema = /* @__PURE__ */ v.object({ text: v.string(), questions: v.array(questionSchema) });

/** All the fields of a revision except `text`. */
export const revisionSchema = /* @__PURE__ */ v.object({
  /** In milliseconds since 1970. */
  date: v.number(),
  /** Names an unbroken series of revisions. A new series starts from the file when there is no draft. */
  series: v.string(),
  /** Counts up within the series. */
  number: v.number(),
  /** The fingerprint of the file's text that the work started from: see {@link fingerprintOf}. */
  base: v.string(),
  /** The text that the work started from. It is null if there was no file, and missing if only `base` is known. */
  baseText: v.nullish(v.string()),
  /** The fingerprints of texts that are being saved or were downloaded. A file with such a text needs no merge. */
  saves: v.array(v.string()),
  /** The last text of `saves`. It helps to merge a file that was made from that text and then changed. */
  lastSave: v.optional(v.string()),
  /**
   * By the id of a page or an earlier series: the `count` or `number` of its last work that this revision includes.
   * Work that is sent twice is therefore merged only once.
   */
  included: v.record(v.string(), v.number()),
  /** Whether the file has been deleted, so that the text exists nowhere else. */
  isFileGone: v.boolean(),
  /** Whether this revision was made by a change to the file. */
  isFromFile: v.boolean(),
  questions: v.array(questionSchema),
});

export const unsentSchema = /* @__PURE__ */ v.object({
  /** The last shared state that the page has seen. */
  base: workSchema,
  /** `base` with the page's edits applied. */
  work: workSchema,
  /** Work that was sent and is not confirmed yet. A revision that includes an entry has its `count` in `included`. */
  sent: v.array(v.object({ count: v.number(), work: workSchema })),
});

/** A merge conflict. The document has one of the two changes, and the user is asked about the other. */
export type Question = v.InferOutput<typeof questionSchema>;
/** The text and the questions of a revision. A page changes them locally, then merges them with the shared state. */
export type Work = v.InferOutput<typeof workSchema>;
export type Revision = v.InferOutput<typeof revisionSchema> & Work;
/** A page's edits that the shared state may not have yet. */
export type Unsent = v.InferOutput<typeof unsentSchema>;

/** `included` keeps only this many of the pages and series that have sent work most recently. */
const MOST_INCLUDED = 200;

/** A short fingerprint of a text: its length, and its 32-bit FNV-1a hash over UTF-16 units. */
export function fingerprintOf(text: string | null): string {
  if (text === null) return 'none';
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `${text.length}-${(hash >>> 0).toString(16)}`;
}

/** A random id for a page or a series. It starts with a letter, because objects reorder keys that are numbers. */
export function newId(): string {
  return `i${[...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join('-')}`;
}

export function firstRevision(text: string, file: string | null): Revision {
  const counts = { date: Date.now(), series: newId(), number: 0, included: {} };
  return { ...counts, text, questions: [], saves: [], isFromFile: false, ...startingFrom(file) };
}

export function nextRevision(revision: Revision, changes: Partial<Revision>): Revision {
  return { ...revision, date: Date.now(), number: revision.number + 1, isFromFile: false, ...changes };
}

/** The fields of a revision that say which text of the file the work started from. */
export function startingFrom(file: string | null): Pick<Revision, 'base' | 'baseText' | 'isFileGone'> {
  return { base: fingerprintOf(file), baseText: file, isFileGone: false };
}

export function withIncluded({ included }: Revision, id: string, count: number): Revision['included'] {
  const others = Object.entries(included).filter(([each]) => each !== id);
  return Object.fromEntries([...others.slice(-MOST_INCLUDED), [id, count]]);
}

/** The questions of `other`, plus those that `own` has added since `base`, minus those that `own` has answered. */
export function mergeQuestions(...[base, own, other]: readonly [Work, Work, Work]): Question[] {
  const has = ({ questions }: Work, { id }: Question): boolean => questions.some((each) => each.id === id);
  return [
    ...other.questions.filter((question) => has(own, question) || !has(base, question)),
    ...own.questions.filter((question) => !has(base, question) && !has(other, question)),
  ];
}

/** One question if two merged texts differ, and none if they are equal. */
export function questionsFor(from: Question['from'], kept: string, other: string): Question[] {
  return kept === other ? [] : [{ id: `${fingerprintOf(kept)} ${fingerprintOf(other)}`, from, kept, other }];
}
