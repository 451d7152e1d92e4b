import { expect, test, vi } from 'vitest';
import { analysisOf } from '../../../lib/audio/loading/analysis-cache.ts';
import { mono } from '../../support/render.js';
import { IMPACT_TIMES, impacts, pink, RATE } from '../../support/signals.js';

test('a survey finds each attack to the sample, and none in noise', async () => {
  expect([...(await analysisOf(mono(impacts()))).attacks].filter((frame) => frame > 480)).toEqual(
    IMPACT_TIMES.map((time) => Math.round(time * RATE)),
  );
  expect([...(await analysisOf(mono(pink()))).attacks].filter((frame) => frame > 480)).toEqual([]);
});

test('a survey gives the thread back whenever its slice of time is up, and is made once', async () => {
  let clockMs = 0;
  vi.spyOn(Date, 'now').mockImplementation(() => (clockMs += 0.1));
  const pauses = vi.spyOn(MessagePort.prototype, 'postMessage');
  const file = mono(impacts());
  expect(await analysisOf(file)).toBe(await analysisOf(file));
  expect(clockMs / pauses.mock.calls.length).toBeLessThan(2.5);
});

test.each([0, 1, 300])('a file of %i samples can be surveyed', async (length) => {
  expect([...(await analysisOf(mono(Array(length).fill(0)))).attacks]).toEqual([]);
});
