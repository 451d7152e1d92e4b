import { FormatError } from '../format-error.js';
import type { Remarks } from '../remarks.js';
import { hasUpperBand } from './aac-rate.js';
import { type ByteFile, readFields } from './byte-file.js';
import { type FfmpegJob, runFfmpeg } from './ffmpeg.js';
import { AAC_RATES, HIGHEST_CORE_RATE } from './headers/aac-rates.js';
import { speakersOf } from './headers/audio-data.js';
import { type Mp4Track, readMp4 } from './mp4.js';
import {
  type Blocks,
  cut,
  CUT_SHORT,
  EXPORT_FIX,
  MOST_SAMPLES,
  notGapless,
  type Sound,
  tooLargeToHold,
} from './sound.js';

const AAC_DECODERS = ['aac'];
const FREE_DECODERS = ['opus', 'libopus', 'vorbis', 'flac'];
/** An MP4 file's duration may be rounded up, or count a packet that a decoder drops. */
const SLACK_FRAMES = 2048;

/** A file that is left to the browser's decoder, or else to ffmpeg. */
interface Hosted extends FfmpegJob, Omit<Mp4Track, 'isGapless'> {}

export async function openMp4(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const track = await readMp4(file, remarks);
  if (!track.isGapless) remarks.addOnce(notGapless(track.codec));
  const decoders = [...AAC_DECODERS, ...FREE_DECODERS];
  return openHosted(
    file,
    { ...track, name: `${track.codec} in an MP4 or M4A file`, demuxer: 'mp4', decoders },
    remarks,
  );
}

export async function openAdts(file: ByteFile, start: number, remarks: Remarks): Promise<Sound> {
  const sampleRate = AAC_RATES[((await readFields(file, start, 4)).uint(2, 1) >> 2) & 15] ?? 48000;
  remarks.addOnce(notGapless('AAC'));
  return openHosted(
    file,
    {
      codec: 'AAC',
      name: 'AAC',
      demuxer: 'aac',
      decoders: AAC_DECODERS,
      sampleRate,
      mayHaveSbr: true,
      seconds: undefined,
    },
    remarks,
  );
}

export function openMatroska(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const job = { name: 'WebM or Matroska', demuxer: 'matroska', decoders: [...AAC_DECODERS, ...FREE_DECODERS] };
  return openHosted(file, { ...job, codec: 'WebM', sampleRate: 48000, seconds: undefined }, remarks);
}

async function openHosted(file: ByteFile, hosted: Hosted, remarks: Remarks): Promise<Sound> {
  const hasWebAudio = typeof OfflineAudioContext !== 'undefined';
  const sound = await (hasWebAudio ? openInBrowser(file, hosted) : openInFfmpeg(file, hosted, remarks));
  if (hosted.seconds === undefined) return sound;
  // Both drop the encoder's silence at the start, but not all drop that at the end.
  const length = Math.round(hosted.seconds * sound.sampleRate);
  async function* blocks(): Blocks {
    let passed = 0;
    for await (const block of sound.blocks()) {
      yield cut(block, 0, length - passed);
      passed += block[0]!.length;
    }
    if (passed < length - SLACK_FRAMES) remarks.addOnce(CUT_SHORT);
  }
  return { ...sound, length, blocks };
}

/** Only decoding tells the true rate and channels of AAC. */
async function openInFfmpeg(file: ByteFile, hosted: Hosted, remarks: Remarks): Promise<Sound> {
  const opening = runFfmpeg(file, hosted, remarks);
  const { sampleRate, channelCount, channelMask } = (await opening.next()).value![0];
  await opening.return();
  async function* blocks(): Blocks {
    for await (const [, channels] of runFfmpeg(file, hosted, remarks)) yield channels;
  }
  const speakers = channelMask ? speakersOf(channelCount, channelMask) : undefined;
  return { codec: hosted.codec, sampleRate, channelCount, speakers, length: undefined, blocks };
}

/** A browser decodes only whole files. It resamples them to the rate that it is asked for, and never tells their own. */
async function openInBrowser(file: ByteFile, hosted: Hosted): Promise<Sound> {
  const { codec, seconds = 0, tag } = hosted;
  let { sampleRate } = hosted;
  let whole: Float32Array[] | undefined;
  if (hosted.mayHaveSbr && sampleRate <= HIGHEST_CORE_RATE && 2 * seconds * sampleRate <= MOST_SAMPLES) {
    const doubled = await decodeInBrowser(file, hosted, 2 * sampleRate);
    if (hasUpperBand(doubled)) [whole, sampleRate] = [doubled, 2 * sampleRate];
  }
  if (seconds * sampleRate > MOST_SAMPLES) throw tooLargeToHold();
  whole ??= await decodeInBrowser(file, hosted, sampleRate);
  const channelCount = whole.length;
  const channels = cut(whole, Math.round((tag?.skipSeconds ?? 0) * sampleRate));
  async function* blocks(): Blocks {
    yield await Promise.resolve(channels);
  }
  return { codec, sampleRate, channelCount, speakers: speakersOf(channelCount), length: channels[0]!.length, blocks };
}

async function decodeInBrowser(
  file: ByteFile,
  { name, tag, editDuration }: Hosted,
  sampleRate: number,
): Promise<Float32Array[]> {
  // Decoding takes its buffer away.
  const copy = new Uint8Array((await readFields(file, 0, file.size)).bytes);
  // Firefox ignores iTunes' tag and Chromium may trim too much by it, so it is hidden from both, and applied here.
  if (tag) copy[tag.offset] = '_'.charCodeAt(0);
  // WebKitGTK drops the whole packet in which an edit ends. So the edit is made a second longer, and is cut afterwards.
  if (editDuration) {
    const view = new DataView(copy.buffer, editDuration.offset);
    view.setUint32(0, Math.min(0x7fffffff, view.getUint32(0) + editDuration.ticksPerSecond));
  }
  try {
    const buffer = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(copy.buffer);
    return Array.from({ length: buffer.numberOfChannels }, (_, channel) => buffer.getChannelData(channel));
  } catch {
    throw new FormatError(`It is ${name}, and it is damaged or this browser has no decoder for it. ${EXPORT_FIX}`);
  }
}
