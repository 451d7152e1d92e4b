/** Edits that add what was read from a dropped file. */
import { type Fields, recordsAt } from '../../../compiler/index.js';
import { EPSILON } from '../../../core/index.js';
import { findEqualTrack, namesInTracks, type Take, trackNameOf, withLineAndShotIds } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import { giveTake, giveTakeByName, type Imported } from './assign-take.js';
import { addItems, addTracks, namesIn, EditError, unusedName } from '../edits/basic-edits.js';
import { moveItems } from '../edits/move-and-trim.js';
import { reviseTimeNames } from '../edits/relative-times/rewrite-times.js';

/** Where files were dropped. */
export interface DropPlace {
  readonly at: number;
  /** The audio track that gets a new clip. */
  readonly laneId: string | undefined;
  /** The line or the audio clip that gets another recording. */
  readonly itemId?: number;
  /** The index of the clip that gets the recording, if the line has several clips. */
  readonly clipIndex?: number;
}

/**
 * Audio that is dropped on an item becomes its take, and audio that is dropped on a track becomes a new clip.
 * Elsewhere, the audio replaces a file of the same name, or else gets a new track.
 */
export function addSound(state: DocumentState, take: Take, markers: readonly Fields[], place: DropPlace): Imported {
  const { at, laneId, itemId } = place;
  const { src, name } = take;
  const items = state.itemsWith(new Set(itemId === undefined ? [] : [itemId]));
  const lane = state.lane(laneId);
  if (itemId === undefined ? laneId !== undefined && !lane : items.length === 0)
    throw new EditError('What it was dropped on has been removed meanwhile. Drop it again.');

  const swap = items.length > 0 ? giveTake(state, items, take) : lane ? undefined : giveTakeByName(state, take);
  if (swap) {
    const leavesMarkers = markers.some((track) => !findEqualTrack(track, recordsAt(state.document, ['tracks'])));
    const remark = `Its markers are left out, because it is a take. To bring them in, use "twopop import --into".`;
    return leavesMarkers ? { ...swap, remarks: [...swap.remarks, remark] } : swap;
  }
  if (lane?.items.some((item) => item.value.src === src && Math.abs(item.at - at) < EPSILON))
    return { document: state.document, remarks: [] };

  const clip = { src, at: lane ? lane.write(undefined, at) : state.times.write(at) };
  const stems = new Set(state.timeline.audio.map((track) => track.name));
  const track = { type: 'audio', name: unusedName(trackNameOf({ name }) ?? 'audio', stems), clips: [clip] };
  const document = lane ? addItems(state.document, lane, [[clip, at]]) : addTracks(state.document, [track]);
  return { ...addImportedTracks(state.with(document), markers, at), selects: [clip] };
}

/**
 * Adds the tracks that the document does not have yet, and gives each line an id. A line or a marker whose name is
 * taken is renamed, because the times that use that name would otherwise be ambiguous.
 */
export function addImportedTracks(state: DocumentState, tracks: readonly Fields[], at: number): Imported {
  const written = at === 0 ? recordsAt(state.document, ['tracks']) : [];
  const missing = tracks.filter((track) => !findEqualTrack(track, written));
  if (missing.length === 0) return { document: state.document, remarks: [] };
  const known = new Set([...namesIn(state), ...namesInTracks(state.document.tracks)]);
  const named = withLineAndShotIds(missing, known);
  const taken = new Set([...known, ...namesInTracks(named)]);
  const { tracks: renamed } = reviseTimeNames({ tracks: named }, (name) =>
    known.has(name) ? unusedName(name, taken) : name,
  ) as { tracks: Fields[] };
  const added = state.with(addTracks(state.document, renamed));
  const items = added.lanes.filter(({ track }) => renamed.includes(track!)).flatMap((lane) => lane.items);
  return { document: at === 0 ? added.document : moveItems(added, items, at), selects: [], remarks: [] };
}
