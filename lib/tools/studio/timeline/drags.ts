/** What the pointer does on the sheet, from a press to its release. */
import type { Lane } from '../document/lane.js';
import type { Edge } from '../edits/move.js';
import type { Session } from '../session.js';
import { dragItems, drawSpan } from './edit-drags.js';
import { hitAt, itemsIn, type Point } from './hit-test.js';
import { type Drag, type Press, SLOP, timeUnder } from './pointer.js';
import { rowAt, RULER, scrollTo } from '../sheet/rows.js';

/** In pixels: the height of the ruler's strip that holds the in and out points, and how near one can be taken hold of. */
const RANGE_BAR = 11;
const RANGE_GRIP = 7;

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
  if (range && Math.abs(view.x(range.to) - x) < RANGE_GRIP) return 'end';
  return range && Math.abs(view.x(range.from) - x) < RANGE_GRIP ? 'start' : undefined;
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
