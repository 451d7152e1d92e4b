import { createChannels, type PcmAudio } from '../../core/index.js';
import { inFile } from '../format-error.js';
import { type Remark, Remarks } from '../remarks.js';
import { fileOf, viewOf } from './byte-file.js';
import { openAudio, type OpenAudio, throwFormatError } from './open-audio.js';
import { checkSampleCount } from './sound.js';

/** Settings for {@link readAudio}. */
export interface ReadAudioOptions {
  /** The file's name, for messages. The format is never taken from it. */
  readonly name?: string;
}

/** A file's sound, in mono or stereo. */
export interface DecodedAudio extends PcmAudio {
  /** One array of samples for each channel, all of one length. */
  readonly channels: Float32Array[];
  /** What was missing, mixed down or assumed. */
  readonly remarks: readonly Remark[];
}

/** 128 MiB. A longer file that does not state its length is decoded twice: once to count its samples, and once to keep them. */
const MOST_UNSTATED_SAMPLES = 2 ** 25;

/**
 * Decodes a WAV, FLAC, Ogg Vorbis, Opus, MP3, M4A, AAC or WebM file at its own sample rate. The bytes are left as they
 * are. A file that cannot be read is a {@link FormatError}.
 */
export async function readAudio(
  bytes: Uint8Array | ArrayBuffer,
  options: ReadAudioOptions = {},
): Promise<DecodedAudio> {
  const file = fileOf(viewOf(bytes, 'readAudio'));
  const remarks = new Remarks();
  try {
    const audio = await openAudio(file, remarks);
    const channels = await collect(audio).catch(throwFormatError);
    return { sampleRate: audio.sampleRate, channels, remarks: remarks.list };
  } catch (error) {
    throw inFile(error, options.name);
  }
}

/** Decodes the whole sound. Memory is allocated only for samples that are known to exist. */
async function collect(audio: OpenAudio): Promise<Float32Array[]> {
  const { channelCount, length: stated = 0 } = audio;
  checkSampleCount(stated * channelCount);
  if (audio.pcm) return join(audio.blocks(), channelCount, stated);

  let kept: Float32Array[][] | undefined = [];
  let length = 0;
  for await (const block of audio.blocks()) {
    length += block[0]!.length;
    checkSampleCount(length * channelCount);
    if (length > stated && length * channelCount > MOST_UNSTATED_SAMPLES) kept = undefined;
    kept?.push(block);
  }
  return join(kept ?? audio.blocks(), channelCount, length);
}

async function join(
  blocks: AsyncIterable<Float32Array[]> | Float32Array[][],
  channelCount: number,
  length: number,
): Promise<Float32Array[]> {
  const channels = createChannels(channelCount, length);
  let at = 0;
  for await (const block of blocks) {
    channels.forEach((samples, channel) => samples.set(block[channel]!, at));
    at += block[0]!.length;
  }
  return channels;
}
