import { createServer } from 'node:http';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Director } from 'twopop';
import { createMixer, loadTimeline } from 'twopop/audio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { rig, timelineOf } from '../../support/play.js';
import { clockFile, settle, TestDevice } from '../../support/virtual-device.js';

const tracksOf = (...names) => [{ type: 'audio', clips: names.map((src) => ({ src, at: 0 })) }];
const sceneOf = (...names) => timelineOf({ duration: 1, tracks: tracksOf(...names) });

function setUp(options) {
  const device = new TestDevice();
  const load = vi.fn(() => clockFile(1));
  const mixer = createMixer({ context: device.context, load, limiter: false, ...options });
  return { device, load, mixer, loaded: () => load.mock.calls.flat().join('') };
}

/** Serves 100 kB for any path, in the parts that `send` is told. What it serves is no audio. */
async function slowServer() {
  const responses = [];
  const server = createServer((_, response) => responses.push(response.writeHead(200, { 'Content-Length': 100_000 })));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => (server.closeAllConnections(), server.close()));
  const send = async (bytes) => {
    await vi.waitUntil(() => responses.length > 0, 10_000);
    responses[0].write(Buffer.alloc(bytes, 1));
  };
  return { baseUrl: `http://127.0.0.1:${server.address().port}/`, responses, send };
}

test('after preload, a play starts without waiting for anything', async () => {
  const { device, mixer } = setUp();
  const timeline = timelineOf({ duration: 1, dilation: [{ at: 0, dilation: 2 }], tracks: tracksOf('a') });
  expect(await mixer.preload(timeline)).toEqual([]);
  const director = new Director(timeline, { audio: mixer, displayLead: 0 });
  void director.play();
  const frames = Array.from(device.frames(0.1), (now) => ({ ...director.update(now) }));
  expect(frames.at(-1)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(0.03, 6) });
});

test('progress follows the bytes, only grows, and ends at 1 even if a file fails', async () => {
  const { baseUrl, send } = await slowServer();
  const { mixer } = setUp({ load: undefined, baseUrl });
  const shares = [];
  const preloading = mixer.preload(sceneOf('a'), { onProgress: (share) => shares.push(share) });
  await send(50_000);
  await vi.waitUntil(() => shares.at(-1) === 0.45, 10_000);
  await send(50_000);
  expect(await preloading).toMatchObject([{ code: 'decode-failed' }]);
  expect([shares.at(-1), shares]).toEqual([1, [...new Set(shares)].sort((a, b) => a - b)]);
});

test('an abort rejects at once and hangs up, but not on a file that another preload wants', async () => {
  const { baseUrl, responses, send } = await slowServer();
  const { mixer } = setUp({ load: undefined, baseUrl });
  const aborts = [new AbortController(), new AbortController()];
  const shares = [];
  const first = mixer.preload(sceneOf('a'), { signal: aborts[0].signal });
  const second = mixer.preload(sceneOf('a'), { signal: aborts[1].signal, onProgress: (share) => shares.push(share) });
  aborts[0].abort();
  await expect(first).rejects.toMatchObject({ name: 'AbortError' });
  await send(10_000);
  await vi.waitUntil(() => shares.length > 0, 10_000);
  aborts[1].abort(new Error('left the level'));
  await expect(second).rejects.toThrow('left the level');
  await vi.waitUntil(() => responses[0].closed, 10_000);
  expect(responses).toHaveLength(1);
  await expect(mixer.preload(sceneOf('a'), { signal: aborts[0].signal })).rejects.toMatchObject({ name: 'AbortError' });
});

test('a file is loaded once for all cinematics, and again only after the last has been unloaded', async () => {
  const { mixer, loaded } = setUp();
  const [intro, outro] = [sceneOf('a', 'b'), sceneOf('b', 'c')];
  await Promise.all([mixer.preload(intro), mixer.preload(outro)]);
  expect(loaded()).toBe('abc');
  mixer.unload(intro);
  await mixer.preload(intro);
  expect(loaded()).toBe('abca');
  for (const timeline of [intro, outro]) mixer.unload(timeline);
  await mixer.preload(outro);
  expect(loaded()).toBe('abcabc');
});

test('unloading during a preload leaves nothing kept', async () => {
  const { mixer, loaded } = setUp();
  const timeline = sceneOf('a');
  const preloading = mixer.preload(timeline);
  mixer.unload(timeline);
  await preloading;
  await mixer.preload(timeline);
  expect(loaded()).toBe('aa');
});

test('a file that failed while the director waited to be played is tried again by the play', async () => {
  const { device, mixer, load } = setUp();
  load.mockRejectedValueOnce(new Error('offline'));
  const play = rig(sceneOf('a'), { audio: mixer }, device);
  await settle();
  play.start();
  await settle();
  expect([play.run(0.5).driver, play.codes]).toEqual(['audio', []]);
});

test('unloading during a play leaves that play its sound', async () => {
  const { device, mixer } = setUp({ load: () => clockFile(30), streamAbove: 1 });
  const timeline = timelineOf({ duration: 30, tracks: tracksOf('a') });
  const director = new Director(timeline, { audio: mixer });
  void director.play();
  mixer.unload(timeline);
  await settle();
  for (const now of device.frames(20)) director.update(now);
  expect(device.sample).toBeCloseTo(19.95, 1);
});

test('what loadTimeline decoded is shared too, unless another loader served it', async () => {
  const { mixer, load, loaded } = setUp();
  await mixer.preload(await loadTimeline({ version: 1, tracks: tracksOf('a') }, { load }));
  await mixer.preload(sceneOf('a'));
  expect(loaded()).toBe('a');
  await mixer.preload(await loadTimeline({ version: 1, tracks: tracksOf('b') }, { load: () => clockFile(2) }));
  await mixer.preload(sceneOf('b'));
  expect(loaded()).toBe('ab');
});

test.each([
  ['is unloaded', (mixer, scenes) => mixer.unload(scenes[0])],
  ['is dropped by the game', (_, scenes) => scenes.pop()],
  ['has its mixer disposed', (mixer) => mixer.dispose()],
])('the samples of a timeline that %s are collected', async (_, letGo) => {
  setFlagsFromString('--expose-gc');
  const collect = async () => (await settle(), runInNewContext('gc')());
  let samples;
  const load = () => {
    const file = clockFile(1);
    samples = new WeakRef(file.channels[0]);
    return file;
  };
  const { mixer } = setUp({ load });
  const scenes = [sceneOf('a')];
  await mixer.preload(scenes[0]);
  await collect();
  expect(samples.deref()?.length).toBe(8000);
  letGo(mixer, scenes);
  await vi.waitUntil(async () => (await collect(), !samples.deref()), 10_000);
});

test('a mixer that cannot play says so from preload, and bad arguments are refused', async () => {
  const { mixer } = setUp();
  await expect(mixer.preload({ version: 1 })).rejects.toThrow(/Expected a timeline/);
  const during = mixer.preload(sceneOf('a'));
  mixer.dispose();
  for (const preloading of [during, mixer.preload(sceneOf('a')), createMixer().preload(sceneOf('a'))]) {
    expect(await preloading).toMatchObject([{ code: 'audio-unavailable' }]);
  }
  expect(() => createMixer({ streamAbove: -1 })).toThrow(/streamAbove must be 0 or more seconds/);
});
