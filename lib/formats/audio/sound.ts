/** What the readers of all audio formats share: their result, their limits and their messages. */
import { LONGEST_SOUND_SECONDS } from '../../compiler/index.js';
import { createChannels, HIGHEST_SAMPLE_RATE, LOWEST_SAMPLE_RATE, type Speaker, speakersOf } from '../../core/index.js';
import { FormatError } from '../format-error.js';

/** Twice the 128 channels of a Dolby Atmos master. */
export const MOST_FILE_CHANNELS = 256;
/** The limit of `readAudio`, over both channels: 1 GiB, or 46 minutes of stereo at 48 kHz. */
export const MOST_SAMPLES = 2 ** 28;
/** A longer gap is not filled with silence: the position after it is wrong, or belongs to another recording. */
const LONGEST_GAP_SECONDS = 30;
const SILENCE_FRAMES = 2 ** 15;

/** Decoded sound in order. Each block has one array for each channel. */
export type Blocks = AsyncGenerator<Float32Array[], void>;

export interface SoundFormat {
  readonly codec: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** What each channel is, if the file or its codec says. */
  readonly speakers?: readonly Speaker[] | undefined;
}

/** An audio file whose header has been read. Nothing has to be closed. */
export interface Sound extends SoundFormat {
  /** The stated length in frames. It is exact for WAV, and may be wrong for a damaged file of another kind. */
  readonly length: number | undefined;
  /** Decodes the whole sound, trimmed by its gapless data. Leaving the loop early frees the decoder or ends ffmpeg. */
  blocks(): Blocks;
  /** Random access to an uncompressed WAV file in one part. `offset` is that of the first frame. */
  readonly pcm?: { readonly offset: number; readonly frameBytes: number; decode(bytes: Uint8Array): Float32Array[] };
}

export const EXPORT_FIX = 'Export it as WAV, FLAC, Ogg Vorbis, Opus or MP3.';
export const CUT_SHORT =
  'The file ends sooner than it says, so the end of the sound is missing. Copy or export it again.';
export const DAMAGED = 'Part of the file is damaged, and its sound is missing. Copy or export it again.';

export function notGapless(codec: string): string {
  return `This ${codec} file has no gapless data, so it starts with up to 70 ms of its encoder's silence. Export it again, or skip the silence with the clip's "offset".`;
}

export function damaged(what: string): FormatError {
  return new FormatError(`${what}. The file is damaged or cut short: copy or export it again.`);
}

export function unsupported(what: string): FormatError {
  return new FormatError(`It is ${what}, which cannot be read. ${EXPORT_FIX}`);
}

export function checkDuration(seconds: number): void {
  if (seconds <= LONGEST_SOUND_SECONDS) return;
  throw new FormatError(
    `It is longer than the limit of ${LONGEST_SOUND_SECONDS / 3600} hours, or says so. Split it, or export it again.`,
  );
}

export function checkSampleCount(count: number): void {
  if (count <= MOST_SAMPLES) return;
  const limit = MOST_SAMPLES.toLocaleString('en');
  throw new FormatError(`It has more than the ${limit} samples that can be decoded at once, or says so. Split it.`);
}

/** Throws if the sample rate or channel count is out of range. Call it before allocating memory based on a header. */
export function checkFormat({ sampleRate, channelCount }: Omit<SoundFormat, 'codec'>): void {
  if (sampleRate < LOWEST_SAMPLE_RATE || sampleRate > HIGHEST_SAMPLE_RATE) {
    throw new FormatError(
      `Its sample rate is ${sampleRate} Hz, and must be from ${LOWEST_SAMPLE_RATE} to ${HIGHEST_SAMPLE_RATE}. Export it again.`,
    );
  }
  if (channelCount < 1 || channelCount > MOST_FILE_CHANNELS) {
    throw new FormatError(
      `It has ${channelCount} channels, and must have from 1 to ${MOST_FILE_CHANNELS}. Export it again.`,
    );
  }
}

/**
 * The stereo gains of each channel. If the file does not name its channels, the usual order is assumed. The channel in
 * the place of the LFE (subwoofer) is then mixed in and not dropped, because it may hold any sound.
 */
export function speakersFor({ speakers, channelCount }: SoundFormat): readonly Speaker[] {
  return speakers ?? speakersOf(channelCount).map(([left, right]) => (left + right > 0 ? [left, right] : [0.5, 0.5]));
}

/** The frames [from, to) of a block. */
export function trim(channels: readonly Float32Array[], from: number, to = Infinity): Float32Array[] {
  return channels.map((samples) => samples.subarray(Math.max(0, from), Math.max(0, to)));
}

/** Gives silence in place of lost frames, so that the sound after them keeps its time. */
export function* fillGap(frames: number, { sampleRate, channelCount }: SoundFormat): Generator<Float32Array[], void> {
  if (frames > LONGEST_GAP_SECONDS * sampleRate) return;
  for (let left = frames; left > 0; left -= SILENCE_FRAMES)
    yield createChannels(Math.min(2, channelCount), Math.min(left, SILENCE_FRAMES));
}
