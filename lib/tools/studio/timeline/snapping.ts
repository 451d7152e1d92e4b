import { EPSILON } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item } from '../document/lane.js';
import { type Anchor, anchorsOf } from '../edits/anchors.js';
import { isKeyOrCut, itemsAt } from '../edits/items.js';
import type { Recordings } from '../sound/recordings.js';
import type { View } from './view.js';

/** How near a time has to come, in pixels. */
const REACH = 7;
/** A key that is dragged this near to another, in pixels, is meant to replace it. */
const KEY_REACH = 2;

export interface Snapping {
  readonly edition: DocumentState;
  readonly view: View;
  readonly recordings: Pick<Recordings, 'get'>;
  /** What is being dragged, which does not snap to itself. */
  readonly moving: ReadonlySet<number>;
  /** The playhead, unless that is what is being dragged. */
  readonly playhead: number | undefined;
}

export interface Snapped {
  /** What to add to the times. */
  readonly shift: number;
  /** What one of them has come to lie on, unless that is only a frame. */
  readonly landmark: number | undefined;
  /** The landmark, if it is an edge of a line or a marker. What is put there is timed from it. */
  readonly anchor?: Anchor;
}

/**
 * Brings whichever of some story times is nearest to a landmark onto it; or else the first onto a frame. An attack
 * counts only if no line or marker is in reach, because a recording has one just after the start of its line.
 */
export function snap(snapping: Snapping, times: readonly number[], isFree: boolean): Snapped {
  const { view, edition, playhead } = snapping;
  const first = times[0]!;
  const kinds = view.snaps.value;
  const isOn = view.isSnapping.value && !isFree;
  const reach = REACH / view.scale.value;
  let best: Snapped | undefined;
  const consider = (landmark: number, anchor?: Anchor): void => {
    for (const time of times) {
      const shift = landmark - time;
      if (Math.abs(shift) < Math.abs(best?.shift ?? reach) - EPSILON) best = { shift, landmark, anchor };
    }
  };
  if (isOn) {
    for (const anchor of anchorsOf(edition, snapping.moving))
      if (kinds.has(anchor.item.lane.type === 'marker' ? 'markers' : 'lines')) consider(anchor.at, anchor);
    if (!best && kinds.has('attacks') && view.showsAttacks)
      for (const attack of times.flatMap((time) => attacksNear(snapping, time, reach))) consider(attack);
    if (playhead !== undefined) consider(playhead);
    // A landmark in another lane must not pull a key off the one that it is dropped on, or it would hide beside that.
    if (best) for (const key of keysNear(snapping, first)) consider(key.at);
  }
  const rounded = isOn && kinds.has('frames') ? edition.times.onFrame(first) : Math.round(first * 1000) / 1000;
  return best ?? { shift: rounded - first, landmark: undefined };
}

/** The other keys or cuts at a time in the lane of the one that is dragged. */
function keysNear({ edition, view, moving }: Snapping, time: number): Item[] {
  const [dragged] = moving.size === 1 ? edition.itemsWith(moving) : [];
  if (!dragged || !isKeyOrCut(dragged.lane, dragged.value)) return [];
  return itemsAt(dragged.lane, time, KEY_REACH / view.scale.value).filter(
    ({ id, lane, value }) => id !== dragged.id && isKeyOrCut(lane, value),
  );
}

function attacksNear({ edition, recordings, moving }: Snapping, time: number, reach: number): number[] {
  return edition.lanes
    .filter(({ type }) => type === 'audio' || type === 'dialogue')
    .flatMap(({ items }) =>
      items.filter(({ id, at, end }) => !moving.has(id) && at < time + reach && end > time - reach),
    )
    .flatMap(({ lane, sounds }) =>
      sounds.flatMap(({ address, at, end, offset, lengthFactor, attacks: marked }) =>
        [...recordings.get(address).attacks, ...marked]
          .map((attack) => at + (attack - offset) * lengthFactor)
          .filter((attack) => attack >= at && attack < end)
          .map((attack) => lane.fromClock(attack)),
      ),
    );
}
