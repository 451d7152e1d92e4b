import workerCode from 'virtual:worker-code';
import { createMixer, decodeAudio, loadTimeline, renderAudio } from 'twopop/audio';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WorkerStreamer } from '../../../lib/audio/streaming/worker-streamer.ts';
import { PAGE_FRAMES } from '../../../lib/audio/renderer/sources/paged-source.ts';
import { openContext } from '../../support/browsers/browser.js';
import { largest, timelineOf } from '../../support/play.js';
import { differenceDb, tone, wavBytes } from '../../support/render.js';

const GAPLESS = ['sound.flac', 'vorbis.ogg', 'opus.ogg', 'gapless.mp3', 'gapless.m4a'];
const PADDED = ['padded.mp3', 'padded.m4a', 'padded.aac'];

const urlOf = (name) => `/files/${name}`;
const blobOf = async (name) => (await fetch(urlOf(name))).blob();
const decodeWhole = async (name) => decodeAudio(await (await blobOf(name)).arrayBuffer());
const withClip = (clip) => ({ duration: 3, tracks: [{ type: 'audio', clips: [{ at: 0, ...clip }] }] });

/** How many ms late the click that belongs at a time is. */
const latenessMs = (samples, sampleRate, seconds) =>
  (samples.findIndex((sample, i) => i > (seconds - 0.3) * sampleRate && sample > 0.35) / sampleRate - seconds) * 1000;

/** The worker as it is in Safari before version 26. */
const WITHOUT_WEBCODECS = {
  workerUrl: URL.createObjectURL(new Blob([`delete self.AudioDecoder;${workerCode}`], { type: 'text/javascript' })),
};

async function openStream(file, options = {}) {
  const stream = await new WorkerStreamer(options).open(file);
  onTestFinished(() => stream.close());
  return stream;
}

/** Orders pages as the audio thread does. Gives the left channel, silent where no page was ordered. */
async function readPages(stream, pages) {
  const samples = new Float32Array(stream.length + PAGE_FRAMES);
  let feed;
  await new Promise((resolve, reject) => {
    let left = pages.length;
    feed = stream.feed(false, reject);
    feed.port.onmessage = ({ data: { index, page } }) => {
      samples.set(page[0], index * PAGE_FRAMES);
      if (--left === 0) resolve();
    };
    feed.port.postMessage({ pages, spent: [] });
  });
  feed.close();
  return samples.subarray(0, stream.length);
}

const allPages = ({ length }) => [...Array(Math.ceil(length / PAGE_FRAMES)).keys()];

describe.each([
  ['WebCodecs', {}],
  ['no WebCodecs', WITHOUT_WEBCODECS],
])('with %s, a stream', (_, options) => {
  test.each(GAPLESS)('of %s is the whole decoding, sample for sample', async (name) => {
    const whole = await decodeWhole(name);
    const stream = await openStream(new URL(urlOf(name), location.href).href, options);
    expect(stream).toMatchObject({
      sampleRate: whole.sampleRate,
      channelCount: whole.channels.length,
      length: 3 * whole.sampleRate,
    });
    // WebKitGTK's whole decoding of Vorbis has one sample too many.
    const expected = whole.channels[0].subarray(0, stream.length);
    expect(differenceDb(await readPages(stream, allPages(stream)), expected)).toBeLessThan(-80);
  });

  // WebM counts time in whole milliseconds.
  test.each([...GAPLESS.map((name) => [name, 0.25]), ['opus.webm', 1]])(
    'of %s that is entered in the middle is in place to %s ms',
    async (name, limit) => {
      const stream = await openStream(await blobOf(name), options);
      const samples = await readPages(stream, [Math.floor((2.5 * stream.sampleRate) / PAGE_FRAMES)]);
      expect(Math.abs(latenessMs(samples, stream.sampleRate, 2.5))).toBeLessThan(limit);
    },
  );
});

test.each(['opus.webm', ...PADDED])('a stream of %s has the same samples with and without WebCodecs', async (name) => {
  const usual = await openStream(await blobOf(name));
  const fallback = await openStream(await blobOf(name), WITHOUT_WEBCODECS);
  expect(fallback.length).toBe(usual.length);
  // Firefox's decodeAudioData drops the first packet of AAC, which is the encoder's silence.
  const samplesOf = async (stream) => (await readPages(stream, allPages(stream))).subarray(1024);
  expect(differenceDb(await samplesOf(fallback), await samplesOf(usual))).toBeLessThan(-80);
});

describe('a stream', () => {
  test('of WAV files that are joined end to end has all their sound, and none of their headers', async () => {
    const part = tone(440, 0.5);
    const stream = await openStream(new Blob([wavBytes(part), wavBytes(part), wavBytes(part)]));
    expect(stream.length).toBe(72000);
    const expected = [0, 1, 2].flatMap(() => [...part.channels[0]]);
    expect(differenceDb(await readPages(stream, allPages(stream)), expected)).toBeLessThan(-80);
  });

  test.each([
    ['front left, front right and LFE', 0xb, 0.1],
    ['front left, front right and side left', 0x203, 0.1 + 0.4 * Math.SQRT1_2],
    ['back centre last', 0x103, 0.3],
  ])('of a WAV file is mixed down by its channel mask: %s', async (_, mask, left) => {
    const frames = Int16Array.from({ length: 3 * 4800 }, (_, i) => Math.round([0.1, 0.2, 0.4][i % 3] * 32768));
    const words = (...values) => Uint32Array.from(values);
    const format = words(40, 0x3fffe, 48000, 6 * 48000, 0x100006, 0x100016, mask, 1, 0x100000, 0xaa000080, 0x719b3800);
    const file = new Blob([
      'RIFF',
      words(60 + frames.byteLength),
      'WAVEfmt ',
      format,
      'data',
      words(frames.byteLength),
      frames,
    ]);
    expect((await readPages(await openStream(file), [0]))[2400]).toBeCloseTo(left, 3);
    expect((await decodeAudio(await file.arrayBuffer())).channels[0][2400]).toBeCloseTo(left, 3);
  });

  test('of an MP3 file that does not state its length, or states a wrong one, is measured to its end', async () => {
    const mp3 = await blobOf('gapless.mp3');
    const files = [await blobOf('unstated.mp3'), new Blob([mp3, mp3]), mp3.slice(0, mp3.size / 2)];
    const streams = await Promise.all(files.map((file) => openStream(file)));
    const errors = [4, 6, 1.5].map((seconds, index) => streams[index].length / streams[index].sampleRate - seconds);
    expect(largest(errors)).toBeLessThan(0.15);
  });

  test('of a FLAC file that has been cut says so', async () => {
    const flac = await blobOf('sound.flac');
    const stream = await openStream(flac.slice(0, flac.size / 3));
    // Firefox's decoder refuses the half frame at the cut.
    await expect(readPages(stream, allPages(stream))).rejects.toMatch(/ends sooner than it says|encoding/);
  });

  test('is refused for Ogg files that have been joined', async () => {
    const [first, second] = [await blobOf('opus.ogg'), new Uint8Array(await (await blobOf('opus.ogg')).arrayBuffer())];
    // Gives each page of the second another serial number.
    second.forEach((_, at) => String.fromCharCode(...second.subarray(at, at + 4)) === 'OggS' && second[at + 14]++);
    await expect(openStream(new Blob([first, second]))).rejects.toThrow(/several Ogg streams/);
  });

  test('is refused, with the reason, for bytes that are no audio', async () => {
    await expect(openStream(new Blob(['These bytes are not sound. '.repeat(999)]))).rejects.toThrow(/format/);
  });
});

describe('gapless data', () => {
  test.each([...GAPLESS, 'opus.webm'])('is honoured in %s', async (name) => {
    const { channels, sampleRate } = await decodeWhole(name);
    expect(Math.abs(latenessMs(channels[0], sampleRate, 0.5))).toBeLessThan(0.75);
    expect(channels[0].length / sampleRate).toBeCloseTo(3, 2);
  });

  test.each([0, Infinity])('that is missing is a warning, with streamAbove at %s', async (streamAbove) => {
    const mixer = createMixer({ context: await openContext(), streamAbove });
    onTestFinished(() => mixer.dispose());
    const warned = [];
    for (const name of [...GAPLESS, 'opus.webm', ...PADDED]) {
      const warnings = await mixer.preload(timelineOf(withClip({ src: urlOf(name) })));
      warned.push(...warnings.map(({ code, message }) => [code, /files\/(.*?)"/.exec(message)[1]]));
    }
    expect(warned).toEqual(PADDED.map((name) => ['not-gapless', name]));
  });

  test("that is missing is made up for by the clip's offset, which ends the warning", async () => {
    const src = urlOf('padded.mp3');
    const late = async (clip) => latenessMs((await renderAudio(timelineOf(withClip(clip)))).channels[0], 48000, 0.5);
    const offset = (await late({ src })) / 1000;
    expect(offset).toBeGreaterThan(0.02);
    expect(await late({ src, offset })).toBeCloseTo(0, 1);
    const mixer = createMixer({ context: await openContext() });
    expect(await mixer.preload(timelineOf(withClip({ src, offset })))).toEqual([]);
  });
});

test('a long file is measured from its header, without being decoded', async () => {
  const tracks = [{ type: 'audio', clips: [{ src: '/long/3600.wav', at: 2 }] }];
  expect(await loadTimeline({ version: 1, tracks })).toMatchObject({ duration: 3602, warnings: [] });
});
