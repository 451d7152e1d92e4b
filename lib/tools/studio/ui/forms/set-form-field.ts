import { type Fields, idOf, valueAt } from '../../../../compiler/index.js';
import type { Diagnostic, DocumentPath } from '../../../../core/index.js';
import type { DocumentState } from '../../document/document-state.js';
import { EditError } from '../../edits/basic-edits.js';
import { fieldsLost, hasParts } from '../../edits/set-field.js';
import type { Session } from '../../session.js';
import type { InspectorSubject } from './inspector-subject.js';
import { textOfValue, titleOf } from './value-text.js';

/**
 * Makes the edit for a value that is entered in the inspector. `shown` is the value that the field showed. Returns the
 * reason if the edit is rejected.
 */
export function setFormField(
  session: Session,
  subject: InspectorSubject,
  path: DocumentPath,
  value: unknown,
  shown: unknown,
): string | undefined {
  const before = session.editor.state.peek();
  let elsewhere: Diagnostic | undefined;
  const rejects = (error: Diagnostic): boolean => {
    const isInside = subject.contains(error, path);
    if (isInside && error.path.includes(path.at(-1)!)) return true;
    // Fixing one error may reveal others.
    if (before.errors.length > 0 && value !== undefined) return false;
    // In a game's own track type, two fields may have to change before they agree again.
    if (isInside) return !before.ownTypes.some(({ type }) => type === subject.type);
    elsewhere = error;
    return true;
  };
  const edit = (state: DocumentState): Fields => {
    if (!hasParts(shown) && subject.objectsIn(state).some((object) => hasParts(valueAt(object, path))))
      throw new EditError(
        'This would replace translations or settings that the field does not show. Select one item at a time.',
      );
    return subject.set(state, path, value);
  };
  const { hasChanged, rejection } = session.attempt(undoLabelOf(path), edit, { rejects });
  if (rejection !== undefined)
    return elsewhere ? `This would break ${placeOf(before, elsewhere)}. ${rejection}` : rejection;
  if (!hasChanged) return undefined;

  const loss = describeLoss(subject.objectsIn(before), subject.objectsIn(session.editor.state.peek()), path);
  for (const message of [loss, subject.explain?.(before, path, value)]) if (message) session.explainEdit(message);
  return undefined;
}

export function undoLabelOf(path: DocumentPath): string {
  return `Change ${path.map((step) => (typeof step === 'number' ? step + 1 : step)).join(' ')}`;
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
