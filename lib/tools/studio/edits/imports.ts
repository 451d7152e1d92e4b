/** Edits that add what was read from a dropped file. */
import { EPSILON } from '../../../core/index.js';
import { findTwin, namedListOf, namesInTracks, type Take, trackNameOf, withLineIds } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import { type Fields, recordsAt, revise, reviseAt } from '../text/fields.js';
import { addItems, addTracks, namesIn, Refusal, unusedName } from './items.js';
import { moveItems } from './move.js';
import { giveTake, giveTakeByName, type Imported } from './takes.js';

/** Where files were dropped. */
export interface DropPlace {
  readonly at: number;
  /** The audio track that is to get a clip. */
  readonly laneId: string | undefined;
  /** The line or the audio clip that is to get another recording. */
  readonly itemId?: number;
  /** The clip of that line's sentence. */
  readonly clipIndex?: number;
}

/**
 * Audio becomes the take of the item that it was dropped on, or a new clip on the track that it was dropped on.
 * Elsewhere it replaces an earlier export of its name, or else it gets a track of its own.
 */
export function addSound(edition: DocumentState, take: Take, markers: readonly Fields[], place: DropPlace): Imported {
  const { at, laneId, itemId } = place;
  const { src, name } = take;
  const items = edition.itemsWith(new Set(itemId === undefined ? [] : [itemId]));
  const lane = edition.lane(laneId);
  if (itemId === undefined ? laneId !== undefined && !lane : items.length === 0)
    throw new Refusal('What it was dropped on has been removed meanwhile. Drop it again.');

  const swap = items.length > 0 ? giveTake(edition, items, take) : lane ? undefined : giveTakeByName(edition, take);
  if (swap) {
    const leavesMarkers = markers.some((track) => !findTwin(track, recordsAt(edition.document, ['tracks'])));
    const remark = `Its markers are left out, because it is a take. To bring them in, use "twopop import --into".`;
    return leavesMarkers ? { ...swap, remarks: [...swap.remarks, remark] } : swap;
  }
  if (lane?.items.some((item) => item.value.src === src && Math.abs(item.at - at) < EPSILON))
    return { document: edition.document, remarks: [] };

  const clip = { src, at: lane ? lane.write(undefined, at) : edition.times.fresh(at) };
  const stems = new Set(edition.timeline.audio.map((track) => track.name));
  const track = { type: 'audio', name: unusedName(trackNameOf({ name }) ?? 'audio', stems), clips: [clip] };
  const document = lane ? addItems(edition.document, lane, [[clip, at]]) : addTracks(edition.document, [track]);
  return { ...addImportedTracks(edition.with(document), markers, at), selects: [clip] };
}

/**
 * Adds the tracks that the document does not have already, with an id for each line. A line or a marker whose name is
 * taken gets another, or the times that are given from the first would break.
 */
export function addImportedTracks(edition: DocumentState, tracks: readonly Fields[], at: number): Imported {
  const written = at === 0 ? recordsAt(edition.document, ['tracks']) : [];
  const fresh = tracks.filter((track) => !findTwin(track, written));
  if (fresh.length === 0) return { document: edition.document, remarks: [] };
  const known = namesIn(edition);
  const named = withLineIds(fresh, known);
  const taken = new Set([...known, ...namesInTracks(named)]);
  const renamed = named.map((track) => {
    const { list, field } = namedListOf(track.type) ?? {};
    if (list === undefined || field === undefined) return track;
    const items = recordsAt(track, [list]).map((item) => {
      const name = item[field];
      const isTaken = typeof name === 'string' && known.has(name.normalize());
      return isTaken ? revise(item, { [field]: unusedName(name.normalize(), taken) }) : item;
    });
    return items.length > 0 ? reviseAt(track, [list], items) : track;
  });
  const added = edition.with(addTracks(edition.document, renamed));
  const items = added.lanes.filter(({ track }) => renamed.includes(track!)).flatMap((lane) => lane.items);
  return { document: at === 0 ? added.document : moveItems(added, items, at), selects: [], remarks: [] };
}
