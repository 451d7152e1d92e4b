import type { Item, Lane } from '../document/lane.js';
import { FLAG_WIDTH, isKeyed, visibleEnd } from './layout.js';
import { paintKeys } from './paint-keys.js';
import { paintSound } from './paint-waveform.js';
import { colourOf, INK, type Painting, write } from './drawing.js';
import type { Row } from '../sheet/rows.js';
import { labelOf, nounOf } from './labels.js';

const LABEL_HEIGHT = 14;

export function paintLane(painting: Painting, row: Row): void {
  const { pen, view, edition, width } = painting;
  const { items, track } = row.lane;
  if (items.length === 0) {
    pen.fillStyle = INK.hint;
    write(pen, hintFor(row.lane), 20, row.top + row.height / 2, width - 20);
  }
  if (isKeyed(row.lane)) {
    paintKeys(painting, row);
    return;
  }
  let [lastLeft, lastRight] = [-Infinity, -Infinity];
  items.forEach((item, index) => {
    const next = items[index + 1];
    const [left, right] = [view.x(item.at), view.x(visibleEnd(item, next, edition.timeline.duration))];
    const heard = item.lane.type === 'dialogue' ? view.x(item.sounds.at(-1)?.end ?? 0) : right;
    const addsNothing = left - lastLeft < 1 && Math.abs(right - lastRight) < 1 && !painting.selection.has(item.id);
    if (Math.max(right, heard) < -200 || left > width || addsNothing) return;
    [lastLeft, lastRight] = [left, right];
    pen.globalAlpha = track?.mute ? 0.4 : 1;
    if (item.isRange || row.lane.type === 'camera') paintBox(painting, row, item, left, right);
    else paintFlag(painting, row, item, (next ? view.x(next.at) : width) - left);
  });
  pen.globalAlpha = 1;
}

function hintFor({ type, track, hasList }: Lane): string {
  const followed = type === 'mouth' ? (track!.speaker ?? track!.stem) : undefined;
  if (typeof followed === 'string') return `Follows ${followed}`;
  return type === 'audio' ? 'Drop audio here' : hasList ? `Double-click to add a ${nounOf(type)}` : '';
}

function paintFlag(
  { pen, view, edition, selection }: Painting,
  { lane, top, height }: Row,
  item: Item,
  room: number,
): void {
  const x = Math.round(view.x(item.at));
  const isSelected = selection.has(item.id);
  pen.fillStyle = isSelected ? INK.selected : colourOf(lane.type);
  pen.fillRect(x, top + 4, 1.5, height - 9);
  pen.beginPath();
  pen.moveTo(x, top + 4);
  pen.lineTo(x + FLAG_WIDTH, top + 9);
  pen.lineTo(x, top + 14);
  pen.fill();
  pen.fillStyle = isSelected ? INK.selected : INK.text;
  if (room > 28) write(pen, labelOf(item, edition), x + 11, top + height / 2, room - 14);
}

function paintBox(painting: Painting, row: Row, item: Item, from: number, to: number): void {
  const { pen, edition, width, selection, recordings } = painting;
  const { lane } = row;
  const [left, right] = [Math.max(-8, from), Math.min(width + 8, Math.max(from + 2, to))];
  const [top, height] = [row.top + 2.5, row.height - 6];
  const isMissing = item.sounds.some(({ address }) => recordings.get(address).fault !== undefined);
  const colour = isMissing ? INK.fault : colourOf(lane.type);
  const isSelected = selection.has(item.id);
  pen.beginPath();
  pen.roundRect(Math.round(left) + 0.5, top, Math.max(1, Math.round(right - left) - 1), height, 3);
  pen.fillStyle = `${colour}${isSelected ? '55' : '30'}`;
  pen.fill();
  pen.lineWidth = 1;
  pen.strokeStyle = isSelected ? INK.selected : `${colour}aa`;
  pen.stroke();
  pen.fillStyle = colour;
  for (const sound of item.sounds) paintSound(painting, lane, sound, top + LABEL_HEIGHT, height - LABEL_HEIGHT - 1);

  paintFades(painting, item, top, height, from, to);
  if (right - left < 24) return;
  const x = Math.max(0, left) + 5;
  pen.fillStyle = isSelected ? INK.selected : INK.text;
  write(
    pen,
    `${isMissing ? 'Missing: ' : ''}${labelOf(item, edition)}`,
    x,
    top + (height > 30 ? 9 : height / 2 + 0.5),
    right - x - 4,
  );
}

/** A dark corner for each. `from` and `to` are the x of the item's ends. */
function paintFades(
  { pen, edition, view }: Painting,
  item: Item,
  top: number,
  height: number,
  from: number,
  to: number,
): void {
  const { lane } = item;
  const [fadeIn = 0, fadeOut = 0] = [item.value.fadeIn ?? item.value.blend, item.value.fadeOut].map((fade) =>
    edition.times.read(fade),
  );
  const xAfter = (storyTime: number, seconds: number): number =>
    view.x(lane.fromClock(lane.toClock(storyTime) + seconds));
  pen.beginPath();
  for (const [x, peak] of [
    [from, xAfter(item.at, fadeIn)],
    [to, xAfter(item.end, -fadeOut)],
  ] as const) {
    if (Math.abs(peak - x) < 1 || (x === to && fadeOut === 0)) continue;
    pen.moveTo(x, top + height);
    pen.lineTo(peak, top);
    pen.lineTo(x, top);
  }
  pen.fillStyle = 'rgb(0 0 0 / 0.35)';
  pen.fill();
}
