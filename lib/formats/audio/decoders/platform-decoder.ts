/** Opens MP4, raw AAC and Matroska files, which the browser decodes, or else ffmpeg. */
import { type ByteView, speakersOf } from '../../../core/index.js';
import { FormatError } from '../../format-error.js';
import type { Remarks } from '../../remarks.js';
import { type ByteFile, readView } from '../byte-file.js';
import { type Mp4Track, readMp4 } from '../containers/mp4.js';
import {
  type Blocks,
  checkSampleCount,
  CUT_SHORT,
  EXPORT_FIX,
  MOST_SAMPLES,
  notGapless,
  type Sound,
  trim,
} from '../sound.js';
import { AAC_RATES, hasUpperBand, HIGHEST_CORE_RATE } from './aac-rate.js';
import { type FfmpegInput, runFfmpeg } from './ffmpeg.js';

/** An MP4 file's duration may be rounded up, or may count a packet that a decoder drops. */
const SLACK_FRAMES = 2048;

type Track = FfmpegInput & Mp4Track;

export async function openMp4(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const track = await readMp4(file, remarks);
  const sound = await open({ ...track, file, name: `${track.codec} in an MP4 or M4A file`, demuxer: 'mp4' }, remarks);
  if (track.seconds === undefined) return sound;
  // Every decoder drops the encoder's silence at the start, but not every one drops the padding at the end.
  const length = Math.round(track.seconds * sound.sampleRate);
  async function* blocks(): Blocks {
    let position = 0;
    for await (const block of sound.blocks()) {
      yield trim(block, 0, length - position);
      position += block[0]!.length;
    }
    if (position < length - SLACK_FRAMES) remarks.addOnce(CUT_SHORT);
  }
  return { ...sound, length, blocks };
}

export function openAdts(file: ByteFile, firstFrame: ByteView, remarks: Remarks): Promise<Sound> {
  const sampleRate = AAC_RATES[(firstFrame.byte(2) >> 2) & 15] ?? 48000;
  remarks.addOnce(notGapless('AAC'));
  return open({ file, codec: 'AAC', name: 'AAC', demuxer: 'aac', sampleRate, mayHaveSbr: true }, remarks);
}

export function openMatroska(file: ByteFile, remarks: Remarks): Promise<Sound> {
  return open({ file, codec: 'WebM', name: 'WebM or Matroska', demuxer: 'matroska', sampleRate: 48000 }, remarks);
}

async function open(track: Track, remarks: Remarks): Promise<Sound> {
  if (typeof OfflineAudioContext !== 'undefined') return openInBrowser(track);
  // Only decoding tells the true rate and channels of AAC.
  const opening = runFfmpeg(track, remarks);
  const [format] = (await opening.next()).value!;
  await opening.return();
  async function* blocks(): Blocks {
    for await (const [, channels] of runFfmpeg(track, remarks)) yield channels;
  }
  return { ...format, codec: track.codec, length: undefined, blocks };
}

/** A browser decodes only whole files. It resamples them to the rate that it is asked for, and never tells their own. */
async function openInBrowser(track: Track): Promise<Sound> {
  const { codec, seconds = 0, iTunesTag } = track;
  let { sampleRate } = track;
  let whole: Float32Array[] | undefined;
  if (track.mayHaveSbr && sampleRate <= HIGHEST_CORE_RATE && 2 * seconds * sampleRate <= MOST_SAMPLES) {
    const doubled = await decodeInBrowser(track, 2 * sampleRate);
    if (hasUpperBand(doubled)) [whole, sampleRate] = [doubled, 2 * sampleRate];
  }
  checkSampleCount(seconds * sampleRate);
  whole ??= await decodeInBrowser(track, sampleRate);
  const channelCount = whole.length;
  const channels = trim(whole, Math.round((iTunesTag?.skipSeconds ?? 0) * sampleRate));
  async function* blocks(): Blocks {
    yield await Promise.resolve(channels);
  }
  return { codec, sampleRate, channelCount, speakers: speakersOf(channelCount), length: channels[0]!.length, blocks };
}

async function decodeInBrowser({ file, name, iTunesTag, editDuration }: Track, rate: number): Promise<Float32Array[]> {
  // `decodeAudioData` detaches the buffer that it is given.
  const copy = new Uint8Array((await readView(file, 0, file.size)).bytes);
  // Firefox ignores iTunes' tag and Chromium may trim too much by it, so the tag is hidden and the caller applies it.
  if (iTunesTag) copy[iTunesTag.offset] = '_'.charCodeAt(0);
  // WebKitGTK drops the whole packet in which an edit ends, so the edit is made a second longer and trimmed afterwards.
  if (editDuration) {
    const view = new DataView(copy.buffer, editDuration.offset);
    view.setUint32(0, Math.min(0x7fffffff, view.getUint32(0) + editDuration.ticksPerSecond));
  }
  try {
    const buffer = await new OfflineAudioContext(1, 1, rate).decodeAudioData(copy.buffer);
    return Array.from({ length: buffer.numberOfChannels }, (_, channel) => buffer.getChannelData(channel));
  } catch {
    throw new FormatError(`It is ${name}, and it is damaged or this browser has no decoder for it. ${EXPORT_FIX}`);
  }
}
