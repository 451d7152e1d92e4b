import { EPSILON } from '../../../core/index.js';
import { idsOf, type Item } from '../document/lane.js';
import { type Anchor, anchorsOf } from '../edits/relative-times/tie-to-anchor.js';
import { isKeyOrCut, itemsAt } from '../edits/basic-edits.js';
import type { Session } from '../session.js';
import { hasSound } from './layout.js';
import type { Pointer } from './pointer.js';

/** A time snaps to a target within this many pixels. */
const REACH = 7;
/** A key that is dragged within this many pixels of another key is meant to replace it. */
const KEY_REACH = 2;

export interface SnappedTime {
  readonly at: number;
  /** The edge of a line or a marker that the time has snapped to. An item that is put there is tied to that edge. */
  readonly anchor?: Anchor;
}

interface Snap extends Pick<SnappedTime, 'anchor'> {
  /** The seconds to add to the dragged times. */
  readonly shift: number;
  /** The story time that a dragged time has snapped to. Undefined if it was only rounded, such as to a frame. */
  readonly target?: number;
}

/** The story time under the pointer, after snapping. */
export function timeUnder(session: Session, { x, noSnap }: Pointer, toPlayhead = true): SnappedTime {
  const time = Math.max(0, session.view.timeAt(x));
  const { shift, anchor } = createSnapper(session, [], toPlayhead)([time], noSnap);
  return { at: Math.max(0, time + shift), anchor };
}

/**
 * Returns a function that finds one shift for all the dragged story times. The shift puts the nearest of them on a snap
 * target, such as a marker. With no target in reach, it puts the first time on a frame. The targets come from the
 * document as it is at the start of the drag.
 */
export function createSnapper(
  { editor, view, recordings, player }: Session,
  dragged: readonly Item[],
  toPlayhead = true,
): (times: readonly number[], noSnap: boolean) => Snap {
  const [state, ids] = [editor.state.value, idsOf(dragged)];
  const playhead = toPlayhead && player.isStopped ? player.time.value : undefined;

  const attacksNear = (time: number, reach: number): number[] =>
    state.lanes
      .filter(hasSound)
      .flatMap(({ items }) =>
        items.filter(({ id, at, end }) => !ids.has(id) && at < time + reach && end > time - reach),
      )
      .flatMap(({ lane, sounds }) =>
        sounds.flatMap(({ address, at, end, offset, lengthFactor, attacks }) =>
          [...recordings.get(address).attacks, ...attacks]
            .map((attack) => at + (attack - offset) * lengthFactor)
            .filter((attack) => attack >= at && attack < end)
            .map((attack) => lane.fromLaneTime(attack)),
        ),
      );

  return (times, noSnap) => {
    const first = times[0]!;
    const isOn = view.isSnapping.value && !noSnap;
    const kinds = view.snaps.value;
    const reach = REACH / view.scale.value;
    let best: Snap | undefined;
    const consider = (target: number, anchor?: Anchor): void => {
      for (const time of times) {
        const shift = target - time;
        if (Math.abs(shift) < Math.abs(best?.shift ?? reach) - EPSILON) best = { shift, target, anchor };
      }
    };
    if (isOn) {
      for (const anchor of anchorsOf(state, ids))
        if (kinds.has(anchor.item.lane.type === 'dialogue' ? 'lines' : 'markers')) consider(anchor.at, anchor);
      // Lines and markers win over attacks, because a take has an attack just after the start of its line.
      if (!best && kinds.has('attacks') && view.showsAttacks)
        for (const attack of times.flatMap((time) => attacksNear(time, reach))) consider(attack);
      if (playhead !== undefined) consider(playhead);
      // A target in another lane must not pull a key off the key that it is dropped on, or the two would overlap.
      const [key] = dragged;
      if (best && key && dragged.length === 1 && isKeyOrCut(key.lane, key.value))
        for (const other of itemsAt(key.lane, first, KEY_REACH / view.scale.value))
          if (other.id !== key.id && isKeyOrCut(other.lane, other.value)) consider(other.at);
    }
    if (editor.gesture.value) view.snapLine.value = best?.target;
    const rounded = isOn && kinds.has('frames') ? state.times.onFrame(first) : Math.round(first * 1000) / 1000;
    return best ?? { shift: rounded - first };
  };
}
