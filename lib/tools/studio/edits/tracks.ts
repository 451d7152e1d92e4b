import type { DocumentState } from '../document/document-state.js';
import type { Lane } from '../document/lane.js';
import { listAt, reviseAt } from '../text/fields.js';
import type { Change } from './items.js';
import { followNames } from './names.js';
import { untie } from './references.js';

/** Whatever was timed from its lines or markers stays where it is. */
export function removeTrack(edition: DocumentState, { trackPath, track }: Lane): Change {
  const items = edition.lanes.filter((lane) => lane.track === track && lane.hasList).flatMap((lane) => lane.items);
  const document = reviseAt(untie(edition, edition.document, items), trackPath, undefined);
  return { document: followNames(edition.document, document), selects: [] };
}

/** Where two tracks move the same thing, the later one wins, so their order is part of the cinematic. */
export function shiftTrack({ document }: DocumentState, { path }: Lane, steps: number): Change {
  const tracks = [...listAt(document, ['tracks'])];
  const index = path[1] as number;
  tracks.splice(Math.max(0, index + steps), 0, ...tracks.splice(index, 1));
  return { document: followNames(document, reviseAt(document, ['tracks'], tracks)) };
}
