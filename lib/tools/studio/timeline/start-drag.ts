/** Chooses what a drag on the timeline canvas does. The drags that do not change the document are here too. */
import type { Lane } from '../document/lane.js';
import type { Session } from '../session.js';
import { dragItems, dragNewSpan } from './edit-drags.js';
import { hitAt, itemsIn } from './hit-test.js';
import { RULER_HEIGHT } from './layout.js';
import { type Drag, DRAG_THRESHOLD, type Pointer } from './pointer.js';
import { timeUnder } from './snapping.js';

/** In pixels: the height of the ruler's strip that holds the in and out points, and how near they can be grabbed. */
const RANGE_BAR = 11;
const RANGE_GRIP = 7;

export function startDrag(session: Session, start: Pointer): Drag {
  if (start.y < RULER_HEIGHT) return ((rangeEdgeAt(session, start) ?? start.adds) ? dragRange : scrub)(session, start);
  const [hit, lane] = [hitAt(session, start), session.view.laneAt(start.y)];
  if (hit) return dragItems(session, start, hit);
  return lane?.isDilation ? dragNewSpan(session, start) : dragMarquee(session, start, lane);
}

export function pan({ view }: Session, start: Pointer): Drag {
  const [startTime, scrollTop] = [view.start.value, view.scrollTop.value];
  return {
    move({ x, y }) {
      view.panTo(startTime - (x - start.x) / view.scale.value);
      view.scrollTo(scrollTop - (y - start.y));
    },
  };
}

export function cursorAt(session: Session, pointer: Pointer): string {
  if (pointer.y < RULER_HEIGHT) return rangeEdgeAt(session, pointer) ? 'col-resize' : 'default';
  const hit = hitAt(session, pointer);
  if (hit) return { body: 'move', edge: 'col-resize', ramp: 'ew-resize' }[hit.part];
  return session.view.laneAt(pointer.y)?.isDilation ? 'crosshair' : 'default';
}

function scrub(session: Session, start: Pointer): Drag {
  const { player } = session;
  const rate = player.rate.value;
  const move = (to: Pointer): void => {
    const { at } = timeUnder(session, to, false);
    if (to === start || at !== player.time.value) player.seek(at, true);
  };
  if (rate !== 0) player.stop();
  move(start);
  return { move, end: () => rate !== 0 && player.play(rate) };
}

function rangeEdgeAt({ player, view }: Session, { x, y }: Pointer): 'from' | 'to' | undefined {
  const range = y < RANGE_BAR ? player.range.value : undefined;
  return range && (['to', 'from'] as const).find((edge) => Math.abs(view.x(range[edge]) - x) < RANGE_GRIP);
}

function dragRange(session: Session, start: Pointer): Drag {
  const { player } = session;
  const old = player.range.value;
  const edge = rangeEdgeAt(session, start);
  const fixed = edge ? old![edge === 'from' ? 'to' : 'from'] : timeUnder(session, start).at;
  return {
    move(to) {
      const { at } = timeUnder(session, to);
      if (at !== fixed) player.setRange({ from: Math.min(fixed, at), to: Math.max(fixed, at) });
    },
    end: (isKept) => isKept || player.setRange(old),
  };
}

function dragMarquee({ editor, view }: Session, start: Pointer, lane: Lane | undefined): Drag {
  const kept = start.adds ? editor.selected.value : [];
  const [time, scrollTop] = [view.timeAt(start.x), view.scrollTop.value];
  editor.select(kept, lane ?? null);
  return {
    move({ x, y }) {
      const [fromX, fromY] = [view.x(time), start.y + scrollTop - view.scrollTop.value];
      if (!view.marquee.value && Math.hypot(x - fromX, y - fromY) < DRAG_THRESHOLD) return;
      view.marquee.value = [Math.min(x, fromX), Math.min(y, fromY), Math.max(x, fromX), Math.max(y, fromY)];
      editor.select([...kept, ...itemsIn(view, view.marquee.value)]);
    },
    end: () => (view.marquee.value = undefined),
  };
}
