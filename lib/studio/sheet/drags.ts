/** What the pointer does on the sheet, from a press to its release. */
import { batch } from '@preact/signals';
import type { Edition } from '../edition/edition.js';
import type { Item, Lane } from '../edition/lane.js';
import type { Edit } from '../editor.js';
import { addSpan, setRamp, speedOf, withSpeed } from '../edits/dilation.js';
import { reviseItems } from '../edits/items.js';
import { type Edge, fitsLane, moveItems, transferItems, trimItems } from '../edits/move.js';
import type { Session } from '../session.js';
import { type Hit, hitAt, itemsIn, type Point } from './hit.js';
import { rowAt, RULER, scrollTo } from './rows.js';
import { snap } from './snapping.js';
import { countOf, speedText, timeText } from './wording.js';

export interface Press extends Point {
  /** Shift, Ctrl or Command: it adds to the selection. */
  readonly adds: boolean;
  /** Alt: nothing snaps. */
  readonly isFree: boolean;
}

export interface Drag {
  move(to: Press): void;
  /** `isKept` is false after Escape. */
  end(isKept: boolean): void;
}

/** A press that moves by fewer pixels is a click. */
const SLOP = 3;
/** Finer than the lane's own scale, so that any speed can be hit. */
const PIXELS_PER_OCTAVE = 36;
const RANGE_BAR = 11;

export function startDrag(session: Session, press: Press): Drag {
  const { editor, view } = session;
  if (press.y < RULER)
    return (rangeEdgeAt(session, press) ?? press.adds) ? dragRange(session, press) : scrub(session, press);
  const edition = editor.edition.value;
  const hit = hitAt(edition, view, editor.selection.value, press);
  const lane = rowAt(edition, view, press.y)?.lane;
  if (hit) return dragItems(session, press, hit);
  return lane === edition.dilation ? drawSpan(session, press) : marquee(session, press, lane);
}

export function pan({ editor, view }: Session, press: Point): Drag {
  const [start, scrollTop] = [view.start.value, view.scrollTop.value];
  return {
    move({ x, y }) {
      view.panTo(start - (x - press.x) / view.scale.value);
      scrollTo(editor.edition.value, view, scrollTop - (y - press.y));
    },
    end: () => undefined,
  };
}

export function cursorAt(session: Session, point: Point): string {
  const { editor, view } = session;
  if (point.y < RULER) return rangeEdgeAt(session, point) ? 'col-resize' : 'default';
  const hit = hitAt(editor.edition.value, view, editor.selection.value, point);
  if (!hit)
    return rowAt(editor.edition.value, view, point.y)?.lane === editor.edition.value.dilation ? 'crosshair' : 'default';
  return hit.part === 'body' ? 'move' : hit.part === 'edge' ? 'col-resize' : 'ew-resize';
}

/** The story time at a place, after snapping. */
export function timeUnder(session: Session, { x, isFree }: Pick<Press, 'x' | 'isFree'>, toPlayhead = true): number {
  const time = Math.max(0, session.view.timeAt(x));
  return Math.max(0, time + snapper(session, [], toPlayhead)([time], isFree));
}

/** Gives a function from some times to the shift that snaps them, among the landmarks that there are now. */
function snapper(
  { editor, view, recordings, player }: Session,
  moving: readonly Item[],
  toPlayhead = true,
): (times: number[], isFree: boolean) => number {
  const playhead = toPlayhead && player.rate.value === 0 ? player.time.value : undefined;
  const snapping = {
    edition: editor.edition.value,
    view,
    recordings,
    playhead,
    moving: new Set(moving.map(({ id }) => id)),
  };
  return (times, isFree) => {
    const { shift, landmark } = snap(snapping, times, isFree);
    if (editor.gesture.value) view.snapped.value = landmark;
    return shift;
  };
}

function scrub(session: Session, press: Press): Drag {
  const { player } = session;
  const rate = player.rate.value;
  const move = (to: Press): void => {
    const time = timeUnder(session, to, false);
    if (to === press || time !== player.time.value) player.seek(time, true);
  };
  if (rate !== 0) player.stop();
  move(press);
  return { move, end: () => rate !== 0 && player.play(rate) };
}

function rangeEdgeAt({ player, view }: Session, { x, y }: Point): Edge | undefined {
  const range = y < RANGE_BAR ? player.range.value : undefined;
  if (range && Math.abs(view.x(range.to) - x) < 7) return 'end';
  return range && Math.abs(view.x(range.from) - x) < 7 ? 'start' : undefined;
}

function dragRange(session: Session, press: Press): Drag {
  const { player } = session;
  const old = player.range.value;
  const edge = rangeEdgeAt(session, press);
  const fixed = edge ? old![edge === 'start' ? 'to' : 'from'] : timeUnder(session, press);
  return {
    move(to) {
      const time = timeUnder(session, to);
      if (time !== fixed) player.setRange({ from: Math.min(fixed, time), to: Math.max(fixed, time) });
    },
    end: (isKept) => isKept || player.setRange(old),
  };
}

function marquee({ editor, view }: Session, press: Press, lane: Lane | undefined): Drag {
  const kept = press.adds ? editor.selected.value : [];
  const [time, scrollTop] = [view.timeAt(press.x), view.scrollTop.value];
  editor.select(kept, lane ?? null);
  return {
    move({ x, y }) {
      const [fromX, fromY] = [view.x(time), press.y + scrollTop - view.scrollTop.value];
      if (!view.marquee.value && Math.hypot(x - fromX, y - fromY) < SLOP) return;
      const box = [Math.min(x, fromX), Math.min(y, fromY), Math.max(x, fromX), Math.max(y, fromY)] as const;
      view.marquee.value = box;
      editor.select([...kept, ...itemsIn(editor.edition.value, view, box)]);
    },
    end: () => (view.marquee.value = undefined),
  };
}

function drawSpan(session: Session, press: Press): Drag {
  const { editor, view } = session;
  const from = timeUnder(session, press);
  const snapTo = snapper(session, []);
  editor.select([], editor.edition.value.dilation);
  return editing(session, press, 'Add slow motion', ({ x, isFree }) => {
    const time = Math.max(0, view.timeAt(x));
    return (edition) => addSpan(edition, from, Math.max(0, time + snapTo([time], isFree)));
  });
}

function dragItems(session: Session, press: Press, hit: Hit): Drag {
  const { editor, view } = session;
  const { item } = hit;
  const wasSelected = editor.selection.value.has(item.id);
  const before = editor.selected.value;
  editor.select(wasSelected ? before : press.adds ? [...before, item] : [item], item.lane);
  const items = editor.selected.value;
  const grabbed = view.timeAt(press.x);
  const snapTo = snapper(session, items);
  /** How far some times of the item have been dragged. */
  const shiftOf = ({ x, isFree }: Press, ...times: number[]): number => {
    const shift = view.timeAt(x) - grabbed;
    return (
      shift +
      snapTo(
        times.map((time) => time + shift),
        isFree,
      )
    );
  };
  const click = (): void => {
    if (wasSelected) editor.select(press.adds ? items.filter(({ id }) => id !== item.id) : [item], item.lane);
  };

  if (hit.part === 'ramp') {
    const ramp = (to: Press): Edit => {
      const time = grabbed + shiftOf(to, grabbed);
      return (edition) => setRamp(edition, item, hit.edge, hit.edge === 'start' ? time - item.at : item.end - time);
    };
    return editing(session, press, 'Change a ramp', ramp, click);
  }
  if (hit.part === 'edge') {
    const trim =
      (to: Press): Edit =>
      (edition) =>
        trimItems(edition, items, hit.edge, shiftOf(to, hit.edge === 'start' ? item.at : item.end));
    return editing(session, press, `Trim ${countOf(items)}`, trim, click);
  }

  // A span goes either sideways or up and down, whichever the drag starts with. A key of the curve goes both ways.
  let isUpright: boolean | undefined;
  const move = (to: Press): Edit => {
    isUpright ??= !item.lane.track && Math.abs(to.y - press.y) > Math.abs(to.x - press.x);
    const isKey = !item.lane.track && !item.isRange;
    const isSideways = isKey ? Math.abs(to.x - press.x) >= SLOP : !isUpright;
    const octaves = isUpright || (isKey && Math.abs(to.y - press.y) >= SLOP) ? (press.y - to.y) / PIXELS_PER_OCTAVE : 0;
    return (edition) => {
      const moved = isSideways ? moveItems(edition, items, shiftOf(to, item.at, item.end)) : edition.document;
      const lane = rowAt(edition, view, to.y)?.lane;
      if (lane && fitsLane(items, lane)) {
        const next = edition.with(moved);
        return transferItems(next, next.itemsWith(new Set(items.map(({ id }) => id))), next.lane(lane.id)!);
      }
      return octaves === 0 ? moved : changeSpeeds(edition.with(moved), items, octaves);
    };
  };
  return editing(session, press, `${item.lane.track ? 'Move' : 'Change'} ${countOf(items)}`, move, click);
}

function changeSpeeds(edition: Edition, items: readonly Item[], octaves: number): Edition['document'] {
  const entries = edition.dilation.items.filter(({ id }) => items.some((item) => item.id === id));
  const revisions = entries.map((item) => ({ item, value: withSpeed(item.value, speedOf(item.value) * 2 ** octaves) }));
  return reviseItems(edition.document, revisions);
}

/** A drag that is one step of undo. One of the dilation is played round and round meanwhile, so that it is heard. */
function editing(session: Session, press: Press, label: string, editAt: (to: Press) => Edit, click?: () => void): Drag {
  const { editor, view, player } = session;
  let gesture: ReturnType<typeof editor.begin> | undefined;
  return {
    move(to) {
      if (!gesture && Math.hypot(to.x - press.x, to.y - press.y) < SLOP) return;
      const refusal = batch(() => (gesture ??= editor.begin(label)).update(editAt(to)));
      const [item] = editor.selected.value;
      if (refusal !== undefined || !item) {
        session.say(refusal ?? '');
        return;
      }
      const times = [item.at, ...(item.isRange ? [item.end] : [])].map((time) =>
        timeText(time, view.unit.value, editor.edition.value.times),
      );
      session.say(`${times.join(' to ')}${item.lane.track ? '' : ` at ${speedText(speedOf(item.value))}`}`);
      if (!item.lane.track) player.audition({ from: item.at, to: item.end });
    },
    end(isKept) {
      view.snapped.value = undefined;
      if (!gesture) click?.();
      else if (isKept) gesture.finish();
      else gesture.cancel();
      player.audition(undefined);
      if (gesture && editor.selected.value.length > 0) editor.select(editor.selected.value);
    },
  };
}
