/** What the inspector's forms edit, and how their edits are made. */
import type { Diagnostic, DocumentPath, EaseName } from '../../../../core/index.js';
import { originalLanguageOf } from '../../../../formats/index.js';
import type { DocumentState } from '../../document/document-state.js';
import { Refusal } from '../../edits/items.js';
import { languagesOf } from '../../edits/languages.js';
import { speakersOf } from '../../edits/names.js';
import { fieldsLost, hasParts } from '../../edits/set-field.js';
import type { Session } from '../../session.js';
import { type Fields, idOf, valueAt } from '../../text/fields.js';
import { textOfValue, titleOf } from './value-text.js';
import type { Ruler } from './time-text.js';

/** What a form edits. Paths lead from each of its objects. */
export interface FormModel {
  /** `shown` is what the field held when the value was given. Returns why the value was refused, if it was. */
  set(path: DocumentPath, value: unknown, shown: unknown): string | undefined;
  drag(path: DocumentPath): { readonly set: (value: unknown) => void; readonly end: () => void };
  suggest(name: string): readonly string[];
  /** For a field that holds an angle, what its numbers are multiplied by to give degrees. */
  degreesPerUnit(path: DocumentPath): number | undefined;
  readonly ruler: Ruler;
  readonly ease: EaseName;
  /** The document's own. */
  readonly language: string;
  /** All that the document has. */
  readonly languages: readonly string[];
}

/** The items, the track or the document that a form shows. */
export interface FormSubject {
  /** Its objects in an edition. */
  objectsIn(edition: DocumentState): readonly Fields[];
  set(edition: DocumentState, path: DocumentPath, value: unknown): Fields;
  /** Whether a fault lies in the subject itself, after an edit of the field at `path`. */
  has(fault: Diagnostic, path: DocumentPath): boolean;
  /** What to tell the user about an edit that has been made, besides the fields that it has removed. */
  remark?(before: DocumentState, path: DocumentPath, value: unknown): string | undefined;
  readonly degreesPerUnit?: FormModel['degreesPerUnit'];
  readonly ease?: EaseName;
  /** In a game's own type of track, two fields may have to change before they agree, so a fault in another is let in. */
  readonly isOwnType?: boolean;
}

export function modelOf(session: Session, subject: FormSubject): FormModel {
  const { editor, scene, view } = session;
  const { document, times } = editor.edition.value;
  return {
    set: (path, value, shown) => setField(session, subject, path, value, shown),
    drag(path) {
      const gesture = editor.begin(labelOf(path));
      return {
        set: (value) => gesture.update((edition) => subject.set(edition, path, value)),
        end: () => gesture.finish(),
      };
    },
    suggest(name) {
      const { timeline } = editor.edition.value;
      const { cameras, objects, clips } = scene.value;
      if (name === 'speaker') return speakersOf(document);
      if (name === 'stem') return timeline.audio.map((track) => track.name);
      if (name === 'rtpc') return timeline.rtpcs.map((rtpc) => rtpc.name);
      if (name === 'camera') return cameras;
      if (name === 'clip') return clips;
      return ['lookAt', 'target', 'source'].includes(name) ? objects : [];
    },
    degreesPerUnit: subject.degreesPerUnit ?? (() => undefined),
    ruler: { unit: view.unit.value, times },
    ease: subject.ease ?? 'linear',
    get language() {
      return originalLanguageOf(document) ?? 'en';
    },
    get languages() {
      return languagesOf(document);
    },
  };
}

function labelOf(path: DocumentPath): string {
  return `Change ${path.map((step) => (typeof step === 'number' ? step + 1 : step)).join(' ')}`;
}

function setField(
  session: Session,
  subject: FormSubject,
  path: DocumentPath,
  value: unknown,
  shown: unknown,
): string | undefined {
  const before = session.editor.edition.peek();
  let elsewhere: Diagnostic | undefined;
  const refuses = (fault: Diagnostic): boolean => {
    const isInside = subject.has(fault, path);
    if (isInside && fault.path.includes(path.at(-1)!)) return true;
    // To mend one fault may bring others to light.
    const isMending = before.faults.length > 0 && value !== undefined;
    if (isMending || (isInside && subject.isOwnType)) return false;
    if (!isInside) elsewhere = fault;
    return true;
  };
  const edit = (edition: DocumentState): Fields => {
    if (!hasParts(shown) && subject.objectsIn(edition).some((object) => hasParts(valueAt(object, path))))
      throw new Refusal(
        'This would replace translations or settings that the field does not show. Select one item at a time.',
      );
    return subject.set(edition, path, value);
  };
  const { hasChanged, refusal } = session.attempt(labelOf(path), edit, { refuses });
  if (refusal !== undefined) return elsewhere ? `This would break ${placeOf(before, elsewhere)}. ${refusal}` : refusal;
  if (!hasChanged) return undefined;

  const holds = session.untilNextChange();
  const after = subject.objectsIn(session.editor.edition.peek());
  for (const remark of [describeLoss(subject.objectsIn(before), after, path), subject.remark?.(before, path, value)])
    if (remark !== undefined) session.notices.add(remark, { holds });
  return undefined;
}

function placeOf({ lanes }: DocumentState, { path: [part, index] }: Diagnostic): string {
  const lane = part === 'tracks' ? lanes.find(({ path }) => path[1] === index) : undefined;
  return lane ? `the ${lane.type} track "${lane.label}"` : `the document's "${String(part)}"`;
}

function describeLoss(before: readonly Fields[], after: readonly Fields[], path: DocumentPath): string | undefined {
  const revised = new Map(after.map((object) => [idOf(object), object]));
  const lost = before.flatMap((old) =>
    fieldsLost(old, revised.get(idOf(old)) ?? old, path).map(([name, value]) =>
      before.length === 1 ? `${titleOf(name)} (${textOfValue(value)})` : titleOf(name),
    ),
  );
  if (lost.length === 0) return undefined;
  return `That change has removed ${[...new Set(lost)].join(' and ')}, which cannot be used with it. Undo brings that back.`;
}
