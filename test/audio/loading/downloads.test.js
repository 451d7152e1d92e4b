import { readFileSync } from 'node:fs';
import { createMixer, loadTimeline, renderAudio } from 'twopop/audio';
import { writeWav } from 'twopop/formats';
import { describe, expect, test, vi } from 'vitest';
import { endingOf, toByteFile } from '../../../lib/audio/loading/detect-cut-file.ts';
import { FileHeader } from '../../../lib/audio/loading/file-header.ts';
import { flakyServer, networkClock } from '../../support/flaky-server.js';
import { rig, timelineOf } from '../../support/play.js';
import { settle, TestDevice } from '../../support/virtual-device.js';
import { streamInProcess } from '../../support/worker-in-process.js';

const wav = (seconds) =>
  Buffer.from(writeWav({ sampleRate: 8000, channels: [new Float32Array(seconds * 8000).fill(0.5)] }, { depth: 16 }));
const sample = (name) => readFileSync(new URL(`../../support/audio-files/${name}`, import.meta.url));
const clipOf = (src) => ({ version: 1, tracks: [{ type: 'audio', clips: [{ src, at: 0 }] }] });
const scene = (src = 'a.wav') => timelineOf({ ...clipOf(src), duration: 3 });
const inTurn = (answers) => (_, count) => answers[count];

async function setUp(choose, files = { 'a.wav': wav(3), 'a.json': '{ "version": 1, "duration": 7 }' }) {
  const server = await flakyServer(files, choose);
  const { baseUrl } = server;
  const device = new TestDevice();
  const mixer = createMixer({ context: device.context, baseUrl });
  return { server, baseUrl, device, mixer, clock: networkClock(server) };
}

describe.each(['silence', 'stall', 'reset', 'short', 'cut', 500, 503, 408, 429])('after the fault %s', (fault) => {
  test('a document is fetched again', async () => {
    const { baseUrl, clock } = await setUp(inTurn([fault]));
    expect((await clock.until(loadTimeline('a.json', { baseUrl }))).duration).toBe(7);
  });

  test('twice, a file is measured right', async () => {
    const { baseUrl, clock } = await setUp(inTurn([fault, fault]));
    expect(await clock.until(loadTimeline(clipOf('a.wav'), { baseUrl }))).toMatchObject({ duration: 3, warnings: [] });
  });

  test('for good, a preload ends with a warning within 30 s, and the next one asks again', async () => {
    const { server, mixer, clock } = await setUp(() => fault);
    const timeline = scene();
    expect(await clock.until(mixer.preload(timeline), 30)).toMatchObject([
      { message: expect.stringContaining('a.wav') },
    ]);
    server.choose = () => 'whole';
    expect(await clock.until(mixer.preload(timeline))).toEqual([]);
  });
});

test.each(['silence', 'stall'])('a document that meets %s for good is an error within 30 s', async (fault) => {
  const { baseUrl, clock } = await setUp(() => fault);
  await expect(clock.until(loadTimeline('a.json', { baseUrl }), 30)).rejects.toThrow(/a\.json.*sent nothing/);
  expect(clock.open.size).toBe(0);
});

/** Sets up a server that works, but takes some seconds over each request before it answers. */
async function setUpSlow(seconds) {
  const slow = (response, { file }) => {
    const id = response.req.headers['x-request'];
    setting.server.stalled.add(id);
    const timer = setTimeout(() => setting.server.stalled.delete(id) && response.end(file), 1000 * seconds);
    response.on('close', () => clearTimeout(timer));
  };
  const setting = await setUp(() => slow);
  return setting;
}

test('a server that takes 18 s to answer gives a document and a file to the first load', async () => {
  const { baseUrl, clock } = await setUpSlow(18);
  expect((await clock.until(loadTimeline('a.json', { baseUrl }))).duration).toBe(7);
  expect(await clock.until(loadTimeline(clipOf('a.wav'), { baseUrl }))).toMatchObject({ duration: 3, warnings: [] });
  expect(clock.open.size).toBe(0);
});

test('a server that takes 40 s to answer is waited for by the second load', async () => {
  const { mixer, clock } = await setUpSlow(40);
  const timeline = scene();
  expect(await clock.until(mixer.preload(timeline), 30)).toMatchObject([{ code: 'fetch-failed' }]);
  expect(await clock.until(mixer.preload(timeline), 50)).toEqual([]);
});

test('requests that are overdue leave half of the six connections of a browser free for retries', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `${name}.wav`);
  const files = Object.fromEntries(names.map((name) => [name, wav(1)]));
  const { mixer, clock } = await setUp(() => 'silence', files);
  const loads = Promise.all(names.map((name) => mixer.preload(scene(name))));
  for (let tick = 0; tick < 12; tick++) await clock.pass(0.5);
  await clock.idle();
  expect(clock.open.size).toBe(names.length + 3);
  await clock.until(loads);
  expect(clock.open.size).toBe(0);
});

test('a 404 is not asked for again, and Retry-After is waited for', async () => {
  const busy = (response) => response.writeHead(429, { 'Retry-After': 3 }).end();
  const { server, mixer, clock } = await setUp(inTurn([busy]));
  await clock.until(mixer.preload(scene('gone.wav')));
  expect([server.count('gone.wav'), clock.seconds]).toEqual([1, 0]);
  expect([await clock.until(mixer.preload(scene())), clock.seconds]).toEqual([[], 3]);
});

test('a download that takes two minutes is not cut off while it moves, nor is one that is queued behind it', async () => {
  const file = wav(3);
  const { server, mixer, clock } = await setUp((name) => (name === 'a.wav' ? ['stall', 0] : 'silence'), {
    'a.wav': file,
    'b.wav': file,
  });
  let share = 0;
  const first = mixer.preload(scene(), { onProgress: (done) => (share = done) });
  await clock.idle();
  const second = mixer.preload(scene('b.wav'));
  for (let at = 0; at < file.length; at += 1600) {
    for (let tick = 0; tick < 8; tick++) await clock.pass(0.5);
    const before = share;
    server.requests[0].response.write(file.subarray(at, at + 1600));
    while (share === before) await clock.idle();
  }
  server.requests[1].response.end(file);
  expect([await first, await second, server.requests.length, clock.seconds]).toEqual([[], [], 2, 124]);
});

test.each([
  ['a stall', 'stall'],
  ['the wait before a retry', 503],
])('an abort during %s rejects at once, and leaves no request or timer', async (_, fault) => {
  const { server, baseUrl, clock } = await setUp(() => fault);
  const abort = new AbortController();
  const loading = loadTimeline('a.json', { baseUrl, signal: abort.signal });
  await clock.idle();
  abort.abort(new Error('left the level'));
  await expect(loading).rejects.toThrow('left the level');
  expect(clock.open.size).toBe(0);
  await clock.pass(60);
  await clock.idle();
  expect(server.requests).toHaveLength(1);
});

test.each(['silence', 'stall'])('a play does not wait for a download that met %s before it', async (fault) => {
  const { server, device, mixer, clock } = await setUp(inTurn([fault]));
  const play = rig(scene(), { audio: mixer }, device);
  await clock.pass(1.5);
  play.start();
  await clock.idle();
  expect([play.run(0.5).driver, device.sample, play.codes, clock.open.size]).toEqual(['audio', 0.5, [], 0]);
  // Chromium makes a request that may use its cache wait for an earlier one to the same address.
  expect(server.requests[1].headers['cache-control']).toBe('no-cache');
});

test("a play calls the game's loader again if an earlier call has hung", async () => {
  const { device, clock } = await setUp();
  const load = vi.fn(() => wav(3)).mockReturnValueOnce(new Promise(() => {}));
  const play = rig(scene(), { audio: createMixer({ context: device.context, load }) }, device);
  await clock.pass(6);
  play.start();
  await settle();
  expect([play.run(0.5).driver, device.sample, play.codes]).toEqual(['audio', 0.5, []]);
});

describe('a file that is cut short', () => {
  const FORMATS = [
    'sound.flac',
    'vorbis.ogg',
    'opus.ogg',
    'opus.webm',
    'gapless.mp3',
    'unstated.mp3',
    'gapless.m4a',
    'padded.aac',
  ];

  test.each(FORMATS.filter((name) => name !== 'sound.flac'))('is told from the whole of %s', async (name) => {
    const bytes = sample(name);
    expect([await endingOf(toByteFile(bytes)), await endingOf(toByteFile(new Blob([bytes])))]).toEqual([
      'whole',
      'whole',
    ]);
    for (const share of [0.21, 0.52, 0.83, 0.995])
      expect(await endingOf(toByteFile(bytes.subarray(0, share * bytes.length))), `at ${share}`).not.toBe('whole');
  });

  test.each(['sound.flac', 'gapless.mp3'])('is told from the length that %s states', (name) => {
    expect([3, 2.8].map((seconds) => new FileHeader(sample(name)).statesMoreThan(seconds))).toEqual([false, true]);
  });

  test.each(['sound.flac', 'vorbis.ogg', 'opus.ogg', 'gapless.mp3'])(
    'on its way is fetched again: %s',
    async (name) => {
      const { baseUrl } = await flakyServer({ [name]: sample(name) }, inTurn([['cut', 0.7], 'unframed']));
      expect(await loadTimeline(clipOf(name), { baseUrl })).toMatchObject({ duration: 3, warnings: [] });
    },
  );

  test('on the server plays as far as it goes with a warning, and is an error in a render', async () => {
    const { server, baseUrl, device, mixer, clock } = await setUp(undefined, { 'a.wav': wav(3).subarray(0, 16044) });
    const play = rig(scene(), { audio: mixer }, device).start();
    await clock.pass(0.1);
    await clock.idle();
    expect([(play.run(0.5), device.sample), server.count('a.wav')]).toEqual([0.5, 2]);
    expect(play.warnings).toMatchObject([
      { code: 'decode-failed', message: expect.stringMatching(/cut short after 1\.00 s/) },
    ]);
    await expect(clock.until(renderAudio(scene(), { baseUrl }))).rejects.toThrow(/cut short/);
  });

  test('is reported when it is long enough to be streamed', async () => {
    const { baseUrl, clock } = await setUp(undefined, { 'a.wav': wav(30).subarray(0, 320_044) });
    const timeline = await clock.until(
      loadTimeline(clipOf('a.wav'), { baseUrl, streamAbove: 5, ...streamInProcess() }),
    );
    expect(timeline).toMatchObject({ duration: 20, warnings: [{ message: expect.stringContaining('cut short') }] });
  });

  test.each([
    [0, 0],
    [0x7fffffff, 0x7fffffff],
    [0x7fffffff, 0x7fffffff - 36],
    [0xffffffff, 0xffffffff],
    [0xffffffff, 0xffffffff - 36],
    [48044, 48044],
  ])('is not what a whole WAV file with the sizes %d and %d is', async (riff, data) => {
    const file = wav(3);
    file.writeUInt32LE(riff, 4);
    file.writeUInt32LE(data, 40);
    const { baseUrl, clock } = await setUp(() => 'unframed', { 'a.wav': file });
    expect(await clock.until(loadTimeline(clipOf('a.wav'), { baseUrl }))).toMatchObject({ duration: 3, warnings: [] });
  });
});

describe('a WAV file whose header states only part of its sound', () => {
  const file = wav(30);
  file.writeUInt32LE(320_036, 4);
  file.writeUInt32LE(320_000, 40);
  const warning = { code: 'decode-failed', message: expect.stringMatching(/a\.wav.*160000 bytes/) };

  test.each([
    ['decoded whole', 60],
    ['streamed', 5],
  ])('is reported by the mixer when it is %s', async (_, streamAbove) => {
    const { baseUrl, device, clock } = await setUp(undefined, { 'a.wav': file });
    const mixer = createMixer({ context: device.context, baseUrl, streamAbove, ...streamInProcess(device) });
    expect(await clock.until(mixer.preload(scene()))).toMatchObject([warning]);
  });

  test('is reported by a render', async () => {
    const onWarning = vi.fn();
    await renderAudio(scene(), { load: () => file, sampleRate: 8000, onWarning });
    expect(onWarning.mock.calls).toMatchObject([[warning]]);
  });
});

test.each(['stated', 'a placeholder'])(
  'behind a CDN that compresses and hides Content-Range, a long WAV file whose size is %s has its true length',
  async (size) => {
    const file = wav(180);
    if (size !== 'stated') for (const at of [4, 40]) file.writeUInt32LE(0xffffffff, at);
    const { baseUrl, clock } = await setUp(() => 'compressed', { 'a.wav': file });
    const timeline = await clock.until(loadTimeline(clipOf('a.wav'), { baseUrl, ...streamInProcess() }));
    expect(timeline).toMatchObject({ duration: 180, warnings: [] });
  },
);

test('a stream that has lost a part to a refusal is opened again by the next play', async () => {
  const { server, baseUrl, device, clock } = await setUp(undefined, { 'a.wav': wav(180) });
  const mixer = createMixer({ context: device.context, baseUrl, ...streamInProcess(device) });
  const play = rig(timelineOf({ ...clipOf('a.wav'), duration: 180 }), { audio: mixer }, device);
  const levels = [];
  await clock.until(mixer.preload(play.director.timeline));
  // A take of another size makes every range of the open stream useless.
  server.files['a.wav'] = wav(181);
  for (let count = 0; count < 2; count++) {
    play.director.seek(100);
    play.start();
    while (play.step(50).storyTime < 100.3) await clock.idle();
    levels.push(device.sample);
    play.director.stop();
  }
  expect([levels, play.codes]).toEqual([[0, 0.5], ['decode-failed']]);
});
