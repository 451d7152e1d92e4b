import { LONGEST_SOUND_SECONDS } from '../../compiler/index.js';
import { createChannels } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { HIGHEST_RATE, LOWEST_RATE, type Speaker } from './headers/audio-data.js';

/** Twice the 128 of a Dolby Atmos master. */
export const MOST_CHANNELS = 256;
/** Of what `readAudio` gives, over both channels: 1 GiB, or 46 minutes of stereo at 48 kHz. */
export const MOST_SAMPLES = 2 ** 28;
/** Positions that jump further than this are wrong, or belong to another recording. */
const LONGEST_GAP_SECONDS = 30;
const SILENCE_FRAMES = 2 ** 15;

export type Blocks = AsyncGenerator<Float32Array[], void>;

/** Uncompressed frames in a file. */
export interface PcmFrames {
  /** Where the first frame is, in bytes. */
  readonly offset: number;
  readonly frameBytes: number;
  /** Decodes as many whole frames as there are in the bytes. */
  decode(bytes: Uint8Array): Float32Array[];
}

/** What the reader of one format finds. */
export interface Sound {
  readonly codec: string;
  readonly sampleRate: number;
  /** In the file. */
  readonly channelCount: number;
  /** Where the file or its codec says what each channel is. */
  readonly speakers: readonly Speaker[] | undefined;
  /** In frames, where it is stated. */
  readonly length: number | undefined;
  /** Each has all of the file's channels, or is mixed down already. */
  blocks(): Blocks;
  readonly pcm?: PcmFrames;
}

export const EXPORT_FIX = 'Export it as WAV, FLAC, Ogg Vorbis, Opus or MP3.';
export const CUT_SHORT =
  'The file ends sooner than it says, so the end of the sound is missing. Copy or export it again.';
export const MIXED_DOWN = 'channels are mixed down to stereo.';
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

export function tooLong(): FormatError {
  return new FormatError(
    `It is longer than the limit of ${LONGEST_SOUND_SECONDS / 3600} hours, or says so. Split it, or export it again.`,
  );
}

export function tooLargeToHold(): FormatError {
  const limit = MOST_SAMPLES.toLocaleString('en');
  return new FormatError(`It has more than the ${limit} samples that can be decoded at once, or says so. Split it.`);
}

/** To be called before anything is sized by what a header says. */
export function checkShape(sampleRate: number, channelCount: number): void {
  if (sampleRate < LOWEST_RATE || sampleRate > HIGHEST_RATE) {
    throw new FormatError(
      `Its sample rate is ${sampleRate} Hz, and must be from ${LOWEST_RATE} to ${HIGHEST_RATE}. Export it again.`,
    );
  }
  if (channelCount < 1 || channelCount > MOST_CHANNELS) {
    throw new FormatError(
      `It has ${channelCount} channels, and must have from 1 to ${MOST_CHANNELS}. Export it again.`,
    );
  }
}

/** The frames [from, to) of a block. */
export function cut(channels: readonly Float32Array[], from: number, to = Infinity): Float32Array[] {
  return channels.map((samples) => samples.subarray(Math.max(0, from), Math.max(0, to)));
}

/** Silence in place of lost frames, so that what follows keeps its time. */
export function* fillGap(frames: number, sampleRate: number, channelCount: number): Generator<Float32Array[], void> {
  if (frames > LONGEST_GAP_SECONDS * sampleRate) return;
  for (let left = frames; left > 0; left -= SILENCE_FRAMES) {
    yield createChannels(Math.min(2, channelCount), Math.min(left, SILENCE_FRAMES));
  }
}
