import { speedText } from '../../../core/index.js';
import { speedOf } from '../edits/dilation.js';
import { rampHandles, yOfSpeed } from './layout.js';
import { colourOf, diamond, INK, type Painting, write } from './drawing.js';
import { DILATION_HEIGHT, RULER } from '../sheet/rows.js';

/** The curve is the runtime's own map, and the spans and keys are drawn over it. */
export function paintDilation(painting: Painting): void {
  const { pen, edition, view, width, selection } = painting;
  const colour = colourOf('dilation');
  const level = Math.round(yOfSpeed(1));
  const shown = edition.dilation.items.filter(({ at, end }) => view.x(end) > -40 && view.x(at) < width + 10);
  pen.fillStyle = INK.line;
  for (const speed of [1, 0.25]) pen.fillRect(0, Math.round(yOfSpeed(speed)), width, 1);

  pen.fillStyle = colour;
  for (const { id, at, end } of shown.filter(({ isRange }) => isRange)) {
    const [left, right] = [Math.round(view.x(at)), Math.round(view.x(end))];
    pen.globalAlpha = selection.has(id) ? 0.2 : 0.09;
    pen.fillRect(left, RULER, right - left, DILATION_HEIGHT - 1);
    pen.globalAlpha = selection.has(id) ? 1 : 0.45;
    for (const x of [left, right]) pen.fillRect(x, RULER, 1, DILATION_HEIGHT - 1);
  }

  // The map is linear in the logarithm, as the lane is, so each of its segments is a straight line.
  const { segments } = edition.timeline.map;
  const [first, last] = [Math.max(0, view.timeAt(0)), view.timeAt(width)];
  pen.beginPath();
  segments.forEach(({ from, dilation, growth }, index) => {
    const [start, end] = [Math.max(first, from), Math.min(last, segments[index + 1]?.from ?? last)];
    for (const time of end > start ? [start, end] : [])
      pen.lineTo(view.x(time), yOfSpeed(1 / (dilation * Math.exp(growth * (time - from)))));
  });
  pen.globalAlpha = 1;
  pen.strokeStyle = colour;
  pen.lineWidth = 1.5;
  pen.stroke();
  pen.lineTo(width, level);
  pen.lineTo(view.x(first), level);
  pen.globalAlpha = 0.22;
  pen.fill();
  pen.globalAlpha = 1;

  shown.forEach((item, index) => {
    const speed = speedOf(item.value);
    const y = yOfSpeed(speed);
    pen.fillStyle = selection.has(item.id) ? INK.selected : colour;
    pen.beginPath();
    if (!item.isRange) diamond(pen, view.x(item.at), y, 5.5);
    for (const x of rampHandles(item, edition, view)) {
      pen.moveTo(x, y);
      pen.arc(x, y, 3.5, 0, 2 * Math.PI);
    }
    pen.fill();
    const isInside = view.x(item.end) - view.x(item.at) > 44;
    const x = isInside ? Math.max(0, view.x(item.at)) + 6 : view.x(item.end) + 7;
    write(
      pen,
      speedText(speed),
      x,
      speed > 1.5 ? level + 12 : RULER + 12,
      Math.min(width, view.x(shown[index + 1]?.at ?? Infinity)) - x,
    );
  });
  if (edition.dilation.items.length > 0) return;
  pen.fillStyle = INK.faint;
  write(pen, 'Drag here for slow motion, or double-click for a key', 20, yOfSpeed(0.25) - 9, width - 20);
}
