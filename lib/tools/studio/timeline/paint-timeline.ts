import type { Session } from '../session.js';
import { paintDilation } from './paint-dilation.js';
import { paintLane } from './paint-lane.js';
import { paintRange, paintRuler } from './paint-ruler.js';
import { FONT, INK, type Painting } from './drawing.js';
import { DILATION_HEIGHT, PINNED, RULER, visibleRows } from '../sheet/rows.js';

/** Draws all of the sheet but the playhead. Only the rows and the times that are on it cost anything. */
export function paintSheet(canvas: HTMLCanvasElement, { editor, view, player, recordings }: Session): void {
  const pen = canvas.getContext('2d', { alpha: false });
  const [width, height] = [view.width.value, view.height.value];
  if (!pen || width === 0) return;
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio)) as [number, number];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.font = FONT;
  pen.textBaseline = 'middle';

  const edition = editor.edition.value;
  const current = editor.lane.value;
  const painting: Painting = { pen, edition, view, recordings, selection: editor.selection.value, width };
  const fill = (colour: string, left: number, top: number, right: number, bottom: number): void => {
    pen.fillStyle = colour;
    pen.fillRect(left, top, right - left, bottom - top);
  };
  fill(INK.sheet, 0, 0, width, height);
  for (const row of visibleRows(edition, view)) {
    const bottom = row.top + row.height;
    if (row.lane === current) fill(INK.current, 0, row.top, width, bottom);
    fill(INK.line, 0, bottom - 1, width, bottom);
    paintLane(painting, row);
  }
  fill(current === edition.dilation ? INK.current : INK.sheet, 0, RULER, width, RULER + DILATION_HEIGHT);
  paintRuler(painting, height);
  if (edition.timeline.duration > 0)
    fill(INK.beyond, Math.max(0, view.x(edition.timeline.duration)), RULER, width, height);
  paintDilation(painting);

  const [range, snapped, marquee] = [player.range.value, view.snapped.value, view.marquee.value];
  if (range) paintRange(painting, range, player.loops.value, height);
  if (snapped !== undefined)
    fill(INK.selected, Math.round(view.x(snapped)), RULER, Math.round(view.x(snapped)) + 1, height);
  if (marquee) fill('rgb(90 169 255 / 0.2)', marquee[0], Math.max(PINNED, marquee[1]), marquee[2], marquee[3]);
}
