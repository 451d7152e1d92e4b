import { createMixer } from 'twopop/audio';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { rig, timelineOf } from '../../support/play.js';
import { clockFile, settle, TestDevice } from '../../support/virtual-device.js';

beforeEach(() => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] }));
afterEach(() => vi.useRealTimers());

/** Starts a preload whose loader answers for a file only when `serve` is called. */
function preloading(sources, options) {
  const answers = new Map();
  const load = (src) => new Promise((resolve) => answers.has(src) || answers.set(src, resolve));
  const device = new TestDevice();
  const mixer = createMixer({ context: device.context, load });
  const tracks = [{ type: 'audio', clips: sources.map((src) => ({ src, at: 0 })) }];
  const self = { device, mixer, timeline: timelineOf({ duration: 5, tracks }), warnings: undefined };
  self.done = mixer.preload(self.timeline, options).then((warnings) => (self.warnings = warnings));
  self.serve = (src) => (answers.get(src)(clockFile(5)), settle());
  self.wait = (seconds) => vi.advanceTimersByTimeAsync(1000 * seconds).then(settle);
  return self;
}

test('preload gives up after 25 s on a load function that never settles, and names the file', async () => {
  const shares = [];
  const game = preloading(['good', 'hung'], { onProgress: (share) => shares.push(share) });
  await game.serve('good');
  await game.wait(24.5);
  expect(game.warnings).toBeUndefined();
  await game.wait(1.5);
  expect(game.warnings).toEqual([{ code: 'fetch-failed', message: expect.stringMatching(/"hung".*"load".* 25 s/) }]);
  expect([shares.at(-1), vi.getTimerCount()]).toEqual([1, 0]);
});

test('a loader that serves its files one by one is waited for, however long they take together', async () => {
  const game = preloading(['a', 'b', 'c']);
  for (const src of 'abc') {
    await game.wait(20);
    await game.serve(src);
  }
  expect(await game.done).toEqual([]);
});

test('a file that arrives after preload has given up still plays', async () => {
  const game = preloading(['slow']);
  await game.wait(26);
  expect(game.warnings).toMatchObject([{ code: 'fetch-failed' }]);
  await game.serve('slow');
  const play = rig(game.timeline, { audio: game.mixer }, game.device).start();
  expect([play.run(1).driver, play.codes]).toEqual(['audio', []]);
  expect(game.device.sample).toBeGreaterThan(0.5);
});

test('a second preload of a hung file gives up too', async () => {
  const game = preloading(['hung']);
  await game.wait(26);
  const second = game.mixer.preload(game.timeline);
  await game.wait(26);
  expect(await second).toMatchObject([{ code: 'fetch-failed' }]);
});
