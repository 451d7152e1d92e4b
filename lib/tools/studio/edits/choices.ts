/** Keeps a wait valid through an edit of its choices, and keeps each `goTo` on its wait through a rename. */
import { type Fields, idOf, recordsAt, revise } from '../../../compiler/index.js';
import { EditError } from './basic-edits.js';

/**
 * Completes an edit of a wait's choices. The `default` follows its choice through a rename. A wait with a `timeout`
 * needs a default, and gets its first choice if it has no other.
 */
export function followChoiceNames(before: Fields, after: Fields): Fields {
  const choices = recordsAt(after, ['choices']);
  if (choices.length === 0) return revise(after, { choices: undefined, default: undefined });
  const old = recordsAt(before, ['choices']).find(({ name }) => name === before.default);
  const kept = old && choices.find((choice) => idOf(choice) === idOf(old));
  return revise(after, { default: (kept ?? (after.timeout === undefined ? undefined : choices[0]))?.name });
}

/** Rejects a name for a line, a marker or a shot if a `goTo` names a wait by it. That `goTo` would lose its wait. */
export function checkNoGoToNames(document: Fields, name: string): void {
  const tracks = recordsAt(document, ['tracks']);
  const waits = tracks.flatMap((track) => (track.type === 'wait' ? recordsAt(track, ['waits']) : []));
  const jumps = tracks.flatMap((track) => (track.type === 'jump' ? recordsAt(track, ['jumps']) : []));
  const exits = [...jumps, ...waits.flatMap((wait) => recordsAt(wait, ['choices']))];
  if (waits.some((wait) => wait.name === name) && exits.some(({ goTo }) => goTo === name))
    throw new EditError(
      `A jump or a choice could not tell the wait "${name}" from a line, a marker or a shot of that name. Choose another name.`,
    );
}
