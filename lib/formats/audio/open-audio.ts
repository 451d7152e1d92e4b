import { LONGEST_SOUND_SECONDS } from '../../compiler/index.js';
import { reasonOf } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import type { Remarks } from '../remarks.js';
import type { ByteFile } from './byte-file.js';
import { findSound } from './find-sound.js';
import { guessSpeakers, playableChannels } from './headers/audio-data.js';
import { type Blocks, damaged, MIXED_DOWN, type PcmFrames, type Sound, tooLong } from './sound.js';

/** An audio file whose header has been read. It holds nothing that needs closing. */
export interface OpenAudio {
  readonly codec: string;
  readonly sampleRate: number;
  /** 1 or 2, after mixing down. */
  readonly channelCount: number;
  /** In frames, if it is stated and plausible. It is exact for WAV; a damaged file of another kind may differ. */
  readonly length: number | undefined;
  /**
   * The whole sound in order, in bounded memory: trimmed by its gapless data, and finite. Damage is remarked on as it
   * is met. Leaving early frees the decoder, and ends any child process.
   */
  blocks(): AsyncGenerator<Float32Array[], void>;
  /** Of an uncompressed WAV file in one part, so that any frames can be read by themselves. */
  readonly pcm?: PcmFrames;
}

/** Finds a file's format from its content. It and its blocks reject only with a `FormatError`. */
export async function openAudio(file: ByteFile, remarks: Remarks): Promise<OpenAudio> {
  const sound = await findSound(file, remarks).catch(refuse);
  const { codec, sampleRate, channelCount, length, pcm } = sound;
  if (length !== undefined && length > LONGEST_SOUND_SECONDS * sampleRate) throw tooLong();
  if (length === 0) remarks.addOnce('The file has no sound in it.');
  if (channelCount > 2) {
    const guess = sound.speakers
      ? ''
      : ' The file does not say which is which, so all are kept, as if in the usual order.';
    remarks.addOnce(`Its ${channelCount} ${MIXED_DOWN}${guess}`);
  }
  const speakers = sound.speakers ?? guessSpeakers(channelCount);
  const mix = (channels: Float32Array[]): Float32Array[] => playableChannels(channels, speakers);
  return {
    codec,
    sampleRate,
    channelCount: Math.min(2, channelCount),
    length,
    blocks: () => playableBlocks(sound, mix),
    ...(pcm && { pcm: { ...pcm, decode: (bytes) => mix(pcm.decode(bytes)) } }),
  };
}

async function* playableBlocks(sound: Sound, mix: (channels: Float32Array[]) => Float32Array[]): Blocks {
  let frames = 0;
  try {
    for await (const block of sound.blocks()) {
      frames += block[0]!.length;
      if (frames > LONGEST_SOUND_SECONDS * sound.sampleRate) throw tooLong();
      if (block[0]!.length > 0) yield mix(block);
    }
  } catch (error) {
    refuse(error);
  }
  if (frames === 0 && sound.length !== 0) throw damaged(`None of its ${sound.codec} can be decoded`);
}

/** For what is not the file's fault: a disk that fails, or a decoder that does not load. */
export function refuse(error: unknown): never {
  throw error instanceof FormatError
    ? error
    : new FormatError(`Reading it failed: ${reasonOf(error).replace(/\.$/, '')}.`);
}
