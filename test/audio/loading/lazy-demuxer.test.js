import { decodeAudio } from 'twopop/audio';
import { expect, test, vi } from 'vitest';
import { withItunesTag } from '../../formats/audio/mp4-parts.js';
import { fixture } from '../../formats/audio/reference.js';
import { wav } from '../../formats/audio/wav-parts.js';

vi.mock('mediabunny', () => {
  throw new Error('Mediabunny was loaded');
});

/** A browser that refuses Ogg, and decodes an M4A file to four seconds of silence. */
class OfflineAudioContext {
  constructor(_channels, _length, sampleRate) {
    this.sampleRate = sampleRate;
  }

  async decodeAudioData(buffer) {
    if (!Buffer.from(buffer).includes('ftyp')) throw new Error('Decoding failed');
    return { numberOfChannels: 1, getChannelData: () => new Float32Array(4 * this.sampleRate) };
  }
}

test.each([
  ['a WAV file of six channels', wav({ channels: 6 }, new Uint8Array(24)), 2],
  ["an M4A file with only iTunes' gapless tag", withItunesTag(fixture('padded.m4a')), 144000],
  ['Ogg Vorbis in a browser that lacks it', fixture('vorbis.ogg'), 132300],
  ['Ogg Opus in a browser that lacks it', fixture('opus.ogg'), 144000],
])('a game does not download Mediabunny to decode %s', async (_, bytes, length) => {
  vi.stubGlobal('OfflineAudioContext', OfflineAudioContext);
  expect((await decodeAudio(bytes)).channels[0]).toHaveLength(length);
});

test('a FLAC file that the browser refuses does need Mediabunny', async () => {
  await expect(decodeAudio(fixture('sound.flac'))).rejects.toThrow(/Reading it failed/);
});
