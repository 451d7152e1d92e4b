/** Decodes MP4, raw AAC and Matroska files with `decodeAudioData`, and corrects what browsers do to their ends. */
import { type PcmAudio, playableChannels } from '../../../core/index.js';
import { fileOf } from '../byte-file.js';
import { type Mp4Gapless, readMp4Gapless } from '../containers/mp4-gapless.js';
import { checkSampleCount, MOST_SAMPLES, trim } from '../sound.js';
import { hasUpperBand, HIGHEST_CORE_RATE } from './detect-he-aac.js';

/** Decodes an M4A file for a game, with no demuxer to download. */
export async function decodeM4a(bytes: Uint8Array): Promise<PcmAudio> {
  const gapless = await readMp4Gapless(fileOf(bytes));
  const { sampleRate, channels } = await decodeInBrowser(bytes, gapless);
  const length = Math.round((gapless.seconds ?? Infinity) * sampleRate);
  return { sampleRate, channels: playableChannels(trim(channels, 0, length)) };
}

/**
 * Decodes a whole file with `decodeAudioData`. That resamples to the requested rate and never reports the file's own.
 * So a file with a low stated rate, which may be HE-AAC, is first tried at twice that rate.
 */
export async function decodeInBrowser(bytes: Uint8Array, stated: Mp4Gapless): Promise<PcmAudio> {
  const { sampleRate: statedRate = 48000, seconds = 0, iTunesTag, editDuration } = stated;
  async function decodeAt(sampleRate: number): Promise<PcmAudio> {
    // `decodeAudioData` detaches the buffer that it is given.
    const copy = new Uint8Array(bytes);
    // Firefox ignores iTunes' tag and Chromium may trim too much by it, so the tag is hidden and applied below.
    if (iTunesTag) copy[iTunesTag.offset] = '_'.charCodeAt(0);
    // WebKitGTK drops the whole packet in which an edit ends, so the edit is made a second longer. The caller trims the end.
    if (editDuration) {
      const view = new DataView(copy.buffer, editDuration.offset);
      view.setUint32(0, Math.min(0x7fffffff, view.getUint32(0) + editDuration.ticksPerSecond));
    }
    const buffer = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(copy.buffer);
    const channels = Array.from({ length: buffer.numberOfChannels }, (_, channel) => buffer.getChannelData(channel));
    return { sampleRate, channels: trim(channels, Math.round((iTunesTag?.skipSeconds ?? 0) * sampleRate)) };
  }
  checkSampleCount(seconds * statedRate);
  if (statedRate <= HIGHEST_CORE_RATE && 2 * seconds * statedRate <= MOST_SAMPLES) {
    const doubled = await decodeAt(2 * statedRate);
    if (hasUpperBand(doubled.channels)) return doubled;
  }
  return decodeAt(statedRate);
}
