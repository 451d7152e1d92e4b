import type { PropertyTrack } from '../../timeline/property-track.js';
import { Sampler } from '../../timeline/sampler.js';
import type { Item, Lane, Sounding } from '../cut/lane.js';
import { colourOf, diamond, INK, type Painting, write } from './pen.js';
import type { Row } from './rows.js';
import { labelOf } from './wording.js';

const AXIS_COLOURS = ['#ff7b72', '#7ee787', '#79c0ff', '#d2a8ff'];
/** In pixels: between the samples of a curve, and between keys that are both drawn. */
const CURVE_STEP = 4;
const KEY_STEP = 3;
const LABEL_HEIGHT = 14;

export function isKeyed({ type }: Lane): boolean {
  return type === 'property' || type === 'rtpc';
}

/** Where an item's box ends. A shot lasts until the next cut. */
export function visibleEnd(item: Item, next: Item | undefined, duration: number): number {
  return item.lane.type === 'camera' ? (next?.at ?? Math.max(duration, item.at + 1)) : item.end;
}

export function paintLane(painting: Painting, row: Row): void {
  const { pen, view, cut, width } = painting;
  const { items, track } = row.lane;
  if (isKeyed(row.lane)) {
    paintKeys(painting, row);
    return;
  }
  let lastX = -Infinity;
  items.forEach((item, index) => {
    const next = items[index + 1];
    const [left, right] = [view.x(item.at), view.x(visibleEnd(item, next, cut.timeline.duration))];
    if (right < -200 || left > width || (right - lastX < 1 && !painting.selection.has(item.id))) return;
    lastX = right;
    pen.globalAlpha = track?.mute ? 0.4 : 1;
    if (item.isRange || row.lane.type === 'camera') paintBox(painting, row, item, left, right);
    else paintFlag(painting, row, item, (next ? view.x(next.at) : width) - left);
  });
  pen.globalAlpha = 1;
}

function paintKeys(painting: Painting, { lane, top, height }: Row): void {
  const { pen, view, width, selection } = painting;
  const track = lane.type === 'property' ? (lane.compiled as PropertyTrack | undefined) : undefined;
  if (track && track.width > 0 && track.times.length > 1) paintCurves(painting, track, top + 4, height - 9);
  const y = top + height / 2 - 0.5;
  for (const isSelected of [false, true]) {
    let lastX = -Infinity;
    pen.beginPath();
    for (const { id, at } of lane.items) {
      const x = view.x(at);
      if (x > width + 6) break;
      if (x < -6 || x - lastX < KEY_STEP || selection.has(id) !== isSelected) continue;
      diamond(pen, (lastX = x), y, isSelected ? 6 : 5);
    }
    pen.fillStyle = isSelected ? INK.selected : colourOf(lane.type);
    pen.fill();
  }
  if (track?.width !== 0) return;
  pen.fillStyle = INK.faint;
  lane.items.forEach((item, index) => {
    const x = view.x(item.at) + 9;
    const room = Math.min(width, view.x(lane.items[index + 1]?.at ?? Infinity)) - x - 8;
    if (x > -200 && room > 14) write(pen, labelOf(item, painting.cut), x, y + 1, room);
  });
}

function paintCurves({ pen, view, width }: Painting, track: PropertyTrack, top: number, height: number): void {
  const [left, right] = [Math.max(0, view.x(track.times[0]!)), Math.min(width, view.x(track.times.at(-1)!))];
  const count = Math.ceil((right - left) / CURVE_STEP);
  if (count < 1) return;
  const sampler = new Sampler(track);
  const samples = new Float64Array((count + 1) * track.width);
  const xOf = (index: number): number => left + ((right - left) * index) / count;
  for (let index = 0; index <= count; index++)
    samples.set(sampler.sample(view.timeAt(xOf(index))), index * track.width);
  pen.lineWidth = 1;
  pen.globalAlpha = 0.55;
  for (let axis = 0; axis < Math.min(4, track.width); axis++) {
    let [least, most] = [Infinity, -Infinity];
    for (let key = axis; key < track.numbers.length; key += track.width) {
      least = Math.min(least, track.numbers[key]!);
      most = Math.max(most, track.numbers[key]!);
    }
    if (most === least) continue;
    if (track.valueType === 'quaternion') [least, most] = [-1, 1];
    pen.beginPath();
    for (let index = 0; index <= count; index++) {
      const share = (samples[index * track.width + axis]! - least) / (most - least);
      pen.lineTo(xOf(index), top + height * (1 - Math.max(-0.2, Math.min(1.2, share))));
    }
    pen.strokeStyle = track.width === 1 ? colourOf('property') : AXIS_COLOURS[axis]!;
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

function paintFlag(
  { pen, view, cut, selection }: Painting,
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
  pen.lineTo(x + 8, top + 9);
  pen.lineTo(x, top + 14);
  pen.fill();
  pen.fillStyle = isSelected ? INK.selected : INK.text;
  if (room > 28) write(pen, labelOf(item, cut), x + 11, top + height / 2, room - 14);
}

function paintBox(painting: Painting, row: Row, item: Item, from: number, to: number): void {
  const { pen, cut, view, width, selection, recordings } = painting;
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

  const [fadeIn = 0, fadeOut = 0] = [item.value.fadeIn ?? item.value.blend, item.value.fadeOut].map((fade) =>
    cut.times.read(fade),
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
  if (right - left < 24) return;
  const x = Math.max(0, left) + 5;
  pen.fillStyle = isSelected ? INK.selected : INK.text;
  write(
    pen,
    `${isMissing ? 'Missing: ' : ''}${labelOf(item, cut)}`,
    x,
    top + (height > 30 ? 9 : height / 2 + 0.5),
    right - x - 4,
  );
}

/** A column for each pixel, and a tick for each attack where there is room. */
function paintSound(
  { pen, view, width, recordings }: Painting,
  lane: Lane,
  sound: Sounding,
  top: number,
  height: number,
): void {
  const { peaks, seconds = 0, attacks } = recordings.get(sound.address);
  if (!peaks) return;
  const left = Math.max(0, Math.ceil(view.x(lane.fromClock(sound.at))));
  const right = Math.min(width, Math.floor(view.x(lane.fromClock(sound.end))));
  const loopEnd = Math.min(seconds, sound.loop?.to ?? Infinity);
  const fileTime = (x: number): number => sound.offset + (lane.toClock(view.timeAt(x)) - sound.at) / sound.lengthFactor;
  const heights: number[] = [];
  for (let x = left, from = fileTime(x); x < right; x++) {
    const to = fileTime(x + 1);
    const start =
      sound.loop && from >= loopEnd ? sound.loop.from + ((from - loopEnd) % (loopEnd - sound.loop.from)) : from;
    heights.push(Math.max(0.5, (peaks.between(start, start + to - from) * height) / 2));
    from = to;
  }
  const middle = top + height / 2;
  pen.beginPath();
  for (let index = 0; index < heights.length; index++) pen.lineTo(left + index, middle - heights[index]!);
  for (let index = heights.length - 1; index >= 0; index--) pen.lineTo(left + index, middle + heights[index]!);
  pen.fill();

  if (!view.showsAttacks || right <= left) return;
  const [first, last] = [fileTime(left), fileTime(right)];
  const { fillStyle } = pen;
  pen.fillStyle = INK.text;
  for (const attack of [...attacks, ...sound.attacks].filter((time) => time >= first && time < last))
    pen.fillRect(
      view.x(lane.fromClock(sound.at + (attack - sound.offset) * sound.lengthFactor)),
      top + height - 3,
      1,
      4,
    );
  pen.fillStyle = fillStyle;
}
