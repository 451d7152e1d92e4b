import { expect, test } from 'vitest';
import { SoundtrackBuilder } from '../../../../lib/tools/qa/capture/soundtrack-builder.ts';
import { RecordingClock } from '../../../../lib/tools/qa/capture/recording-clock.ts';

const RATE = 1000;
const LATENCY = 0.05;

/**
 * Records 3 s of frames, 20 ms apart, of a device whose samples are their own context time. `playedAt` gives the context
 * time at the ear, and `tells` whether the device says so. Gives for each frame that time and the sample at its stamp.
 */
function record(playedAt, { tells = () => true, draws = () => true } = {}) {
  const samples = [];
  const soundtrack = new SoundtrackBuilder(RATE, ([left]) => samples.push(...left));
  const clock = new RecordingClock((splice) => soundtrack.splice(splice));
  const frames = [];
  let rendered = 10 * RATE;
  for (let step = 0; step <= 150; step++) {
    const pageTime = step / 50;
    const heard = playedAt(pageTime);
    for (; rendered < (heard + (tells(pageTime) ? LATENCY : 0)) * RATE; rendered += 10) {
      const block = Float32Array.from({ length: 10 }, (_, i) => (rendered + i) / RATE);
      soundtrack.add({ frame: rendered, channels: [block, block] });
    }
    if (!draws(pageTime)) continue;
    const stamp = clock.at(100 + pageTime, tells(pageTime) ? heard : undefined, rendered / RATE);
    frames.push({ pageTime, heard, stamp });
    soundtrack.writeUpTo(clock.settled);
  }
  soundtrack.writeUpTo(Infinity, 3.02);
  soundtrack.fill(3.02);
  return { samples, frames: frames.map((frame) => ({ ...frame, sample: samples[Math.round(frame.stamp * RATE)] })) };
}

const outOfStep = (frames) => frames.filter(({ sample, heard }) => !(Math.abs(sample - heard) < 0.0016));
const withGap = (pageTime) => 10 + Math.min(pageTime, Math.max(1, pageTime - 0.5));

test("a frame's stamp is where the sound that is heard with it lies, on a device whose clock runs fast", () => {
  const { frames, samples } = record((pageTime) => 10 + 1.005 * pageTime);
  expect([outOfStep(frames), samples.length]).toEqual([[], 3020]);
  expect(frames.at(-1).stamp).toBeCloseTo(3.015, 6);
});

test('the sound goes on through a stall of the page', () => {
  const { samples, frames } = record((pageTime) => 10 + pageTime, { draws: (time) => time < 1 || time > 2 });
  expect(outOfStep(frames)).toEqual([]);
  expect(samples[1500]).toBeCloseTo(11.5, 3);
});

test.each([
  ['freezes', () => true],
  ['is suspended', (time) => time <= 1 || time > 1.5],
])('while a device %s, the frames go on over silence, and are in step with it afterwards', (_, tells) => {
  const { frames, samples } = record(withGap, { tells });
  expect(frames.filter(({ stamp, pageTime }) => Math.abs(stamp - pageTime) > 1e-6)).toEqual([]);
  expect(outOfStep(frames.filter(({ pageTime }) => pageTime < 1 || pageTime > 1.56))).toEqual([]);
  expect(samples.filter((sample) => sample === 0).length).toBe(500);
  expect(samples.slice(1060, 1490).every((sample) => sample === 0)).toBe(true);
});

test('a device that never plays gives silence as long as the frames', () => {
  const { frames, samples } = record(() => 10, { tells: () => false });
  expect([frames.at(-1).stamp, samples]).toEqual([expect.closeTo(3, 6), Array(3020).fill(0)]);
});
