import { describe, expect, test } from 'vitest';
import { largest } from '../../support/play.js';
import { mono, tone } from '../../support/render.js';
import { dilate, perform } from '../../support/renderer.js';
import { RATE } from '../../support/signals.js';

const track = (mode, ...clips) => ({
  type: 'audio',
  mode,
  clips: clips.map((clip) => ({ src: 'file', at: 0, ...clip })),
});
/** Every sample is its own number, from 1. */
const counter = (frames) => mono(Array.from({ length: frames }, (_, frame) => frame + 1));
const startsIn = (samples) => [...samples.keys()].filter((frame) => samples[frame] === 1);

describe('trigger', () => {
  const fields = { duration: 9, dilation: [{ from: 0.1, to: 0.2, dilation: 3 }] };

  test('a clip starts on the frame at which the story passes it, under live dilation too, and plays untouched', () => {
    const file = counter(2000);
    const { stems, passes } = perform({ ...fields, tracks: [track('trigger', { at: 0.15 }, { at: 0.3 })] }, file, 3, [
      [0.3, dilate(8, 0.2)],
    ]);
    expect(startsIn(stems[0])).toEqual([0.25 * RATE, Math.round(passes(0.3) * RATE)]);
    for (const start of startsIn(stems[0])) expect(stems[0].subarray(start, start + 2000)).toEqual(file.channels[0]);
  });

  test('after a seek it is as far in as unbroken play would be', () => {
    const { stems } = perform({ ...fields, tracks: [track('trigger', { at: 0.15 })] }, counter(RATE), 0.1, [
      [0, { kind: 'seek', runningTime: 0.5 }],
    ]);
    expect(stems[0][1000]).toBe(0.25 * RATE + 1001);
  });

  test('after a pause under live dilation it goes on from where it was', () => {
    const script = [
      [0, dilate(4)],
      [0.4, { kind: 'pause' }],
      [0.8, { kind: 'play' }],
    ];
    const { stems } = perform({ ...fields, tracks: [track('trigger', { at: 0.05 })] }, counter(RATE), 1, script);
    expect([stems[0][0.3 * RATE], stems[0][0.6 * RATE], stems[0][0.9 * RATE]]).toEqual([
      0.1 * RATE + 1,
      0,
      0.3 * RATE + 1,
    ]);
  });

  test('a clip that is due in a block which the device skips still plays, on time', () => {
    const { stems } = perform(
      { duration: 1, tracks: [track('trigger', { at: 0.202 })] },
      counter(4800),
      0.4,
      [],
      [9600, 9728],
    );
    expect(stems[0][12000]).toBe(12000 - 0.202 * RATE + 1);
  });

  test('a pause on the very frame of a clip neither loses nor doubles it, in fast motion too', () => {
    for (let frame = 20474; frame < 20486; frame++) {
      const fast = { duration: 9, dilation: [{ at: 0, speed: 4 }], tracks: [track('trigger', { at: frame / RATE })] };
      const { stems } = perform(fast, mono(Array(2000).fill(1)), 0.3, [
        [5120 / RATE, { kind: 'pause' }],
        [0.2, { kind: 'play' }],
      ]);
      expect(stems[0].reduce((a, b) => a + b)).toBeCloseTo(2000, 1);
    }
  });

  test('a clip that a loop starts again hands over with no click', () => {
    const script = [[0, { kind: 'loop', loop: { from: 0, to: 0.4003 } }]];
    const [samples] = perform({ duration: 9, tracks: [track('trigger', { at: 0.1 })] }, tone(440, 1), 1, script).stems;
    expect(largest(samples.slice(1).map((sample, i) => sample - samples[i]))).toBeLessThan(0.06);
  });

  test('it starts once in each pass of a loop', () => {
    const script = [[0, { kind: 'loop', loop: { from: 0.01, to: 0.05 } }]];
    const { stems } = perform(
      { ...fields, tracks: [track('trigger', { at: 0.01 }, { at: 0.05 })] },
      counter(100),
      0.14,
      script,
    );
    expect(startsIn(stems[0])).toEqual([480, 2400, 4320, 6240]);
  });
});

test('a real-time stem ignores the dilation, authored and live, even for when its clips start', () => {
  const file = counter(RATE / 2);
  const { stems } = perform(
    { duration: 9, dilation: [{ at: 0, dilation: 4 }], tracks: [track('realtime', { at: 0.25 })] },
    file,
    1,
    [[0.1, dilate(3, 0.3)]],
  );
  expect(stems[0].subarray(RATE / 4, (3 * RATE) / 4)).toEqual(file.channels[0]);
});
