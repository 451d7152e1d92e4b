import { describe, expect, test } from 'vitest';
import { largest } from '../../support/play.js';
import { differenceDb, frequency, mono, render, tone } from '../../support/render.js';
import { dilate, perform } from '../../support/renderer.js';
import { IMPACT_TIMES, impacts, random, RATE } from '../../support/signals.js';
import { attacks, tonal } from '../../support/stretch-measures.js';

const track = (mode, ...clips) => ({
  type: 'audio',
  mode,
  clips: clips.map((clip) => ({ src: 'file', at: 0, ...clip })),
});
/** Every sample is its own number, from 1. */
const counter = (frames) => mono(Array.from({ length: frames }, (_, frame) => frame + 1));
const startsIn = (samples) => [...samples.keys()].filter((frame) => samples[frame] === 1);

describe('varispeed', () => {
  test.each([0.25, 0.5, 2, 16])('at dilation %s the pitch follows the speed, cleanly', async (dilation) => {
    const [samples] = await render(
      { dilation: [{ at: 0, dilation }], tracks: [track('varispeed', {})] },
      { file: tone(3000, Math.max(1, 2 / dilation)) },
    );
    const { cents, impurityDb } = tonal(samples, RATE, [3000 / dilation]);
    expect(cents).toBeLessThan(0.05);
    expect(impurityDb).toBeLessThan(-85);
    expect(largest(samples.subarray(9000, -9000))).toBeCloseTo(0.5, 2);
  });

  test('what would go past the Nyquist frequency is taken out, not folded back', async () => {
    const [samples] = await render(
      { dilation: [{ at: 0, speed: 4 }], tracks: [track('varispeed', {})] },
      { file: tone(9000, 1) },
    );
    expect(largest(samples.subarray(500, -500))).toBeLessThan(1e-5);
  });

  test('it settles on the source again when slow motion ends half-way between two samples', async () => {
    const file = tone(9000, 2, 44100);
    const spans = { dilation: [{ from: 0.5, to: 0.75, speed: 0.4 }], tracks: [track('varispeed', {})] };
    const [samples] = await render(spans, { file }, { sampleRate: 44100 });
    expect(differenceDb(samples.subarray(60000 + 16537), file.channels[0].subarray(60000, -10))).toBe(-Infinity);
  });

  test('on a ramp, every sample is the source at its mapped time', async () => {
    const dilation = [
      { at: 0, dilation: 1, ease: 'linear' },
      { at: 1, dilation: 4 },
    ];
    const [samples] = await render({ dilation, tracks: [track('varispeed', {})] }, { file: tone(440, 1) });
    const ideal = samples.map(
      (_, frame) => 0.5 * Math.sin((2 * Math.PI * 440 * Math.log1p((Math.log(4) * frame) / RATE)) / Math.log(4)),
    );
    expect(differenceDb(samples.subarray(500), ideal.subarray(500, -500))).toBeLessThan(-70);
  });
});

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

describe('live dilation', () => {
  test.each([1, 2, 3, 4, 5, 6])('leaves impacts as sharp and as punctual as a constant one does (seed %i)', (seed) => {
    const next = random(seed * 7919);
    const script = [];
    for (let time = 0; time < 16; time += 0.11 + 0.1 * next())
      script.push([time, dilate(2 ** (1 + 3 * next()), Math.max(0, 0.2 * next()))]);
    const source = impacts();
    const { stems, passes } = perform({ duration: 4, tracks: [track('stretch', {})] }, mono(source), 16, script);
    const { worstErrorMs, riseMs, preEchoDb, doubled, missing } = attacks(
      stems[0],
      RATE,
      IMPACT_TIMES.map(passes),
      source,
      IMPACT_TIMES,
    );
    expect({ doubled, missing }).toEqual({ doubled: 0, missing: 0 });
    expect(worstErrorMs).toBeLessThan(0.5);
    expect(riseMs).toBeLessThan(1);
    expect(preEchoDb).toBeLessThan(-55);
  });

  test('is taken within 60 ms of the command, and is in the sound from that instant', () => {
    const { stems, delays } = perform(
      { duration: 4, tracks: [track('stretch', {}), track('varispeed', {})] },
      tone(2000, 2),
      1,
      [[0.4, dilate(2)]],
    );
    const taken = 0.4 + delays.at(-1);
    expect(delays.at(-1)).toBeLessThan(0.06);
    expect([frequency(stems[1], RATE, taken - 0.005, taken), frequency(stems[1], RATE, taken, taken + 0.005)]).toEqual([
      expect.closeTo(2000, 0),
      expect.closeTo(1000, 0),
    ]);
  });

  test.each([0.25, 16])('times an authored %s is played as it is, far outside the range of either', (dilation) => {
    const fields = { duration: 30, dilation: [{ at: 0, dilation }], tracks: [track('stretch', { loop: true })] };
    const { stems, passes } = perform(fields, tone(440, 1), 1.5, [
      [0, dilate(dilation)],
      [0, { kind: 'seek', runningTime: 0.5 * dilation }],
    ]);
    expect(passes(0.5 + 1 / dilation ** 2)).toBeCloseTo(1, 6);
    expect(frequency(stems[0], RATE, 0.2, 1.4)).toBeCloseTo(440, 0);
  });
});
