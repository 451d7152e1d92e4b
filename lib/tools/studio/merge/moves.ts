/** Items that have moved from one track to another, when two versions of a document are merged. */
import { isRecord } from '../../../core/index.js';
import { type Fields, idOf, isSameInAnyOrder, listAt, recordsAt, revise } from '../text/fields.js';
import { listNamesOf } from '../text/pairing.js';
import { isInOrder, type Versions } from './combine.js';

/** An item, and the list that holds it. */
interface Placed {
  readonly item: Fields;
  readonly track: Fields;
  readonly list: string;
}

/** By the id of an item, where it is to go. The track may be that of another version. */
type Moves = Map<number, Placed>;

export interface Agreed {
  readonly versions: Versions;
  /** Whether a move of `other` was left out, because `own` has moved the item elsewhere or has removed its new track. */
  readonly hasConflict: boolean;
}

/**
 * Makes a move on one side in the other versions too. Otherwise it would count as a removal and an addition, and an
 * item that the other side has changed, moved or removed would end up twice in the document, or come back.
 */
export function withMovesAgreed(versions: Versions): Agreed {
  const { base, own, other, timeOf } = versions;
  const [baseTracks, ownTracks, otherTracks] = [tracksOf(base), tracksOf(own), tracksOf(other)];
  const isChanged = (id: number): boolean =>
    baseTracks.get(id) !== ownTracks.get(id) || baseTracks.get(id) !== otherTracks.get(id);
  const [inOwn, inOther] = [itemsOf(ownTracks, isChanged), itemsOf(otherTracks, isChanged)];
  const moves: Moves = new Map();
  const refused: Moves = new Map();

  for (const [id, start] of itemsOf(baseTracks, isChanged)) {
    const [ownPlace, otherPlace] = [inOwn.get(id), inOther.get(id)];
    const hasMoved = (place: Placed | undefined): boolean =>
      place !== undefined && idOf(place.track) !== idOf(start.track);
    const isRemovedFrom = (tracks: ReadonlyMap<number, Fields>, { track }: Placed): boolean =>
      baseTracks.has(idOf(track)) && !tracks.has(idOf(track));
    // An item that went with its whole track is left to the comparison of that track.
    const needsMove = (place: Placed | undefined, tracks: ReadonlyMap<number, Fields>): boolean =>
      place ? !isSameInAnyOrder(place.item, start.item) || hasMoved(place) : !isRemovedFrom(tracks, start);

    if (ownPlace && hasMoved(ownPlace)) {
      if (otherPlace && hasMoved(otherPlace) && idOf(otherPlace.track) !== idOf(ownPlace.track))
        refused.set(id, ownPlace);
      if (needsMove(otherPlace, otherTracks) && !isRemovedFrom(otherTracks, ownPlace)) moves.set(id, ownPlace);
    } else if (otherPlace && hasMoved(otherPlace)) {
      if (!isRemovedFrom(ownTracks, otherPlace)) {
        if (needsMove(ownPlace, ownTracks)) moves.set(id, otherPlace);
      } else if (ownPlace) refused.set(id, ownPlace);
    }
  }
  return {
    versions: {
      timeOf,
      base: withMoves(base, moves, timeOf),
      own: withMoves(own, moves, timeOf),
      other: withMoves(other, new Map([...moves, ...refused]), timeOf),
    },
    hasConflict: refused.size > 0,
  };
}

/** A track that the document lacks is added, with no other items. */
function withMoves(document: Fields, moves: Moves, timeOf: Versions['timeOf']): Fields {
  if (moves.size === 0) return document;
  const tracks = tracksOf(document);
  const moving = [...itemsOf(tracks, () => true)].flatMap(([id, from]) => {
    const to = moves.get(id);
    return to && idOf(to.track) !== idOf(from.track) ? { item: from.item, to } : [];
  });
  if (moving.length === 0) return document;
  const leaving = new Set<unknown>(moving.map(({ item }) => item));
  const withLists = (track: Fields, itemsFor: (name: string) => readonly unknown[]): Fields =>
    revise(track, Object.fromEntries(listNamesOf(track).map((name) => [name, itemsFor(name)])));

  const added = new Map(moving.flatMap(({ to }) => (tracks.has(idOf(to.track)) ? [] : [[idOf(to.track), to.track]])));
  const emptied = [...added.values()].map((track) => withLists(track, () => []));
  const changed = [...listAt(document, ['tracks']), ...emptied].map((track) => {
    if (!isRecord(track)) return track;
    let result = withLists(track, (name) => listAt(track, [name]).filter((item) => !leaving.has(item)));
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

function tracksOf(document: Fields): Map<number, Fields> {
  return new Map(recordsAt(document, ['tracks']).map((track) => [idOf(track), track]));
}

function itemsOf(tracks: ReadonlyMap<number, Fields>, isWanted: (trackId: number) => boolean): Map<number, Placed> {
  const items = new Map<number, Placed>();
  for (const [id, track] of tracks)
    for (const list of isWanted(id) ? listNamesOf(track) : [])
      for (const item of recordsAt(track, [list])) items.set(idOf(item), { item, track, list });
  return items;
}
