import { createMixer, loadTimeline } from 'twopop/audio';
import { writeWav } from 'twopop/formats';
import { expect, test, vi } from 'vitest';
import { flakyServer, networkClock } from '../../support/flaky-server.js';
import { rig } from '../../support/play.js';
import { TestDevice } from '../../support/virtual-device.js';
import { streamInProcess } from '../../support/worker-in-process.js';

const take = (level, seconds = 10) =>
  writeWav({ sampleRate: 8000, channels: [new Float32Array(seconds * 8000).fill(level)] }, { depth: 16 });
const documentOf = (fields, mode = 'varispeed') =>
  JSON.stringify({ version: 1, ...fields, tracks: [{ type: 'audio', mode, clips: [{ src: 'a.wav', at: 0 }] }] });

async function setUp(documents, streamAbove) {
  const server = await flakyServer({ ...documents, 'a.wav': take(0.25) });
  const clock = networkClock(server);
  const device = new TestDevice();
  const options = { baseUrl: server.baseUrl, streamAbove, ...streamInProcess(device) };
  const mixer = createMixer({ context: device.context, ...options });
  const load = (name) => clock.until(loadTimeline(name, options));
  const levelOf = async (timeline) => {
    await clock.until(mixer.preload(timeline));
    const play = rig(timeline, { audio: mixer }, device).start();
    while (play.step(50).storyTime < 0.3) await clock.idle();
    const level = device.sample;
    play.director.dispose();
    play.run(0.1);
    return Math.round(level * 100) / 100;
  };
  return { server, mixer, load, levelOf };
}

test.each([
  ['measured', documentOf({}), 60],
  ['not measured', documentOf({ duration: 2 }), 60],
  ['measured and streamed', documentOf({}), 1],
  ['streamed', documentOf({ duration: 2 }), 1],
  ['on a trigger track', documentOf({ duration: 2 }, 'trigger'), 1],
])(
  'a timeline that is loaded again plays a new take of the same length, of a file that is %s',
  async (_, text, streamAbove) => {
    const { server, load, levelOf } = await setUp({ 'a.json': text }, streamAbove);
    const old = await load('a.json');
    expect(await levelOf(old)).toBe(0.25);
    server.files['a.wav'] = take(0.5);
    expect(await levelOf(await load('a.json?v=2'))).toBe(0.5);
  },
);

test('the timeline from before a new take keeps the take that its times were measured by', async () => {
  const { server, load, levelOf } = await setUp({ 'a.json': documentOf({}) });
  const old = await load('a.json');
  server.files['a.wav'] = take(0.5, 4);
  const fresh = await load('a.json');
  expect([await levelOf(fresh), await levelOf(old), await levelOf(fresh)]).toEqual([0.5, 0.25, 0.5]);
});

test('another cinematic that has measured a new take of a streamed file plays that take', async () => {
  const { server, load, levelOf } = await setUp({ 'a.json': documentOf({}), 'b.json': documentOf({}) }, 1);
  const first = await load('a.json');
  await levelOf(first);
  server.files['a.wav'] = take(0.5, 12);
  expect(await levelOf(await load('b.json'))).toBe(0.5);
});

test('each load of a document makes the browser check its cache once, however often that timeline plays', async () => {
  const text = documentOf({ duration: 2 });
  const { server, load, levelOf } = await setUp({ 'a.json': text, 'b.json': text });
  const first = await load('a.json');
  await levelOf(first);
  const second = await load('b.json');
  for (const timeline of [second, second, first]) await levelOf(timeline);
  const requests = server.requests.filter(({ name }) => name === 'a.wav');
  expect(requests.map(({ headers }) => headers['cache-control'])).toEqual([undefined, 'max-age=0']);
});

test('if the server cannot be asked for a new take, the take that the mixer holds plays', async () => {
  const text = documentOf({ duration: 2 });
  const { server, load, levelOf } = await setUp({ 'a.json': text, 'b.json': text });
  const first = await load('a.json');
  await levelOf(first);
  const second = await load('b.json');
  server.choose = () => 403;
  expect([await levelOf(second), await levelOf(first)]).toEqual([0.25, 0.25]);
});

test("a document that is given again as an object gets a new take from the game's loader", async () => {
  const device = new TestDevice();
  const load = vi.fn(() => take(0.25));
  const mixer = createMixer({ context: device.context, load });
  const document = JSON.parse(documentOf({ duration: 2 }));
  const old = await loadTimeline(document, { load });
  await mixer.preload(old);
  load.mockReturnValue(take(0.5));
  const fresh = await loadTimeline(document, { load });
  await mixer.preload(fresh);
  rig(fresh, { audio: mixer }, device).start().run(0.5);
  expect(device.sample).toBe(0.5);
});

test('a document that is loaded for the first time plays the new take of a file that the mixer holds for another', async () => {
  const text = documentOf({ duration: 2 });
  const { server, load, levelOf } = await setUp({ 'a.json': text, 'b.json': text });
  const played = await load('a.json');
  await levelOf(played);
  server.files['a.wav'] = take(0.5);
  expect([await levelOf(await load('b.json')), await levelOf(played)]).toEqual([0.5, 0.25]);
});
