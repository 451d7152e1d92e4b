import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LiveTimeMap } from '../../lib/core/time/live-time-map.ts';
import { timelineOf } from '../support/play.js';

const mapOf = (...dilation) => timelineOf({ fps: 60, duration: 20, dilation });

test('frames 1071 to 1078 at 0.1x add exactly 1.2 s, and the span returns by itself', () => {
  const map = mapOf({ from: '1071f', to: '1079f', speed: 0.1 });
  expect(map.runningTime(20)).toBeCloseTo(21.2, 12);
  expect([1070.99, 1071, 1078.99, 1079].map((frame) => map.dilationAt(frame / 60))).toEqual([1, 10, 10, 1]);
});

test('a key holds until the next, and exactly on a key the new value counts', () => {
  const map = mapOf({ at: 3, speed: 4 }, { at: 1, dilation: 2 });
  expect([0, 1, 2.9, 3, 99].map(map.dilationAt)).toEqual([1, 2, 2, 0.25, 0.25]);
  expect([1, 3, 7].map(map.runningTime)).toEqual([1, 5, 6]);
  expect([1, 5, 6].map(map.storyTime)).toEqual([1, 3, 7]);
});

test('a ramp is linear in the logarithm: 1x to 0.1x over a story second lasts 3.91 s', () => {
  const map = mapOf({ at: 0, dilation: 1, ease: 'linear' }, { at: 1, dilation: 10 });
  expect(map.runningTime(1)).toBeCloseTo(9 / Math.log(10), 12);
  expect(map.dilationAt(0.5)).toBeCloseTo(Math.sqrt(10), 12);
});

test('an eased ramp stays within 1 % of its curve, and an overshoot stays in range', () => {
  const map = mapOf({ at: 0, dilation: 0.25, ease: 'sine-in-out' }, { at: 1, dilation: 16 });
  for (let t = 0; t < 1; t += 0.003) {
    expect(map.dilationAt(t) / (0.25 * 64 ** ((1 - Math.cos(Math.PI * t)) / 2))).toBeCloseTo(1, 2);
  }
  const back = mapOf({ at: 0, dilation: 1, ease: 'back-out' }, { at: 1, dilation: 16 });
  expect(back.dilationAt(0.6)).toBeCloseTo(16, 9);
});

test('a span ramps inside its ends, from the curve of the keys and back to it', () => {
  const map = mapOf({ at: 0, dilation: 2 }, { at: 2.5, dilation: 4 }, { from: 1, to: 3, dilation: 16, ramp: [0.3, 1] });
  [
    [1, 2],
    [1.1, 4],
    [1.3, 16],
    [2, 16],
    [2.5, 8],
    [3, 4],
  ].forEach(([at, value]) => expect(map.dilationAt(at)).toBeCloseTo(value, 9));
});

test('a nearly flat ramp inverts without cancelling', () => {
  const map = mapOf({ at: 0, dilation: 2, ease: 'linear' }, { at: 20, dilation: 2 + 1e-13 });
  expect(map.runningTime(7)).toBeCloseTo(14, 11);
  expect(map.storyTime(14)).toBeCloseTo(7, 11);
});

test('spans may touch, and may not overlap', () => {
  const map = mapOf({ from: 2, to: 3, dilation: 8 }, { from: 1, to: '120f', dilation: 4 });
  expect([1.99, 2, 3].map(map.dilationAt)).toEqual([4, 8, 1]);
  expect(map.runningTime(3)).toBe(13);
  expect(() => mapOf({ from: 1, to: 2.5, dilation: 4 }, { from: 2, to: 3, dilation: 8 })).toThrow(
    /dilation\[1\].*overlaps the span .*other span is dilation\[0\]/,
  );
});

test('any curve integrates to its running time, and inverts', () => {
  const dilation = fc.integer({ min: 25, max: 1600 }).map((n) => n / 100);
  const key = fc.record({
    at: fc.integer({ min: 0, max: 40 }).map((n) => n / 4),
    dilation,
    ease: fc.constantFrom('step', 'linear', 'ease'),
  });
  const span = (start) =>
    fc.record({ from: fc.constant(start), to: fc.constant(start + 2), dilation, ramp: fc.constantFrom(0, 0.3, 1) });
  fc.assert(
    fc.property(fc.array(key, { maxLength: 6 }), span(1), span(3), (keys, ...spans) => {
      const map = mapOf(...keys, ...spans);
      let running = 0;
      for (let ms = 0; ms < 10_000; ms++) running += map.dilationAt((ms + 0.5) / 1000) / 1000;
      expect(map.runningTime(10) / running).toBeCloseTo(1, 4);
      for (let t = 0; t < 11; t += 0.25) expect(map.storyTime(map.runningTime(t))).toBeCloseTo(t, 10);
    }),
    { seed: 2, numRuns: 60 },
  );
});

test('live dilation ramps in real time, and can turn in the middle of a ramp', () => {
  const live = new LiveTimeMap();
  live.set(1, 16, 2);
  live.set(2, 1, 1);
  expect([1, 2, 2.5, 3].map((time) => live.dilationAt(time))).toEqual([1, 4, 2, 1]);
  expect(live.elapsedAt(4)).toBeCloseTo(2 + (2 * 0.75) / Math.log(4), 12);
});
