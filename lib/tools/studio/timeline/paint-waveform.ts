import type { Lane, SoundRegion } from '../document/lane.js';
import { COLOURS, fillRect, type Painting } from './paint-primitives.js';

/** Paints a waveform in the current fill colour, and a tick for each attack if the view is zoomed in enough. */
export function paintWaveform(
  { ctx, view, width, recordings }: Painting,
  lane: Lane,
  sound: SoundRegion,
  top: number,
  height: number,
): void {
  const { peaks, seconds = 0, attacks } = recordings.get(sound.address);
  if (!peaks) return;
  const left = Math.max(0, Math.ceil(view.x(lane.fromLaneTime(sound.at))));
  const right = Math.min(width, Math.floor(view.x(lane.fromLaneTime(sound.end))));
  const loopEnd = Math.min(seconds, sound.loop?.to ?? Infinity);
  const fileTime = (x: number): number =>
    sound.offset + (lane.toLaneTime(view.timeAt(x)) - sound.at) / sound.lengthFactor;
  const heights: number[] = [];
  for (let x = left, from = fileTime(x); x < right; x++) {
    const to = fileTime(x + 1);
    const start =
      sound.loop && from >= loopEnd ? sound.loop.from + ((from - loopEnd) % (loopEnd - sound.loop.from)) : from;
    heights.push(Math.max(0.5, (peaks.between(start, start + to - from) * height) / 2));
    from = to;
  }
  const middle = top + height / 2;
  ctx.beginPath();
  for (let index = 0; index < heights.length; index++) ctx.lineTo(left + index, middle - heights[index]!);
  for (let index = heights.length - 1; index >= 0; index--) ctx.lineTo(left + index, middle + heights[index]!);
  ctx.fill();

  if (!view.showsAttacks || right <= left) return;
  const [first, last] = [fileTime(left), fileTime(right)];
  for (const attack of [...attacks, ...sound.attacks].filter((time) => time >= first && time < last)) {
    const x = view.x(lane.fromLaneTime(sound.at + (attack - sound.offset) * sound.lengthFactor));
    fillRect(ctx, COLOURS.text, x, top + height - 3, 1, 4);
  }
}
