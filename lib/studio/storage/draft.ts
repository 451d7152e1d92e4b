/** The stored format of unsaved work. Whatever it has once written, every later release has to read. */
import * as v from 'valibot';
import { isRecord } from '../../timeline/fields.js';

/** A draft is the document's text under one more comment, so that it can be opened as it is if all else fails. */
const HEADER = /^\/\/ twopop-draft (.*)\r?\n/;
const DRAFT_VERSION = 1;

const headerSchema = /* @__PURE__ */ v.object({
  version: v.literal(DRAFT_VERSION),
  /** In milliseconds since 1970. */
  date: v.number(),
  /** Null if all is saved. */
  base: v.nullable(v.string()),
});

/** Unsaved work. */
export interface Work {
  /** The {@link markOf} the file that it started from. */
  readonly base: string;
  readonly text: string;
}

export interface Draft {
  readonly date: number;
  /** Undefined for a note that all is saved. */
  readonly work: Work | undefined;
}

/** Tells a file's text from others: its length, and its 32-bit FNV-1a hash by UTF-16 units. */
export function markOf(text: string | null): string {
  if (text === null) return 'none';
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `${text.length}-${(hash >>> 0).toString(16)}`;
}

export function printDraft({ date, work }: Draft): string {
  const header = { version: DRAFT_VERSION, date, base: work?.base ?? null };
  return `// twopop-draft ${JSON.stringify(header)}\n${work?.text ?? ''}`;
}

/** Undefined for a text that is no draft. */
export function parseDraft(text: string): Draft | 'newer' | undefined {
  const [line = '', json = ''] = HEADER.exec(text) ?? [];
  let header: unknown;
  try {
    header = JSON.parse(json);
  } catch {
    return undefined;
  }
  if (isRecord(header) && typeof header.version === 'number' && header.version > DRAFT_VERSION) return 'newer';
  if (!v.is(headerSchema, header)) return undefined;
  const { date, base } = header;
  return { date, work: base === null ? undefined : { base, text: text.slice(line.length) } };
}
