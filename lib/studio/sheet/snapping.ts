import type { Edition } from '../edition/edition.js';
import type { Item } from '../edition/lane.js';
import type { Recordings } from '../sound/recordings.js';
import type { View } from './view.js';

/** How near a time has to come, in pixels. */
const REACH = 7;

export interface Snapping {
  readonly edition: Edition;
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
}

/** Brings whichever of some story times is nearest to a landmark onto it; or else the first onto a frame. */
export function snap(snapping: Snapping, times: readonly number[], isFree: boolean): Snapped {
  const { view, edition } = snapping;
  const first = times[0]!;
  const isOn = view.isSnapping.value && !isFree;
  const reach = REACH / view.scale.value;
  let best: Snapped | undefined;
  for (const time of isOn ? times : []) {
    for (const landmark of landmarksNear(snapping, time, reach)) {
      const shift = landmark - time;
      if (Math.abs(shift) < Math.abs(best?.shift ?? reach)) best = { shift, landmark };
    }
  }
  const rounded =
    isOn && view.snaps.value.has('frames') ? edition.times.onFrame(first) : Math.round(first * 1000) / 1000;
  return best ?? { shift: rounded - first, landmark: undefined };
}

function landmarksNear(
  { edition, view, recordings, moving, playhead }: Snapping,
  time: number,
  reach: number,
): number[] {
  const kinds = view.snaps.value;
  const near = (types: readonly string[]): Item[] =>
    edition.lanes
      .filter(({ type }) => types.includes(type))
      .flatMap(({ items }) =>
        items.filter(({ id, at, end }) => !moving.has(id) && at < time + reach && end > time - reach),
      );
  const edged = near([...(kinds.has('markers') ? ['marker'] : []), ...(kinds.has('lines') ? ['dialogue'] : [])]);
  const attacks = near(kinds.has('attacks') && view.showsAttacks ? ['audio', 'dialogue'] : []).flatMap(
    ({ lane, sounds }) =>
      sounds.flatMap(({ address, at, end, offset, lengthFactor, attacks: marked }) =>
        [...recordings.get(address).attacks, ...marked]
          .map((attack) => at + (attack - offset) * lengthFactor)
          .filter((attack) => attack >= at && attack < end)
          .map((attack) => lane.fromClock(attack)),
      ),
  );
  return [...edged.flatMap(({ at, end }) => [at, end]), ...attacks, ...(playhead === undefined ? [] : [playhead])];
}
