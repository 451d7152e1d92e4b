/** The state of a document that all its pages share. Each change to it makes a new revision. */

/** Two changes that do not go together. The document has one of them, and the user is asked about the other. */
export interface Question {
  readonly id: string;
  /** Where the change that is left out comes from: the file, a page, or unsaved work that a browser has kept. */
  readonly from: 'file' | 'page' | 'browser';
  /** The document's text with the changes that were kept, and its text with the other changes in their place. */
  readonly kept: string;
  readonly other: string;
}

/** The part of a revision that a page changes by itself, and later merges with the shared state. */
export interface Work {
  readonly text: string;
  readonly questions: readonly Question[];
}

export interface Revision extends Work {
  /** In milliseconds since 1970. */
  readonly date: number;
  /** Names an unbroken series of revisions. A new series starts from the file when there is no draft. */
  readonly series: string;
  /** Counts up within the series. */
  readonly number: number;
  /** The {@link markOf} the file's text that the work started from. */
  readonly base: string;
  /** That text itself. It is null if there was no file, and undefined if only its mark is known. */
  readonly baseText: string | null | undefined;
  /** The marks of texts that are being saved or were downloaded. A file that holds one of them brings no change. */
  readonly saves: readonly string[];
  /** The last of those texts. A file that was made from it, and then changed, is merged with its help. */
  readonly lastSave?: string;
  /** For each page or earlier series, how much of its work is included. Work that is sent again then counts once. */
  readonly included: Readonly<Record<string, number>>;
  /** Whether the file has been deleted, so that the text is nowhere else. */
  readonly isFileGone: boolean;
  /** Whether this revision differs from the one before it by a change to the file. */
  readonly isFromFile: boolean;
}

/** Pages that have not sent anything for this many others' turns are forgotten. */
const MOST_INCLUDED = 200;

/** Tells a text from others: its length, and its 32-bit FNV-1a hash by UTF-16 units. */
export function markOf(text: string | null): string {
  if (text === null) return 'none';
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `${text.length}-${(hash >>> 0).toString(16)}`;
}

/** A random name for a page or a series. It starts with a letter, so that objects keep such keys in order. */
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

/** The fields that say which text of the file a revision starts from. */
export function startingFrom(file: string | null): Pick<Revision, 'base' | 'baseText' | 'isFileGone'> {
  return { base: markOf(file), baseText: file, isFileGone: false };
}

export function withIncluded({ included }: Revision, id: string, count: number): Revision['included'] {
  const others = Object.entries(included).filter(([each]) => each !== id);
  return Object.fromEntries([...others.slice(-MOST_INCLUDED), [id, count]]);
}

/** The questions of `other`, with those that `own` has added or answered since `base`. */
export function mergeQuestions(...[base, own, other]: readonly [Work, Work, Work]): Question[] {
  const has = ({ questions }: Work, { id }: Question): boolean => questions.some((each) => each.id === id);
  return [
    ...other.questions.filter((question) => has(own, question) || !has(base, question)),
    ...own.questions.filter((question) => !has(base, question) && !has(other, question)),
  ];
}

export function questionOf(from: Question['from'], kept: string, other: string): Question {
  return { id: `${markOf(kept)} ${markOf(other)}`, from, kept, other };
}
