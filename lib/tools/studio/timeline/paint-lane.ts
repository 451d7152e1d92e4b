import { valueAt } from '../../../compiler/index.js';
import type { Item, Lane } from '../document/lane.js';
import { BAD_SHOT } from '../document/shot-diagnostics.js';
import { COLOURS, fillRect, fillText, type Painting } from './paint-primitives.js';
import { labelOf } from './labels.js';
import { styleOf } from './lane-styles.js';
import { FLAG_WIDTH, hasKeys, type Row, visibleEnd } from './layout.js';
import { paintKeys } from './paint-keys.js';
import { paintWaveform } from './paint-waveform.js';

const LABEL_HEIGHT = 14;

export function paintLane(painting: Painting, row: Row): void {
  const { ctx, view, state, width, selection } = painting;
  const { lane } = row;
  if (lane.items.length === 0) fillText(ctx, COLOURS.hint, hintFor(lane), 20, row.top + row.height / 2, width - 20);
  if (hasKeys(lane)) {
    paintKeys(painting, row);
    return;
  }
  let [lastLeft, lastRight] = [-Infinity, -Infinity];
  ctx.globalAlpha = lane.track?.mute ? 0.4 : 1;
  lane.items.forEach((item, index) => {
    const next = lane.items[index + 1];
    const [left, right] = [view.x(item.at), view.x(visibleEnd(item, next, state.timeline.duration))];
    const soundEnd = lane.type === 'dialogue' ? view.x(item.sounds.at(-1)?.end ?? 0) : right;
    const addsNothing = left - lastLeft < 1 && Math.abs(right - lastRight) < 1 && !selection.has(item.id);
    if (Math.max(right, soundEnd) < -200 || left > width || addsNothing) return;
    [lastLeft, lastRight] = [left, right];
    if (item.isRange || lane.type === 'camera') paintBox(painting, row, item, left, right);
    else paintFlag(painting, row, item, (next ? view.x(next.at) : width) - left);
  });
  ctx.globalAlpha = 1;
}

function hintFor({ type, track, hasList }: Lane): string {
  const followed = type === 'mouth' ? (track!.speaker ?? track!.stem) : undefined;
  if (typeof followed === 'string') return `Follows ${followed}`;
  return type === 'audio' ? 'Drop audio here' : hasList ? `Double-click to add a ${styleOf(type).noun}` : '';
}

function paintFlag({ ctx, view, state, selection }: Painting, { top, height }: Row, item: Item, room: number): void {
  const x = Math.round(view.x(item.at));
  const highlight = selection.has(item.id) ? COLOURS.selected : undefined;
  fillRect(ctx, highlight ?? styleOf(item.lane.type).colour, x, top + 4, 1.5, height - 9);
  ctx.beginPath();
  ctx.moveTo(x, top + 4);
  ctx.lineTo(x + FLAG_WIDTH, top + 9);
  ctx.lineTo(x, top + 14);
  ctx.fill();
  if (room > 28) fillText(ctx, highlight ?? COLOURS.text, labelOf(item, state), x + 11, top + height / 2, room - 14);
}

/** `from` and `to` are the x of the item's ends, which may lie far outside the canvas. */
function paintBox(painting: Painting, row: Row, item: Item, from: number, to: number): void {
  const { ctx, state, view, width, selection, recordings } = painting;
  const { lane, value } = item;
  const [left, right] = [Math.max(-8, from), Math.min(width + 8, Math.max(from + 2, to))];
  const [top, height] = [row.top + 2.5, row.height - 6];
  const isMissing = item.sounds.some(({ address }) => recordings.get(address).error !== undefined);
  // An error is listed only at the first clip that plays its shot.
  const isBroken =
    lane.type === 'sequence' &&
    state.errors.some(({ code, path }) => code === BAD_SHOT && valueAt(state.document, path) === value.src);
  const warning = isMissing ? 'Missing: ' : isBroken ? 'Error: ' : '';
  const colour = warning ? COLOURS.error : styleOf(lane.type).colour;
  const highlight = selection.has(item.id) ? COLOURS.selected : undefined;
  ctx.beginPath();
  ctx.roundRect(Math.round(left) + 0.5, top, Math.max(1, Math.round(right - left) - 1), height, 3);
  ctx.fillStyle = `${colour}${highlight ? '55' : '30'}`;
  ctx.fill();
  ctx.lineWidth = 1;
  ctx.strokeStyle = highlight ?? `${colour}aa`;
  ctx.stroke();
  for (const sound of item.sounds) {
    ctx.fillStyle = colour;
    paintWaveform(painting, lane, sound, top + LABEL_HEIGHT, height - LABEL_HEIGHT - 1);
  }

  // A fade is shown as a dark corner.
  const addFade = (x: number, storyTime: number, seconds: number): void => {
    const peak = view.x(lane.fromLaneTime(lane.toLaneTime(storyTime) + seconds));
    if (seconds === 0 || Math.abs(peak - x) < 1) return;
    ctx.moveTo(x, top + height);
    ctx.lineTo(peak, top);
    ctx.lineTo(x, top);
  };
  ctx.beginPath();
  addFade(from, item.at, state.times.read(value.fadeIn ?? value.blend) ?? 0);
  addFade(to, item.end, -(state.times.read(value.fadeOut) ?? 0));
  ctx.fillStyle = 'rgb(0 0 0 / 0.35)';
  ctx.fill();

  if (right - left < 24) return;
  const [x, y] = [Math.max(0, left) + 5, top + (height > 30 ? 9 : height / 2 + 0.5)];
  fillText(ctx, highlight ?? COLOURS.text, warning + labelOf(item, state), x, y, right - x - 4);
}
