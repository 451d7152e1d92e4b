import type { Session } from '../session.js';
import { COLOURS, fillRect, type Painting } from './paint-primitives.js';
import { DILATION_HEIGHT, PINNED_HEIGHT, RULER_HEIGHT } from './layout.js';
import { paintDilation } from './paint-dilation.js';
import { paintLane } from './paint-lane.js';
import { paintRuler } from './paint-ruler.js';

/** Paints the whole timeline canvas except the playhead. Rows and times that are out of view are skipped. */
export function paintTimeline(canvas: HTMLCanvasElement, { editor, view, player, recordings }: Session): void {
  const ctx = canvas.getContext('2d', { alpha: false });
  const [width, height] = [view.width.value, view.height.value];
  if (!ctx || width === 0) return;
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  ctx.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  ctx.font = '11px system-ui, sans-serif';
  ctx.textBaseline = 'middle';

  const [state, current] = [editor.state.value, editor.lane.value];
  const painting: Painting = { ctx, state, view, recordings, selection: editor.selection.value, width };
  fillRect(ctx, COLOURS.background, 0, 0, width, height);
  for (const row of view.visibleRows()) {
    if (row.lane === current) fillRect(ctx, COLOURS.currentLane, 0, row.top, width, row.height);
    fillRect(ctx, COLOURS.line, 0, row.top + row.height - 1, width, 1);
    paintLane(painting, row);
  }
  // The tracks scroll under the dilation lane, so its background is painted over them.
  const background = current?.isDilation ? COLOURS.currentLane : COLOURS.background;
  fillRect(ctx, background, 0, RULER_HEIGHT, width, DILATION_HEIGHT);
  paintRuler(painting, height);
  const { duration } = state.timeline;
  if (duration > 0) fillRect(ctx, 'rgb(0 0 0 / 0.3)', Math.max(0, view.x(duration)), RULER_HEIGHT, width, height);
  paintDilation(painting);

  const [range, snapLine, marquee] = [player.range.value, view.snapLine.value, view.marquee.value];
  if (range) {
    const [left, right] = [Math.round(view.x(range.from)), Math.round(view.x(range.to))];
    fillRect(ctx, player.loops.value ? COLOURS.loop : COLOURS.faint, left, 0, right - left, 5);
    for (const x of [left, right - 3]) ctx.fillRect(x, 0, 3, 11);
    ctx.globalAlpha = 0.09;
    ctx.fillRect(left, 0, right - left, height);
    ctx.globalAlpha = 1;
  }
  if (snapLine !== undefined) fillRect(ctx, COLOURS.selected, Math.round(view.x(snapLine)), RULER_HEIGHT, 1, height);
  if (!marquee) return;
  const top = Math.max(PINNED_HEIGHT, marquee[1]);
  fillRect(ctx, 'rgb(90 169 255 / 0.2)', marquee[0], top, marquee[2] - marquee[0], marquee[3] - top);
}
