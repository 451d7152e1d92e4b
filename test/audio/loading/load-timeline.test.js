import { createServer } from 'node:http';
import { DocumentError } from 'twopop';
import { loadTimeline, renderAudio } from 'twopop/audio';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { FileHeader } from '../../../lib/audio/loading/file-header.ts';
import { rig } from '../../support/play.js';
import { tone, wavBytes } from '../../support/render.js';

let body;
let origin;
const server = createServer((request, response) => {
  if (request.url === '/old.json') response.writeHead(302, { location: '/scenes/intro.json' }).end();
  else if (request.url === '/scenes/intro.json') response.end(body);
  else response.writeHead(404).end();
});
beforeAll(async () => {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  origin = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => new Promise((resolve) => server.close(resolve)));

function load(content, options, path = '/scenes/intro.json') {
  body = content;
  return loadTimeline(origin + path, options);
}

const withClip = { version: 1, tracks: [{ type: 'audio', clips: [{ src: '../voice/line.ogg', at: 1 }] }] };
const text =
  '{\n  // The cue is in French.\n  "version": 1,\n  "tracks": [{ "type": "cue", "cues": [{ "at": 2, "name": "éclat // 1" },] }],\n}\n';

test.each([
  ['with comments and trailing commas', text],
  ['with a byte-order mark', `\ufeff${text}`],
  ['with CRLF', text.replaceAll('\n', '\r\n')],
  ['with bare CR', text.replaceAll('\n', '\r')],
  ['as UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['as big-endian UTF-16 with no mark', Buffer.from(text, 'utf16le').swap16()],
  ['as Windows-1252', Buffer.from(text, 'latin1')],
])('a document saved %s reads the same', async (_, content) => {
  expect((await load(content)).cues).toMatchObject([{ at: 2, name: 'éclat // 1' }]);
});

test('a src is relative to where the document really is, and is measured and decoded once', async () => {
  const loader = vi.fn(() => tone(440, 2));
  const timeline = await load(JSON.stringify(withClip), { load: loader }, '/old.json');
  const { channels } = await renderAudio(timeline, { load: loader });
  expect([timeline.duration, channels[0].length]).toEqual([3, 144000]);
  expect(loader.mock.calls).toEqual([[`${origin}/voice/line.ogg`]]);
});

test('a document that states its duration loads no audio, and one given as an object is measured too', async () => {
  const loader = vi.fn(() => tone(440, 2));
  await load(JSON.stringify({ ...withClip, duration: 5 }), { load: loader });
  expect(loader).not.toHaveBeenCalled();
  expect((await loadTimeline(withClip, { load: loader, baseUrl: `${origin}/a/b/` })).duration).toBe(3);
  expect([loader.mock.calls, withClip.tracks[0].clips[0].src]).toEqual([
    [[`${origin}/a/voice/line.ogg`]],
    '../voice/line.ogg',
  ]);
});

test('audio that is missing is a warning, and the scene still plays', async () => {
  const play = rig(await load(JSON.stringify(withClip))).start();
  expect(play.finish()).toBeCloseTo(1, 9);
  expect(play.warnings[0]).toMatchObject({
    code: 'fetch-failed',
    message: expect.stringMatching(/voice\/line\.ogg.*404/),
  });
});

test.each([
  ['{\r\n  "version": 1,\r\n  "fps": "fast"\r\n}', 'line 3, column 10: fps is "fast". Write a frame rate'],
  ['{ "version": 1,\n  "tracks": [\n    { "type": "cue" }] }', 'line 3, column 5: tracks[0].cues is missing'],
  ['{ "version": 1,\n "duration": "90f" }', 'line 2, column 14: duration is "90f"'],
  ['{ "version": 1\n  "fps": 60 }', 'line 2, column 3: This is not valid JSON at "\\"fps\\"". A comma is missing'],
  ['{ “version”: 1 }', 'straight double quotes'],
  ['{ "version": 1, "tracks": [', 'A closing ] is missing'],
  ['```json\n{ "version": 1 }\n```', 'Remove the lines of backticks'],
  ['{ "version": 1, "duration": "2.5" }', 'Seconds are a number, with no quotes: 2.5.'],
  ['', 'The file is empty'],
  ['{ "version": 3 }', 'a newer version'],
])('a fault in %j names the file, the place and the fix', async (content, message) => {
  const error = await load(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DocumentError);
  expect(error.message).toContain(`${origin}/scenes/intro.json cannot be played`);
  expect(error.message).toContain(message);
});

test('a document that is not there says so, whether the server answers 404 or its index page', async () => {
  await expect(load('', {}, '/gone.json')).rejects.toThrow(/gone\.json" could not be fetched: the server answered 404/);
  for (const page of ['<!DOCTYPE html><title>Game</title>', '<script src="main.js"></script>'])
    await expect(load(page)).rejects.toThrow(/answered with a web page/);
});

test('loading can be aborted', async () => {
  await expect(load(text, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
});

test('an abort does not wait for a loader that is still at work', async () => {
  const abort = new AbortController();
  const hang = () => new Promise(() => setImmediate(() => abort.abort(new Error('left the level'))));
  const loading = loadTimeline(withClip, { load: hang, signal: abort.signal, measureTimeout: Infinity });
  await expect(loading).rejects.toThrow('left the level');
}, 5000);

test.each([-1, NaN, '5'])('a measureTimeout of %o is refused', async (measureTimeout) => {
  await expect(loadTimeline(withClip, { measureTimeout })).rejects.toThrow(/measureTimeout must be 0 or more seconds/);
});

test('a measureTimeout that is too long for a timer is no limit', async () => {
  const slowly = () => new Promise((resolve) => setTimeout(() => resolve(tone(440, 2)), 20));
  expect(await loadTimeline(withClip, { load: slowly, measureTimeout: 1e9 })).toMatchObject({
    duration: 3,
    warnings: [],
  });
});

test("a file's own sample rate is read from its header, and a header cut short is no error", () => {
  const padded = (...parts) => Buffer.concat([...parts.map((part) => Buffer.from(part, 'latin1')), Buffer.alloc(64)]);
  const headers = [
    [wavBytes(tone(440, 0.01, 22050)), 22050],
    [padded('fLaC', Buffer.alloc(14), [0x0a, 0xc4, 0x42]), 44100],
    [padded('OggS', Buffer.alloc(22), [1, 30], '\x01vorbis', Buffer.alloc(5), [0x80, 0x3e, 0, 0]), 16000],
    [padded('ID3', [4, 0, 0, 0, 0, 1, 0], Buffer.alloc(128), [0xff, 0xf3, 0x44]), 24000],
    [padded('plain text'), undefined],
  ];
  for (const [bytes, rate] of headers) {
    expect(new FileHeader(bytes).sampleRate).toBe(rate);
    for (let length = 0; length < bytes.length; length++)
      expect(() => new FileHeader(bytes.subarray(0, length)).sampleRate).not.toThrow();
  }
});

test('audio that never arrives is given up on, with a warning', async () => {
  const timeline = await load(JSON.stringify(withClip), { load: () => new Promise(() => {}), measureTimeout: 0.01 });
  expect([timeline.duration, timeline.warnings.map((warning) => warning.code)]).toEqual([1, ['audio-timeout']]);
});

test('a document that is changed while it loads is compiled as it was given', async () => {
  const key = { at: 0, value: [1, 2] };
  const loading = loadTimeline({
    version: 1,
    duration: 1,
    tracks: [{ type: 'property', target: 'size', keys: [key] }],
  });
  key.value[0] = NaN;
  const bind = { size: [0, 0] };
  rig(await loading, { bind })
    .start()
    .step();
  expect(bind.size).toEqual([1, 2]);
});
