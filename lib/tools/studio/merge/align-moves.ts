/** Prepares three versions of a document for a merge, by replaying the moves of items between tracks. */
import { type Fields, idOf, isSameInAnyOrder, listAt, recordsAt, revise } from '../../../compiler/index.js';
import { isRecord } from '../../../core/index.js';
import { listNamesOf } from '../../../formats/index.js';
import { isInOrder, type Versions } from './three-way-merge.js';

/** An item, and the list that holds it. */
interface Placed {
  readonly item: Fields;
  readonly track: Fields;
  readonly list: string;
}

/** The destination of each moved item, by the item's id. The track may belong to another version. */
type Moves = Map<number, Placed>;

/**
 * Applies the moves that `own` or `other` has made to the other two versions. A move would otherwise count as a removal
 * and an addition, and an item that the other side has changed, moved or removed would be doubled or come back.
 * `hasConflict` means that a move made by `other` was left out, because `own` has moved the item elsewhere or has
 * removed its new track.
 */
export function alignMoves(versions: Versions): [aligned: Versions, hasConflict: boolean] {
  const { base, own, other, timeOf } = versions;
  const [baseTracks, ownTracks, otherTracks] = [tracksOf(base), tracksOf(own), tracksOf(other)];
  const isChanged = (id: number): boolean =>
    baseTracks.get(id) !== ownTracks.get(id) || baseTracks.get(id) !== otherTracks.get(id);
  const [inOwn, inOther] = [itemsOf(ownTracks, isChanged), itemsOf(otherTracks, isChanged)];
  const moves: Moves = new Map();
  const overruled: Moves = new Map();

  for (const [id, start] of itemsOf(baseTracks, isChanged)) {
    const [ownPlace, otherPlace] = [inOwn.get(id), inOther.get(id)];
    const hasMoved = (place: Placed | undefined): boolean =>
      place !== undefined && idOf(place.track) !== idOf(start.track);
    const isRemovedFrom = (tracks: ReadonlyMap<number, Fields>, { track }: Placed): boolean =>
      baseTracks.has(idOf(track)) && !tracks.has(idOf(track));
    // An item that was removed with its whole track is merged as a part of that track.
    const needsMove = (place: Placed | undefined, tracks: ReadonlyMap<number, Fields>): boolean =>
      place ? !isSameInAnyOrder(place.item, start.item) || hasMoved(place) : !isRemovedFrom(tracks, start);

    if (ownPlace && hasMoved(ownPlace)) {
      if (otherPlace && hasMoved(otherPlace) && idOf(otherPlace.track) !== idOf(ownPlace.track))
        overruled.set(id, ownPlace);
      if (needsMove(otherPlace, otherTracks) && !isRemovedFrom(otherTracks, ownPlace)) moves.set(id, ownPlace);
    } else if (otherPlace && hasMoved(otherPlace)) {
      if (!isRemovedFrom(ownTracks, otherPlace)) {
        if (needsMove(ownPlace, ownTracks)) moves.set(id, otherPlace);
      } else if (ownPlace) overruled.set(id, ownPlace);
    }
  }
  const moved = { base: withMoves(base, moves, timeOf), own: withMoves(own, moves, timeOf) };
  return [{ ...moved, other: withMoves(other, new Map([...moves, ...overruled]), timeOf), timeOf }, overruled.size > 0];
}

/** Moves items to their new tracks. A track that the document lacks is added, with only the moved items in it. */
function withMoves(document: Fields, moves: Moves, timeOf: Versions['timeOf']): Fields {
  if (moves.size === 0) return document;
  const tracks = tracksOf(document);
  const moving = [...itemsOf(tracks, () => true)].flatMap(([id, from]) => {
    const to = moves.get(id);
    return to && idOf(to.track) !== idOf(from.track) ? { item: from.item, to } : [];
  });
  if (moving.length === 0) return document;
  const leaving = new Set<unknown>(moving.map(({ item }) => item));

  const added = new Map(moving.flatMap(({ to }) => (tracks.has(idOf(to.track)) ? [] : [[idOf(to.track), to.track]])));
  const emptied = [...added.values()].map((track) => filterItems(track, () => false));
  const changed = [...listAt(document, ['tracks']), ...emptied].map((track) => {
    if (!isRecord(track)) return track;
    let result = filterItems(track, (item) => !leaving.has(item));
    const arriving = moving.filter(({ to }) => idOf(to.track) === idOf(track));
    for (const list of new Set(arriving.map(({ to }) => to.list))) {
      const staying = listAt(result, [list]);
      const items = [...staying, ...arriving.filter(({ to }) => to.list === list).map(({ item }) => item)];
      if (isInOrder(staying, timeOf)) (items as Fields[]).sort((a, b) => (timeOf(a) ?? 0) - (timeOf(b) ?? 0));
      result = revise(result, { [list]: items });
    }
    return result;
  });
  return revise(document, { tracks: changed });
}

export function filterItems(track: Fields, keeps: (item: unknown) => boolean): Fields {
  return revise(
    track,
    Object.fromEntries(listNamesOf(track).map((name) => [name, listAt(track, [name]).filter(keeps)])),
  );
}

export function tracksOf(document: Fields): Map<number, Fields> {
  return new Map(recordsAt(document, ['tracks']).map((track) => [idOf(track), track]));
}

function itemsOf(tracks: ReadonlyMap<number, Fields>, isWanted: (trackId: number) => boolean): Map<number, Placed> {
  const items = new Map<number, Placed>();
  for (const [id, track] of tracks)
    for (const list of isWanted(id) ? listNamesOf(track) : [])
      for (const item of recordsAt(track, [list])) items.set(idOf(item), { item, track, list });
  return items;
}
