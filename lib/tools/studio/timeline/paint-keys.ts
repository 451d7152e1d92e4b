import { lastAtOrBelow, type PropertyTrack } from '../../../core/index.js';
import { TrackSampler } from '../../../runtime/index.js';
import { COLOURS, diamond, fillText, type Painting } from './paint-primitives.js';
import { labelOf } from './labels.js';
import { styleOf } from './lane-styles.js';
import { clamp, type Row } from './layout.js';

const AXIS_COLOURS = ['#ff7b72', '#7ee787', '#79c0ff', '#d2a8ff'];
/** The pixels between two samples of an eased curve. */
const CURVE_STEP = 4;
/** A key is not drawn within this many pixels of the previous key. */
const KEY_STEP = 5;
const KEY_SIZE = 12;
/** The curves are hidden if the keys are fewer pixels apart than this on average. */
const LEAST_FOR_CURVES = 24;

const sprites = new Map<string, OffscreenCanvas>();

export function paintKeys(painting: Painting, { lane, top, height }: Row): void {
  const { ctx, view, width, selection } = painting;
  const track = lane.type === 'property' ? (lane.compiled as PropertyTrack | undefined) : undefined;
  if (track && track.width > 0) paintCurves(painting, track, top + 4, height - 9);
  const y = top + height / 2 - 1;
  const [origin, scale] = [view.x(0), view.scale.value];
  for (const isSelected of selection.size > 0 ? [false, true] : [false]) {
    const sprite = spriteOf(isSelected ? COLOURS.selected : styleOf(lane.type).colour);
    let lastX = -Infinity;
    for (const { id, at } of lane.items) {
      const x = Math.round(origin + at * scale);
      if (x > width + KEY_SIZE) break;
      if (x < -KEY_SIZE || x - lastX < KEY_STEP || selection.has(id) !== isSelected) continue;
      ctx.drawImage(sprite, (lastX = x) - KEY_SIZE / 2, y - KEY_SIZE / 2, KEY_SIZE, KEY_SIZE);
    }
  }
  if (track?.width !== 0) return;
  lane.items.forEach((item, index) => {
    const x = view.x(item.at) + 9;
    const room = Math.min(width, view.x(lane.items[index + 1]?.at ?? Infinity)) - x - 8;
    if (x > -200 && room > 14) fillText(ctx, COLOURS.faint, labelOf(item, painting.state), x, y + 1, room);
  });
}

/** A cached image of a key in one colour. Copying an image is several times as fast as filling the key's outline. */
function spriteOf(colour: string): OffscreenCanvas {
  const size = Math.round(KEY_SIZE * devicePixelRatio);
  if (sprites.get(colour)?.width !== size) {
    const sprite = new OffscreenCanvas(size, size);
    const ctx = sprite.getContext('2d')!;
    ctx.fillStyle = colour;
    diamond(ctx, size / 2, size / 2, 0.45 * size);
    ctx.fill();
    sprites.set(colour, sprite);
  }
  return sprites.get(colour)!;
}

function paintCurves({ ctx, view, width }: Painting, track: PropertyTrack, top: number, height: number): void {
  const { times, numbers, eases, valueType } = track;
  const [from, to] = [Math.max(times[0]!, view.timeAt(0)), Math.min(times.at(-1)!, view.timeAt(width))];
  const [first, last] = [lastAtOrBelow(times, from), lastAtOrBelow(times, to)];
  const scale = view.scale.value;
  if (!(to > from) || (to - from) * scale < (last - first) * LEAST_FOR_CURVES) return;
  const sampleTimes: number[] = [];
  for (let key = first; key <= last; key++) {
    const end = Math.min(to, times[key + 1] ?? to);
    const step = (eases[key] ?? 'linear') === 'linear' && valueType !== 'quaternion' ? Infinity : CURVE_STEP / scale;
    for (let time = Math.max(from, times[key]!); time < end; time += step) sampleTimes.push(time);
    // The value may jump at the next key, so it is sampled just before.
    sampleTimes.push(end - 0.01 / scale);
  }
  const sampler = new TrackSampler(track);
  const samples = new Float64Array(sampleTimes.length * track.width);
  sampleTimes.forEach((time, index) => samples.set(sampler.sample(time), index * track.width));

  const origin = view.x(0);
  ctx.lineWidth = 1;
  ctx.globalAlpha = 0.55;
  for (let axis = 0; axis < Math.min(AXIS_COLOURS.length, track.width); axis++) {
    let [least, most] = [Infinity, -Infinity];
    for (let key = axis; key < numbers.length; key += track.width) {
      least = Math.min(least, numbers[key]!);
      most = Math.max(most, numbers[key]!);
    }
    if (most === least) continue;
    if (valueType === 'quaternion') [least, most] = [-1, 1];
    ctx.beginPath();
    sampleTimes.forEach((time, index) => {
      const share = (samples[index * track.width + axis]! - least) / (most - least);
      ctx.lineTo(origin + time * scale, top + height * (1 - clamp(share, -0.2, 1.2)));
    });
    ctx.strokeStyle = track.width === 1 ? styleOf('property').colour : AXIS_COLOURS[axis]!;
    ctx.stroke();
  }
  ctx.globalAlpha = 1;
}
