import { expect, test } from 'vitest';
import { BEEPS, CONDITIONS, scoreOf, soundtrackOf } from './conditions.js';
import { compare, findBeeps, findFlashes, findGlitch } from './measure.js';

const RATE = 8000;
const START = 1.8e9;
const score = scoreOf(CONDITIONS.stalls);

/** The soundtrack in fragments of 10 ms, with the time of each shifted by `slip(time)`. */
function soundOf(slip = () => 0) {
  const samples = soundtrackOf(score, RATE);
  return Array.from({ length: samples.length / 80 }, (_, i) => ({
    time: START + i / 100 + slip(i / 100),
    rate: RATE,
    samples: samples.subarray(80 * i, 80 * (i + 1)),
  }));
}

/** A screen grabbed every 4 ms, whose lamps come on at these times. */
const grabsOf = (times) =>
  Array.from({ length: 250 * (score.duration + 2) }, (_, i) => ({
    time: START - 1 + i / 250,
    pixels: times.map((time) => (i / 250 - 1 >= time ? 255 : 30)),
  }));

const measure = (times) => compare(findFlashes(grabsOf(times), BEEPS), findBeeps(soundOf()));

test.each([-710, -12, 30])('a picture that is off by %i ms is measured so, even past the next beep', (ms) => {
  const { pairs, medianMs, worstMs } = measure(score.beeps.map((time) => time + ms / 1000));
  expect(pairs).toBe(BEEPS);
  expect(Math.abs(medianMs - ms)).toBeLessThan(1);
  expect(Math.abs(worstMs - ms)).toBeLessThan(2.2);
});

test('a lamp that never comes on, or was never off, makes no pair and shifts no other', () => {
  const { pairs, worstMs } = measure(score.beeps.with(3, Infinity).with(8, -Infinity));
  expect(pairs).toBe(BEEPS - 2);
  expect(Math.abs(worstMs)).toBeLessThan(2.2);
});

test('a dropout or a lost beep spoils a take, and a constant delay does not', () => {
  const glitchIn = (sound) => findGlitch(findBeeps(sound), score.beeps);
  expect(glitchIn(soundOf(() => 0.3))).toBeUndefined();
  expect(glitchIn(soundOf((time) => (time > 3 ? 0.012 : 0)))).toBe('a gap is off by 12 ms');
  expect(glitchIn(soundOf().slice(60))).toBe('19 beeps of 20');
});
