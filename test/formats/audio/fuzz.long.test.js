import fc from 'fast-check';
import { compileTimeline } from 'twopop';
import { expect, test, vi } from 'vitest';
import { fileOf } from '../../../lib/formats/audio/byte-file.ts';
import { importAudio } from '../../../lib/formats/audio/import-audio.ts';
import { readMp4Gapless } from '../../../lib/formats/audio/containers/mp4-gapless.ts';
import { readTrackInfo } from '../../../lib/formats/audio/decoders/platform-decoder.ts';
import { readAudio } from '../../../lib/formats/audio/read-audio.ts';
import { Remarks } from '../../../lib/formats/remarks.ts';
import { casesOf } from '../../support/fuzz.js';
import { withItunesTag } from './mp4-parts.js';
import { fixture, hasFfmpeg, pagesOf, sealOgg } from './reference.js';
import { adtl, chunk, cue, int, join, label, region, smpl, VARIANTS, wav } from './wav-parts.js';

const values = fc.oneof(
  fc.uint8Array({ minLength: 1, maxLength: 4 }),
  fc.constantFrom([0], [255], [0, 0, 0, 0], [255, 255, 255, 255], [1, 0, 0, 0], [0, 0, 0, 1]),
);
/** Evenly spread, which fast-check's own numbers are not. */
const places = fc.noBias(fc.nat(2 ** 20));
const damage = fc.record({
  changes: fc.array(fc.tuple(places, fc.constantFrom(64, 400, 4000, Infinity), values), { minLength: 1, maxLength: 6 }),
  end: fc.option(places, { freq: 2, nil: Infinity }),
});

/** Most changes fall near the start, where the headers are. */
function damaged(original, { changes, end }, { from = 0, mend = (bytes) => bytes }) {
  const bytes = original.slice();
  for (const [place, reach, value] of changes) {
    const at = from + (place % Math.min(reach, bytes.length - from));
    bytes.set(value.slice(0, bytes.length - at), at);
  }
  return mend(bytes).subarray(0, end === Infinity ? end : end % (2 * bytes.length));
}

async function decode(bytes) {
  const { channels } = await readAudio(bytes);
  expect(channels.every((samples) => samples.length === channels[0].length && samples.every(Number.isFinite))).toBe(
    true,
  );
}

const importAndCompile = async (bytes) =>
  compileTimeline(await importAudio(fileOf(bytes), { name: 'a' }, new Remarks()));

const marked = wav(
  {},
  new Uint8Array(40),
  cue([1, 2], [2, 5]),
  smpl([
    { id: 1, start: 2, end: 9 },
    { start: 1, end: 4 },
  ]),
  adtl(label(1, 'ab'), label(2, 'c', 'note'), region(2, 3)),
  chunk('fact', int(9, 4)),
);
const ima = wav({ tag: 0x11, bits: 4, channels: 2, frameBytes: 24 }, [...Array(70).keys()]);
const surround = wav({ channels: 6, mask: 0x3f }, [...Array(48).keys()]);
const start = (name) => fixture(name).subarray(0, 12000);
const sealed = (name) => ({ mend: (bytes) => sealOgg(bytes, pagesOf(fixture(name))) });
const movie = (bytes) => ({ from: Buffer.from(bytes).lastIndexOf('moov') - 4 });
const [m4a, tagged] = [fixture('gapless.m4a'), withItunesTag(fixture('padded.m4a'))];

test.for([
  ['WAV', 1000, decode, [...Object.values(VARIANTS), ima, surround]],
  ['WAV markers', 1000, importAndCompile, [marked]],
  ['FLAC', 40, decode, [start('sound.flac')]],
  ['MP3', 40, decode, [start('gapless.mp3'), join('ID3\x04\0\0\0\0\0\x01\0', start('unstated.mp3'))]],
  ['Ogg pages', 12, decode, [fixture('vorbis.ogg'), fixture('opus.ogg')]],
  ['Vorbis packets', 12, decode, [fixture('vorbis.ogg')], sealed('vorbis.ogg')],
  ['Opus packets', 15, decode, [fixture('opus.ogg')], sealed('opus.ogg')],
  [
    'an MP4 index',
    300,
    (bytes) => Promise.all([readMp4Gapless(fileOf(bytes)), readTrackInfo(fileOf(bytes))]),
    [m4a, tagged],
    movie(m4a),
  ],
  ...(hasFfmpeg ? [['what ffmpeg decodes', 2, decode, [m4a, fixture('opus.webm'), fixture('padded.aac')]]] : []),
])(
  'damage to %s gives a result or a FormatError, and prints nothing',
  { timeout: casesOf(60_000) },
  async ([, runs, read, files, options = {}]) => {
    const printed = ['log', 'warn', 'error'].map((method) => vi.spyOn(console, method));
    const property = fc.asyncProperty(fc.nat(files.length - 1), damage, async (index, harm) => {
      try {
        await read(damaged(files[index], harm, options));
      } catch (error) {
        // "Reading it failed" is how any other exception would be passed on.
        if (error.name !== 'FormatError' || error.message.includes('Reading it failed')) throw error;
      }
    });
    await fc.assert(property, { seed: 6, numRuns: casesOf(runs), endOnFailure: true });
    expect(printed.flatMap((spy) => spy.mock.calls)).toEqual([]);
  },
);
