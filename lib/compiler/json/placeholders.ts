/** What `ErrorRecovery` puts in place of the parts of a document that have errors. */
import { DOCUMENT_VERSION } from '../fields.js';
import { fieldOf, type Fields, textAt } from './immutable-json.js';

/** The placeholder for a name, and for the `src` of a file. */
export const UNKNOWN = '?';

/** The shot that a clip plays if its `src` is `UNKNOWN`. It has a length, so that an editor can show the clip. */
export const EMPTY_SHOT = { version: DOCUMENT_VERSION, duration: 1 };

const FIELDS = new Map<unknown, unknown>(
  Object.entries({
    version: DOCUMENT_VERSION,
    fps: 60,
    at: 0,
    text: '',
    name: UNKNOWN,
    src: UNKNOWN,
    clip: UNKNOWN,
    target: UNKNOWN,
    camera: UNKNOWN,
  }),
);

/** The placeholder for a field of `holder`. Undefined for a field that can be left out. */
export function placeholderField(holder: Fields, field: string | number): unknown {
  // A jump to its own time does nothing. A choice has no `at`, and goes on from its wait if it has no `goTo`.
  return field === 'goTo' ? holder.at : FIELDS.get(field);
}

/** A track that does nothing, but keeps the names that other parts of the document may refer to. */
export function placeholderTrack(track: unknown): unknown {
  const names = (holder: unknown, ...keys: string[]): Fields =>
    Object.fromEntries(keys.flatMap((key) => (textAt(holder, key) ? [[key, textAt(holder, key)]] : [])));
  const items = (key: string): unknown[] => [fieldOf(track, key) ?? []].flat();
  switch (fieldOf(track, 'type')) {
    case 'audio':
      return { type: 'audio', ...names(track, 'name'), clips: [] };
    case 'dialogue': {
      const lines = items('lines').map((line) => ({ at: 0, text: '', ...names(line, 'id', 'speaker') }));
      return { type: 'dialogue', ...names(track, 'name', 'speaker'), lines };
    }
    case 'marker':
      return {
        type: 'marker',
        markers: items('markers').map((mark) => ({ at: 0, name: UNKNOWN, ...names(mark, 'name') })),
      };
    case 'sequence':
      return { type: 'sequence', clips: items('clips').map((clip) => ({ at: 0, src: UNKNOWN, ...names(clip, 'id') })) };
    default:
      return { type: 'cue', cues: [] };
  }
}
