/** Makes new revisions by merging in changes to the file, or unsaved work that a browser has kept. */
import type { Fields } from '../../../compiler/index.js';
import { DocumentSource, startingText } from '../../../formats/index.js';
import type { Editor } from '../editor.js';
import { merge, type Sources, versionsOf } from '../merge/merge-without-new-errors.js';
import { combine, commonPart, differencesOf, type Versions } from '../merge/three-way-merge.js';
import { hasUnsavedWork } from './draft-format.js';
import {
  mergeQuestions,
  nextRevision,
  type Question,
  questionsFor,
  type Revision,
  startingFrom,
  type Unsent,
  withIncluded,
} from './revision.js';

/** The count in `included` for a page that has closed, and whose work has all been merged. */
const ALL_MERGED = Number.MAX_SAFE_INTEGER;

type Texts = readonly [base: string, own: string, other: string];

export class RevisionMerger {
  /** The editor supplies the compiler, which checks each merge. */
  constructor(
    private readonly editor: Editor,
    private readonly name: string,
  ) {}

  /** Merges a change to the file. All conflicts with the file make one question, which is updated with each change. */
  withFile(latest: Revision, file: string): Revision {
    const { lastSave, text, questions } = latest;
    const start = startingText(latest.baseText!);
    // Changes that are in both the file and the last save came from the studio, and may have been edited again since.
    // Put them in the base, so that they do not count as changes on disk.
    const base = lastSave === undefined ? start : this.#combine([start, file, lastSave], 'base', commonPart);
    let fileSide = text;
    for (const { from, kept, other } of questions)
      if (from === 'file') fileSide = this.#combine([kept, fileSide, other], 'own', combine);
    const [kept, alternative] = this.#merge([base, text, file]);
    // If the file was probably edited from the last save, ask the user about saved changes that the file lacks.
    const isFromSave = lastSave !== undefined && this.#isNearer(file, lastSave, start);
    const other =
      fileSide === text && !isFromSave ? alternative : this.#merge([isFromSave ? lastSave : base, fileSide, file])[1];
    return nextRevision(latest, {
      ...startingFrom(file),
      text: kept,
      questions: [...questions.filter(({ from }) => from !== 'file'), ...questionsFor('file', kept, other)],
      saves: [],
      lastSave: undefined,
      isFromFile: true,
    });
  }

  /** Merges the edits of a page that has closed. Returns undefined if `latest` already has them. */
  withUnsent(latest: Revision, page: string, { base, work, sent }: Unsent): Revision | undefined {
    if (latest.included[page] === ALL_MERGED) return undefined;
    const start = sent.find(({ count }) => count === latest.included[page])?.work ?? base;
    const [text, other] = this.#merge([start.text, work.text, latest.text]);
    const questions = [...mergeQuestions(start, work, latest), ...questionsFor('page', text, other)];
    return nextRevision(latest, { text, questions, included: withIncluded(latest, page, ALL_MERGED) });
  }

  /**
   * Merges the unsaved work of an earlier revision that the server has lost. Returns undefined if there is none. If
   * that work seems to have been saved since, any parts that `latest` lacks were probably undone on purpose, so the
   * user is asked about them.
   */
  withEarlierWork(latest: Revision, earlier: Revision): Revision | undefined {
    const known = earlier.series === latest.series ? latest.number : (latest.included[earlier.series] ?? -1);
    if (earlier.number <= known || !hasUnsavedWork(earlier)) return undefined;
    const next = (text: string, other: string, questions: readonly Question[] = []): Revision =>
      nextRevision(latest, {
        text,
        questions: [...latest.questions, ...questions, ...questionsFor('browser', text, other)],
        included: withIncluded(latest, earlier.series, earlier.number),
        number: Math.max(latest.number, earlier.number) + 1,
      });

    const baseText = earlier.base === latest.base ? latest.baseText : earlier.baseText;
    if (baseText === undefined) return next(latest.text, earlier.text);
    const texts = [startingText(baseText), latest.text, earlier.text] as const;
    const [kept, other] = this.#merge(texts, 'own');
    if (earlier.base !== latest.base) {
      if (this.#hasSomeOf(texts)) return next(latest.text, other);
      if (this.#isNearer(latest.text, earlier.text, texts[0])) return next(latest.text, earlier.text);
    }
    const questions = earlier.questions.filter(({ id }) => !latest.questions.some((each) => each.id === id));
    return next(kept, other, questions);
  }

  /** Returns the merged text, and the text with the other side of each conflict. With no conflict, they are equal. */
  #merge(texts: Texts, layout: 'own' | 'other' = 'other'): [kept: string, other: string] {
    const [base, own, other] = texts;
    if (own === base || other === base) return own === base ? [other, other] : [own, own];
    const { kept, alternative = kept } = merge(this.#open(texts), this.editor.state.peek(), layout);
    return [kept.text, alternative.text];
  }

  /** Prints the document that `make` returns, with the formatting of one side. */
  #combine(texts: Texts, layout: 'base' | 'own', make: (versions: Versions) => Fields): string {
    const sources = this.#open(texts);
    return sources[layout].with(make(versionsOf(sources, this.editor.state.peek())), sources.other).text;
  }

  /** Whether `own` has any of the changes that `other` has made to `base`, or has changed the same things. */
  #hasSomeOf(texts: Texts): boolean {
    const versions = versionsOf(this.#open(texts), this.editor.state.peek());
    const missing = differencesOf(versions).filter(({ isConflict }) => !isConflict);
    return missing.length < differencesOf({ ...versions, own: versions.base }).length;
  }

  /** Whether a text is no more changes away from `near` than from `far`. It was then probably made from `near`. */
  #isNearer(text: string, near: string, far: string): boolean {
    const distance = (start: string, end: string): number =>
      differencesOf(versionsOf(this.#open([start, start, end]), this.editor.state.peek())).length;
    return distance(far, near) > 0 && distance(near, text) <= distance(far, text);
  }

  /**
   * Parses the three texts. Objects in `own` and `other` get the ids of the matching objects in the base. A text that
   * equals the base is not parsed again.
   */
  #open([baseText, own, other]: Texts): Sources {
    const base = DocumentSource.open(baseText, this.name, this.editor.source.peek());
    const open = (text: string): DocumentSource =>
      text === baseText ? base : DocumentSource.open(text, this.name, base);
    return { base, own: open(own), other: open(other) };
  }
}
