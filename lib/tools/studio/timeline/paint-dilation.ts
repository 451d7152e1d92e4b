import { speedText } from '../../../core/index.js';
import { speedOf } from '../edits/dilation.js';
import { COLOURS, diamond, fillRect, fillText, type Painting } from './paint-primitives.js';
import { styleOf } from './lane-styles.js';
import { DILATION_HEIGHT, rampHandles, RULER_HEIGHT, yOfSpeed } from './layout.js';

/** Paints the speed curve from the runtime's own time map, and the document's spans and keys over it. */
export function paintDilation({ ctx, state, view, width, selection }: Painting): void {
  const { colour } = styleOf('dilation');
  const level = Math.round(yOfSpeed(1));
  const shown = state.dilation.items.filter(({ at, end }) => view.x(end) > -40 && view.x(at) < width + 10);
  for (const speed of [1, 0.25]) fillRect(ctx, COLOURS.line, 0, Math.round(yOfSpeed(speed)), width, 1);

  ctx.fillStyle = colour;
  for (const { id, at, end } of shown.filter(({ isRange }) => isRange)) {
    const [left, right] = [Math.round(view.x(at)), Math.round(view.x(end))];
    ctx.globalAlpha = selection.has(id) ? 0.2 : 0.09;
    ctx.fillRect(left, RULER_HEIGHT, right - left, DILATION_HEIGHT - 1);
    ctx.globalAlpha = selection.has(id) ? 1 : 0.45;
    for (const x of [left, right]) ctx.fillRect(x, RULER_HEIGHT, 1, DILATION_HEIGHT - 1);
  }

  // The time map and the lane are both logarithmic in speed, so each segment of the map is a straight line.
  const { segments } = state.timeline.map;
  const [first, last] = [Math.max(0, view.timeAt(0)), view.timeAt(width)];
  ctx.beginPath();
  segments.forEach(({ from, dilation, growth }, index) => {
    const [start, end] = [Math.max(first, from), Math.min(last, segments[index + 1]?.from ?? last)];
    for (const time of end > start ? [start, end] : [])
      ctx.lineTo(view.x(time), yOfSpeed(1 / (dilation * Math.exp(growth * (time - from)))));
  });
  ctx.globalAlpha = 1;
  ctx.strokeStyle = colour;
  ctx.lineWidth = 1.5;
  ctx.stroke();
  ctx.lineTo(width, level);
  ctx.lineTo(view.x(first), level);
  ctx.globalAlpha = 0.22;
  ctx.fill();
  ctx.globalAlpha = 1;

  shown.forEach((item, index) => {
    const speed = speedOf(item.value);
    const y = yOfSpeed(speed);
    const itemColour = (ctx.fillStyle = selection.has(item.id) ? COLOURS.selected : colour);
    ctx.beginPath();
    if (!item.isRange) diamond(ctx, view.x(item.at), y, 5.5);
    for (const x of rampHandles(item, state, view.x)) {
      ctx.moveTo(x, y);
      ctx.arc(x, y, 3.5, 0, 2 * Math.PI);
    }
    ctx.fill();
    const isInside = view.x(item.end) - view.x(item.at) > 44;
    const x = isInside ? Math.max(0, view.x(item.at)) + 6 : view.x(item.end) + 7;
    const room = Math.min(width, view.x(shown[index + 1]?.at ?? Infinity)) - x;
    fillText(ctx, itemColour, speedText(speed), x, speed > 1.5 ? level + 12 : RULER_HEIGHT + 12, room);
  });
  const hint = 'Drag here for slow motion, or double-click for a key';
  if (state.dilation.items.length === 0) fillText(ctx, COLOURS.faint, hint, 20, yOfSpeed(0.25) - 9, width - 20);
}
