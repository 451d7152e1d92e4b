/** Opens MP4, raw AAC and Matroska files. Mediabunny reads their tracks, and the browser or else ffmpeg decodes them. */
import { speakersOf } from '../../../core/index.js';
import { FormatError } from '../../format-error.js';
import { roundTime } from '../../importer.js';
import type { Remarks } from '../../remarks.js';
import { type ByteFile, readView } from '../byte-file.js';
import { openInput, tryQuietly } from '../containers/demuxer.js';
import { type Mp4Gapless, readMp4Gapless } from '../containers/mp4-gapless.js';
import { type Blocks, CUT_SHORT, EXPORT_FIX, notGapless, type Sound, trim } from '../sound.js';
import { decodeInBrowser } from './browser-decoder.js';
import { type FfmpegInput, openWithFfmpeg } from './ffmpeg.js';

/**
 * The sound may be this much shorter than stated without a remark. An MP4 file's duration may be rounded up, or may
 * count a packet that a decoder drops.
 */
const SLACK_FRAMES = 2048;
const CODECS: Readonly<Record<string, string>> = { aac: 'AAC', opus: 'Opus', vorbis: 'Vorbis', flac: 'FLAC' };
/** The usual names of codecs that cannot be read, by their ids in an MP4 file. */
const UNSUPPORTED: Readonly<Record<string, string>> = {
  alac: 'Apple Lossless (ALAC)',
  'ac-3': 'Dolby AC-3',
  'ec-3': 'Dolby Digital Plus',
  samr: 'AMR',
  drms: 'protected AAC',
  enca: 'encrypted sound',
};

/**
 * Describes a file's first sound track. It is empty if Mediabunny cannot read the file, but decoding is still tried.
 */
interface TrackInfo {
  readonly codec?: string;
  readonly sampleRate?: number;
  readonly startSeconds?: number;
  readonly hasOtherTracks?: boolean;
  /** The reason to give if the track does not decode. */
  readonly refusal?: FormatError;
}

/** @visibleForTesting */
export async function readTrackInfo(file: ByteFile): Promise<TrackInfo> {
  const input = openInput(file);
  const info = await tryQuietly(async (): Promise<TrackInfo> => {
    const [track, other] = await input.getAudioTracks();
    if (!track && (await input.getTracks()).length === 0) return {};
    if (!track) return { refusal: new FormatError('It has no sound track. Export its sound by itself.') };
    const id = String(await track.getInternalCodecId()).replace(/[^ -~]/g, '?');
    const name = UNSUPPORTED[id] ?? (await track.getCodec())?.replace(/^pcm-.*/, 'PCM') ?? `"${id}"`;
    const codec = CODECS[name];
    if (!codec) return { refusal: new FormatError(`Its codec is ${name}, which cannot be read. ${EXPORT_FIX}`) };
    const [sampleRate, startSeconds] = [await track.getSampleRate(), await track.getFirstTimestamp()];
    return { codec, sampleRate, startSeconds, hasOtherTracks: other !== undefined };
  });
  return info ?? {};
}

export async function openMp4(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const gapless = await readMp4Gapless(file);
  const track = { ...gapless, ...(await readTrackInfo(file)) };
  const { codec = 'AAC', startSeconds = 0, seconds } = track;
  if (track.hasOtherTracks)
    remarks.addOnce('Only the first of its sound tracks is read. Export each of the others by itself.');
  if (startSeconds > 0)
    remarks.addOnce(`Its sound starts ${roundTime(startSeconds)} s into the file. That wait is left out.`);
  if (codec === 'AAC' && !track.isGapless) remarks.addOnce(notGapless(codec));
  const sound = await open({ file, name: `${codec} in an MP4 or M4A file`, demuxer: 'mp4' }, track, remarks);
  if (seconds === undefined) return sound;
  // Every decoder drops the encoder's silence at the start, but not every one drops the padding at the end.
  const length = Math.round(seconds * sound.sampleRate);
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

export async function openAdts(file: ByteFile, remarks: Remarks): Promise<Sound> {
  remarks.addOnce(notGapless('AAC'));
  return open({ file, name: 'AAC', demuxer: 'aac' }, await readTrackInfo(file), remarks);
}

export async function openMatroska(file: ByteFile, remarks: Remarks): Promise<Sound> {
  const { refusal } = await readTrackInfo(file);
  return open({ file, name: 'WebM or Matroska', demuxer: 'matroska' }, { codec: 'WebM', refusal }, remarks);
}

async function open(input: FfmpegInput, track: TrackInfo & Mp4Gapless, remarks: Remarks): Promise<Sound> {
  const { codec = 'AAC' } = track;
  try {
    const hasWebAudio = typeof OfflineAudioContext !== 'undefined';
    return { ...(await (hasWebAudio ? openInBrowser(input, track) : openWithFfmpeg(input, remarks))), codec };
  } catch (error) {
    throw track.refusal ?? error;
  }
}

async function openInBrowser(
  { file, name }: FfmpegInput,
  track: TrackInfo & Mp4Gapless,
): Promise<Omit<Sound, 'codec'>> {
  const { bytes } = await readView(file, 0, file.size);
  const { sampleRate, channels } = await decodeInBrowser(bytes, track).catch((error: unknown) => {
    if (error instanceof FormatError) throw error;
    throw new FormatError(`It is ${name}, and it is damaged or this browser has no decoder for it. ${EXPORT_FIX}`);
  });
  async function* blocks(): Blocks {
    yield await Promise.resolve([...channels]);
  }
  const channelCount = channels.length;
  return { sampleRate, channelCount, speakers: speakersOf(channelCount), length: channels[0]!.length, blocks };
}
