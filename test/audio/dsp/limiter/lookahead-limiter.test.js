import { expect, test } from 'vitest';
import { largest } from '../../../support/play.js';
import { differenceDb, mono, render, tone } from '../../../support/render.js';
import { random } from '../../../support/signals.js';
import { tonal } from '../../../support/stretch-measures.js';

const limit = async (file, limiter) =>
  (await render({ tracks: [{ type: 'audio', clips: [{ src: 'file', at: 0 }] }] }, { file }, { limiter }))[0];

test('no sample passes the ceiling, however sudden', async () => {
  const noise = random(9);
  const file = mono(Array.from({ length: 48000 }, (_, i) => noise() * (i % 7000 < 3 ? 30 : i > 30000 ? 3 : 0.1)));
  expect(largest(await limit(file, false))).toBeGreaterThan(10);
  expect(20 * Math.log10(largest(await limit(file, true)))).toBeCloseTo(-1, 4);
  expect(20 * Math.log10(largest(await limit(file, { ceilingDb: -6 })))).toBeCloseTo(-6, 4);
});

test('sound under the ceiling is untouched and on time, before a peak and again after it', async () => {
  const file = tone(440, 3);
  file.channels[0][24000] = 4;
  const samples = await limit(file, true);
  expect(differenceDb(samples, file.channels[0].subarray(0, 23800))).toBe(-Infinity);
  expect(differenceDb(samples.subarray(-4800), file.channels[0].subarray(-4800))).toBe(-Infinity);
});

test('a tone 12 dB over the ceiling is turned down, not clipped', async () => {
  expect(tonal(await limit(tone(440, 2, 48000, 3.6), true), 48000, [440]).impurityDb).toBeLessThan(-70);
});

test('a ceiling above full scale is refused', async () => {
  await expect(limit(tone(440, 0.1), { ceilingDb: 3 })).rejects.toThrow(/ceilingDb must be from -60 to 0/);
});
