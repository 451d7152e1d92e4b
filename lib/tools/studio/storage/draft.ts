/** The stored format of unsaved work. Whatever it has once written, every later release has to read. */
import * as v from 'valibot';
import { isRecord } from '../../../core/index.js';
import { startingText } from '../text/source.js';
import { firstRevision, type Revision } from './revision.js';

/** A draft is the document's text under one more comment, so that it can be opened as it is if all else fails. */
const HEADER = /^\/\/ twopop-draft ([^\r\n]*)\r?\n/;
const DRAFT_VERSION = 2;

export const questionsSchema = /* @__PURE__ */ v.array(
  v.object({ id: v.string(), from: v.picklist(['file', 'page', 'browser']), kept: v.string(), other: v.string() }),
);

const headerSchema = /* @__PURE__ */ v.variant('version', [
  v.object({ version: v.literal(1), date: v.number(), base: v.nullable(v.string()) }),
  v.object({
    version: v.literal(DRAFT_VERSION),
    date: v.number(),
    series: v.string(),
    number: v.number(),
    base: v.string(),
    baseText: v.optional(v.nullable(v.string())),
    saves: v.array(v.string()),
    lastSave: v.optional(v.string()),
    included: v.record(v.string(), v.number()),
    isFileGone: v.boolean(),
    isFromFile: v.boolean(),
    questions: questionsSchema,
  }),
]);

/** Drafts of version 1 have no numbers. They are read as one series, in the order of their dates. */
export const VERSION_1_SERIES = 'version-1';

/** Whether a revision holds anything that the file does not. */
export function hasUnsavedWork({ text, baseText, questions, isFileGone }: Revision): boolean {
  return baseText === undefined || text !== startingText(baseText) || questions.length > 0 || isFileGone;
}

export function printDraft({ text, ...header }: Revision): string {
  // JSON leaves these two line ends as they are, and an editor would break the comment at them.
  const json = JSON.stringify({ version: DRAFT_VERSION, ...header }).replace(
    /[\u2028\u2029]/g,
    (end) => `\\u${end.charCodeAt(0).toString(16)}`,
  );
  return `// twopop-draft ${json}\n${text}`;
}

/** Undefined for a text that is no draft. */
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
  // Version 1 has only the mark of the file. With no mark, it is a note that all was saved.
  const { date, base } = header;
  const note = { ...firstRevision(startingText(null), null), date, series: VERSION_1_SERIES, number: date };
  return base === null ? note : { ...note, text, base, baseText: undefined };
}
