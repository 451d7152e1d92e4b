import { listAt, reviseAt } from '../../../compiler/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Lane } from '../document/lane.js';
import type { Change } from './basic-edits.js';
import { followNames } from './rename-references.js';
import { untie } from './relative-times/follow-anchors.js';

/** Removes a track. Times that were relative to its lines or markers become absolute. */
export function removeTrack(state: DocumentState, { trackPath, track }: Lane): Change {
  const items = state.lanes.filter((lane) => lane.track === track && lane.hasList).flatMap((lane) => lane.items);
  const document = reviseAt(untie(state, state.document, items), trackPath, undefined);
  return { document: followNames(state.document, document), selects: [] };
}

/** Moves a track up or down. The order matters, because the later of two tracks on one property wins. */
export function shiftTrack({ document }: DocumentState, { path }: Lane, steps: number): Change {
  const tracks = [...listAt(document, ['tracks'])];
  const index = path[1] as number;
  tracks.splice(Math.max(0, index + steps), 0, ...tracks.splice(index, 1));
  return { document: followNames(document, reviseAt(document, ['tracks'], tracks)) };
}
