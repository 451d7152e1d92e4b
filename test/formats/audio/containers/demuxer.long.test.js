// Each of our corrections to Mediabunny, with a file that needs it. When Mediabunny gets a file right, the correction can go.
import { ALL_FORMATS, BufferSource, Input, Logging, LogLevel } from 'mediabunny';
import { describe, expect, test } from 'vitest';
import { fileOf, readView } from '../../../../lib/formats/audio/byte-file.ts';
import { isFlacCutShort } from '../../../../lib/formats/audio/containers/flac-frames.ts';
import { openAudio } from '../../../../lib/formats/audio/open-audio.ts';
import { readAudio } from '../../../../lib/formats/audio/read-audio.ts';
import { Remarks } from '../../../../lib/formats/remarks.ts';
import { encode, fixture, hasFfmpeg, messagesOf } from '../reference.js';
import { join } from '../wav-parts.js';

const twice = (name) => join(fixture(name), fixture(name));
const lengthOf = async (bytes) => (await readAudio(bytes)).channels[0].length;

async function lengthByMediabunny(bytes) {
  const track = await new Input({ source: new BufferSource(bytes), formats: ALL_FORMATS }).getPrimaryAudioTrack();
  return track ? Math.round((await track.computeDuration()) * (await track.getSampleRate())) : 0;
}

async function expectCorrected(bytes, length) {
  expect(await lengthOf(bytes)).toBe(length);
  expect(await lengthByMediabunny(bytes)).not.toBe(length);
}

function withHole(name) {
  const bytes = fixture(name);
  return bytes.fill(0x55, bytes.length >> 1, (bytes.length >> 1) + 700);
}

/** padded.mp3 is in joint stereo. Some encoders switch between that and plain stereo from frame to frame. */
function withStereoFirstFrame() {
  const bytes = Buffer.from(fixture('padded.mp3'));
  bytes[bytes.indexOf(0xff) + 3] ^= 0x40;
  return bytes;
}

describe('readAudio gives the exact length, and Mediabunny alone does not, of', () => {
  test.each([
    ['an MP3 file with padding at its end', fixture('gapless.mp3'), 132300],
    ['an MP3 file with a hole', withHole('gapless.mp3'), 132300],
    ['an MP3 file whose stereo mode changes after one frame', withStereoFirstFrame(), 116 * 1152],
    ['joined MP3 files', twice('gapless.mp3'), 233 * 1152 - 1105],
    ['a FLAC file with a hole', withHole('sound.flac'), 66150],
    ['joined FLAC files', twice('sound.flac'), 2 * 66150],
    ['a Vorbis file with padding at its end', fixture('vorbis.ogg'), 132300],
    ['an Opus file with padding at its end', fixture('opus.ogg'), 144000],
    ['an Ogg file with a hole', withHole('opus.ogg'), 144000],
    ['chained Ogg streams', twice('vorbis.ogg'), 2 * 132300],
  ])('%s', (_, bytes, length) => expectCorrected(bytes, length));

  test.runIf(hasFfmpeg)('a FLAC file that is joined to a longer silence, whose frames fit into one packet', () => {
    const sources = ['sine=d=0.5', 'anullsrc=r=44100:cl=mono,atrim=end=2'];
    const parts = sources.map((source) => encode(source, '-sample_fmt s16 -metadata_header_padding 0 -f flac'));
    return expectCorrected(join(...parts), 2.5 * 44100);
  });

  test.runIf(hasFfmpeg)('Ogg FLAC', () => expectCorrected(encode('sine=d=0.1', '-c:a flac -f ogg'), 4410));

  test.runIf(hasFfmpeg)('an M4A file whose edit ends before its packets do', () => {
    const bytes = Buffer.from(fixture('gapless.m4a'));
    bytes.writeUInt32BE(2000, bytes.lastIndexOf('elst') + 12);
    return expectCorrected(bytes, 96000);
  });

  test.runIf(hasFfmpeg)('a FLAC file that is joined to one with larger frames', () => {
    const sources = ['sine=d=0.5', 'anullsrc=r=44100:cl=mono,atrim=end=2', 'anoisesrc=r=44100:d=0.5'];
    return expectCorrected(join(...sources.map((source) => encode(source, '-sample_fmt s16', 'a.flac'))), 3 * 44100);
  });
});

test.each([
  ['whole', fixture('sound.flac'), false],
  ['whole, with a tag after it', join(fixture('sound.flac'), 'TAG', new Uint8Array(125).fill(32)), false],
  ['cut inside its last frame', fixture('sound.flac').subarray(0, -20), true],
  ['cut in the middle', fixture('sound.flac').subarray(0, 20000), true],
])('the end of a FLAC file that is %s shows whether it is cut short', async (_, bytes, isCut) => {
  const file = fileOf(bytes);
  expect(await isFlacCutShort(file, await readView(file, 0, 4096))).toBe(isCut);
});

test('a FLAC file whose first frame is damaged keeps the time of the rest', async () => {
  const bytes = Buffer.from(fixture('sound.flac'));
  const start = bytes.indexOf(Uint8Array.of(0xff, 0xf8), 42);
  const audio = await readAudio(bytes.fill(0, start, start + 4));
  expect([audio.channels[0].length, messagesOf(audio)]).toEqual([66150, [expect.stringMatching(/damaged/)]]);
});

test('a disk that fails while Mediabunny reads from it is an error, not damage', async () => {
  const bytes = fixture('gapless.mp3');
  let isBroken = false;
  const read = async (start, end) => {
    if (isBroken) throw new Error('the disk is gone');
    return bytes.subarray(start, end);
  };
  const audio = await openAudio({ size: bytes.length, read }, new Remarks());
  isBroken = true;
  await expect(audio.blocks().next()).rejects.toThrow(/Reading it failed: the disk is gone/);
});

test("a game's own log level for Mediabunny is left as it was", async () => {
  Logging.level = LogLevel.Warnings;
  await Promise.all(['gapless.mp3', 'sound.flac'].map((name) => readAudio(fixture(name))));
  expect(Logging.level).toBe(LogLevel.Warnings);
});

test('an MP3 file of more frames than one run has is read without a gap or a remark on damage', async () => {
  // A frame of MPEG 2.5 in mono at 8 kHz and 8 kbit/s, with 576 samples of silence.
  const frame = join([0xff, 0xe3, 0x18, 0xc0], new Uint8Array(68));
  const audio = await readAudio(Buffer.alloc(9000 * frame.length, frame));
  expect([audio.channels[0].length, messagesOf(audio)]).toEqual([9000 * 576, [expect.stringMatching(/gapless/)]]);
});
