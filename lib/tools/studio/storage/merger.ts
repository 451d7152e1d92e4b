/** The revisions that bring other work into the shared state: the file's changes, and work that a browser has kept. */
import type { Editor } from '../editor.js';
import { combine, commonPart, differencesOf } from '../merge/combine.js';
import { merge, type Sources, versionsOf } from '../merge/merge.js';
import { Source, startingText } from '../text/source.js';
import { hasUnsavedWork } from './draft.js';
import {
  mergeQuestions,
  nextRevision,
  type Question,
  questionOf,
  type Revision,
  startingFrom,
  withIncluded,
} from './revision.js';
import { takenFrom, type Unsent } from './unsent.js';

/** Under `included`: a page has ended, and all its work has been taken. */
const ALL = Number.MAX_SAFE_INTEGER;

/** A merged text, and the text with the other side of each conflict. The two are equal if there is no conflict. */
interface MergedTexts {
  readonly kept: string;
  readonly other: string;
}

export class Merger {
  /** The editor gives the compiler, by which a merge is checked. */
  constructor(
    private readonly editor: Editor,
    private readonly name: string,
  ) {}

  /** The revision with a change to the file. All conflicts with the file make one question, which follows the file. */
  withFile(latest: Revision, file: string): Revision {
    const base = this.#baseOf(latest, file);
    const asked = latest.questions.filter(({ from }) => from === 'file');
    let fileSide = latest.text;
    for (const { kept, other } of asked) fileSide = this.#takeAll(kept, fileSide, other);
    const merged = this.#merge(base, latest.text, file);
    // If the file was probably made from the last save, what it lacks of that save is offered as its change.
    const { lastSave } = latest;
    const isFromSave = lastSave !== undefined && this.#isNearer(file, lastSave, startingText(latest.baseText!));
    const { other } =
      fileSide === latest.text && !isFromSave ? merged : this.#merge(isFromSave ? lastSave : base, fileSide, file);
    return nextRevision(latest, {
      ...startingFrom(file),
      text: merged.kept,
      questions: [...latest.questions.filter((each) => !asked.includes(each)), ...ask('file', { ...merged, other })],
      saves: [],
      lastSave: undefined,
      isFromFile: true,
    });
  }

  /** The revision with the edits of a page that has ended. Undefined if it has them already. */
  withUnsent(latest: Revision, page: string, { base, work, sent }: Unsent): Revision | undefined {
    if (latest.included[page] === ALL) return undefined;
    const start = takenFrom(sent, page, latest) ?? base;
    const merged = this.#merge(start.text, work.text, latest.text);
    return nextRevision(latest, {
      text: merged.kept,
      questions: [...mergeQuestions(start, work, latest), ...ask('page', merged)],
      included: withIncluded(latest, page, ALL),
    });
  }

  /**
   * The revision with the unsaved work of an earlier series, whose draft the server does not have. Undefined if there
   * is none. If that work seems to have been saved, what is missing of it was probably undone, so the user is asked.
   */
  withEarlierWork(latest: Revision, earlier: Revision): Revision | undefined {
    const known = earlier.series === latest.series ? latest.number : (latest.included[earlier.series] ?? -1);
    if (earlier.number <= known || !hasUnsavedWork(earlier)) return undefined;
    const included = withIncluded(latest, earlier.series, earlier.number);
    const next = (text: string, questions: readonly Question[]): Revision =>
      nextRevision(latest, {
        text,
        questions: [...latest.questions, ...questions],
        included,
        number: Math.max(latest.number, earlier.number) + 1,
      });

    const baseText = earlier.base === latest.base ? latest.baseText : earlier.baseText;
    if (baseText === undefined) return next(latest.text, ask('browser', { kept: latest.text, other: earlier.text }));
    const texts = [startingText(baseText), latest.text, earlier.text] as const;
    const merged = this.#merge(...texts, 'own');
    if (earlier.base !== latest.base) {
      if (this.#hasSomeOf(...texts))
        return next(latest.text, ask('browser', { kept: latest.text, other: merged.other }));
      if (this.#isNearer(latest.text, earlier.text, texts[0]))
        return next(latest.text, ask('browser', { kept: latest.text, other: earlier.text }));
    }
    const questions = earlier.questions.filter(({ id }) => !latest.questions.some((each) => each.id === id));
    return next(merged.kept, [...questions, ...ask('browser', merged)]);
  }

  /** What the file has of the last save is no change of its own, and may have been edited again since. */
  #baseOf({ baseText, lastSave }: Revision, file: string): string {
    const base = startingText(baseText!);
    if (lastSave === undefined) return base;
    const sources = this.#open(base, file, lastSave);
    return sources.base.with(commonPart(versionsOf(sources, this.editor.edition.peek()))).text;
  }

  #merge(base: string, own: string, other: string, layout: 'own' | 'other' = 'other'): MergedTexts {
    if (own === base || other === base) return own === base ? { kept: other, other } : { kept: own, other: own };
    const { kept, alternative = kept } = merge(this.#open(base, own, other), this.editor.edition.peek(), layout);
    return { kept: kept.text, other: alternative.text };
  }

  /** `own` with every change that `other` has made to `base`. */
  #takeAll(base: string, own: string, other: string): string {
    const sources = this.#open(base, own, other);
    const versions = versionsOf(sources, this.editor.edition.peek());
    return sources.own.with(combine(versions, differencesOf(versions).keys()), sources.other).text;
  }

  /** Whether `own` has any of the changes that `other` has made to `base`, or has changed the same things. */
  #hasSomeOf(base: string, own: string, other: string): boolean {
    const versions = versionsOf(this.#open(base, own, other), this.editor.edition.peek());
    const missing = differencesOf(versions).filter(({ isConflict }) => !isConflict);
    return missing.length < differencesOf({ ...versions, own: versions.base }).length;
  }

  /** Whether a text is no more changes away from `near` than from `far`. It was then probably made from `near`. */
  #isNearer(text: string, near: string, far: string): boolean {
    const distance = (start: string, end: string): number =>
      differencesOf(versionsOf(this.#open(start, start, end), this.editor.edition.peek())).length;
    return distance(far, near) > 0 && distance(near, text) <= distance(far, text);
  }

  #open(baseText: string, own: string, other: string): Sources {
    const base = Source.open(baseText, this.name, this.editor.source.peek());
    return { base, own: Source.open(own, this.name, base), other: Source.open(other, this.name, base) };
  }
}

function ask(from: Question['from'], { kept, other }: MergedTexts): Question[] {
  return kept === other ? [] : [questionOf(from, kept, other)];
}
