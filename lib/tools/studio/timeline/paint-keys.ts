import { lastAtOrBelow, type PropertyTrack } from '../../../core/index.js';
import { TrackSampler } from '../../../runtime/index.js';
import { colourOf, diamond, INK, type Painting, write } from './drawing.js';
import type { Row } from '../sheet/rows.js';
import { labelOf } from './labels.js';

const AXIS_COLOURS = ['#ff7b72', '#7ee787', '#79c0ff', '#d2a8ff'];
/** All in pixels. Between the samples of a curve that bends; between keys that are both drawn; and around a key. */
const CURVE_STEP = 4;
const KEY_STEP = 5;
const KEY_SIZE = 12;
/** Keys that are closer than this on average hide their curve. */
const LEAST_FOR_CURVES = 24;

const stamps = /* @__PURE__ */ new Map<string, OffscreenCanvas>();

export function paintKeys(painting: Painting, { lane, top, height }: Row): void {
  const { pen, view, width, selection } = painting;
  const track = lane.type === 'property' ? (lane.compiled as PropertyTrack | undefined) : undefined;
  if (track && track.width > 0) paintCurves(painting, track, top + 4, height - 9);
  const y = top + height / 2 - 1;
  const [origin, scale] = [view.x(0), view.scale.value];
  for (const isSelected of selection.size > 0 ? [false, true] : [false]) {
    const stamp = stampOf(isSelected ? INK.selected : colourOf(lane.type));
    let lastX = -Infinity;
    for (const { id, at } of lane.items) {
      const x = Math.round(origin + at * scale);
      if (x > width + KEY_SIZE) break;
      if (x < -KEY_SIZE || x - lastX < KEY_STEP || selection.has(id) !== isSelected) continue;
      pen.drawImage(stamp, (lastX = x) - KEY_SIZE / 2, y - KEY_SIZE / 2, KEY_SIZE, KEY_SIZE);
    }
  }
  if (track?.width !== 0) return;
  pen.fillStyle = INK.faint;
  lane.items.forEach((item, index) => {
    const x = view.x(item.at) + 9;
    const room = Math.min(width, view.x(lane.items[index + 1]?.at ?? Infinity)) - x - 8;
    if (x > -200 && room > 14) write(pen, labelOf(item, painting.edition), x, y + 1, room);
  });
}

/** To copy a picture of a key is several times as fast as to fill its outline. */
function stampOf(colour: string): OffscreenCanvas {
  const size = Math.round(KEY_SIZE * devicePixelRatio);
  if (stamps.get(colour)?.width !== size) {
    const stamp = new OffscreenCanvas(size, size);
    const pen = stamp.getContext('2d')!;
    pen.fillStyle = colour;
    diamond(pen, size / 2, size / 2, 0.45 * size);
    pen.fill();
    stamps.set(colour, stamp);
  }
  return stamps.get(colour)!;
}

function paintCurves({ pen, view, width }: Painting, track: PropertyTrack, top: number, height: number): void {
  const { times, numbers, eases, valueType } = track;
  const [from, to] = [Math.max(times[0]!, view.timeAt(0)), Math.min(times.at(-1)!, view.timeAt(width))];
  const [first, last] = [lastAtOrBelow(times, from), lastAtOrBelow(times, to)];
  const scale = view.scale.value;
  if (!(to > from) || (to - from) * scale < (last - first) * LEAST_FOR_CURVES) return;
  const moments: number[] = [];
  for (let key = first; key <= last; key++) {
    const end = Math.min(to, times[key + 1] ?? to);
    const step = !eases[key] && valueType !== 'quaternion' ? Infinity : CURVE_STEP / scale;
    for (let time = Math.max(from, times[key]!); time < end; time += step) moments.push(time);
    // Just before the next key, which may be a jump.
    moments.push(end - 0.01 / scale);
  }
  const sampler = new TrackSampler(track);
  const samples = new Float64Array(moments.length * track.width);
  moments.forEach((time, index) => samples.set(sampler.sample(time), index * track.width));

  const origin = view.x(0);
  pen.lineWidth = 1;
  pen.globalAlpha = 0.55;
  for (let axis = 0; axis < Math.min(AXIS_COLOURS.length, track.width); axis++) {
    let [least, most] = [Infinity, -Infinity];
    for (let key = axis; key < numbers.length; key += track.width) {
      least = Math.min(least, numbers[key]!);
      most = Math.max(most, numbers[key]!);
    }
    if (most === least) continue;
    if (valueType === 'quaternion') [least, most] = [-1, 1];
    pen.beginPath();
    moments.forEach((time, index) => {
      const share = (samples[index * track.width + axis]! - least) / (most - least);
      pen.lineTo(origin + time * scale, top + height * (1 - Math.max(-0.2, Math.min(1.2, share))));
    });
    pen.strokeStyle = track.width === 1 ? colourOf('property') : AXIS_COLOURS[axis]!;
    pen.stroke();
  }
  pen.globalAlpha = 1;
}
