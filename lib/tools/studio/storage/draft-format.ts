/** The format of a draft, which stores a revision. Every later release has to read every version of it. */
import * as v from 'valibot';
import { isRecord } from '../../../core/index.js';
import { startingText } from '../../../formats/index.js';
import { firstRevision, type Revision, revisionSchema } from './revision.js';

/** A draft is one comment line followed by the document's text, so that a user can open it as a document. */
const HEADER = /^\/\/ twopop-draft ([^\r\n]*)\r?\n/;
const DRAFT_VERSION = 2;

const headerSchema = /* @__PURE__ */ v.variant('version', [
  v.object({ version: v.literal(1), date: v.number(), base: v.nullable(v.string()) }),
  v.object({ version: v.literal(DRAFT_VERSION), ...revisionSchema.entries }),
]);

/** Drafts of version 1 have no revision numbers. They are read as one series, in the order of their dates. */
export const VERSION_1_SERIES = 'version-1';

/** Whether a revision holds anything that the file does not. */
export function hasUnsavedWork({ text, baseText, questions, isFileGone }: Revision): boolean {
  return baseText === undefined || text !== startingText(baseText) || questions.length > 0 || isFileGone;
}

export function printDraft({ text, ...header }: Revision): string {
  // JSON does not escape these two line separators, and a text editor would break the comment at them.
  const json = JSON.stringify({ version: DRAFT_VERSION, ...header }).replace(
    /[\u2028\u2029]/g,
    (end) => `\\u${end.charCodeAt(0).toString(16)}`,
  );
  return `// twopop-draft ${json}\n${text}`;
}

/** Returns undefined for a text that is not a draft. */
export function parseDraft(draft: string): Revision | 'newer' | undefined {
  const [line = '', json = ''] = HEADER.exec(draft) ?? [];
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    return undefined;
  }
  if (isRecord(parsed) && typeof parsed.version === 'number' && parsed.version > DRAFT_VERSION) return 'newer';
  const { success, output: header } = v.safeParse(headerSchema, parsed);
  if (!success) return undefined;
  const text = draft.slice(line.length);
  if (header.version !== 1) return { baseText: undefined, ...header, text };
  // Version 1 has only the fingerprint of the file. A draft with no fingerprint records that all work was saved.
  const { date, base } = header;
  const saved = { ...firstRevision(startingText(null), null), date, series: VERSION_1_SERIES, number: date };
  return base === null ? saved : { ...saved, text, base, baseText: undefined };
}
