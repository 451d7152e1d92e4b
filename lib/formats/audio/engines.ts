import { FormatError } from '../format-error.js';
import type { FlacInfo } from './flac-frames.js';
import type { Engine } from './packet-decoder.js';
import { damaged } from './sound.js';

export interface OpusLayout {
  readonly channels: number;
  readonly streamCount: number;
  readonly coupledStreamCount: number;
  readonly channelMappingTable: number[];
}

interface Decoded {
  readonly channelData: Float32Array[];
  readonly errors: readonly unknown[];
}

/** The smallest that there is: the magic number and the version. */
const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

/** Where WebAssembly may not run, a decoder's `ready` never settles, so that is tried first. */
async function load<Decoder>(importDecoder: () => Promise<Decoder>): Promise<Decoder> {
  try {
    await WebAssembly.compile(Uint8Array.from(EMPTY_MODULE));
  } catch {
    throw new FormatError(
      "Its decoder needs WebAssembly, which is not allowed here. Add 'wasm-unsafe-eval' to the Content-Security-Policy, or use a WAV file.",
    );
  }
  return importDecoder();
}

function channelsOf({ channelData, errors }: Decoded, channelCount: number): Float32Array[] | undefined {
  return errors.length === 0 && channelData.length === channelCount ? channelData : undefined;
}

export async function flacEngine({ channelCount, bits }: FlacInfo): Promise<Engine> {
  const decoder = new (await load(() => import('@wasm-audio-decoders/flac'))).FLACDecoder();
  await decoder.ready;
  const fullScale = 2 ** (bits - 1);
  return {
    async decode(frame) {
      const channels = channelsOf(await decoder.decodeFrames([frame]), channelCount);
      // It divides by one less than full scale, so the integers are recovered and scaled as those of a WAV file are.
      for (const samples of channels ?? []) {
        for (let i = 0; i < samples.length; i++)
          samples[i] = (Math.round(samples[i]! * (fullScale - 1)) | 0) / fullScale;
      }
      return channels;
    },
  };
}

export async function vorbisEngine(
  identification: Uint8Array,
  setup: Uint8Array,
  channelCount: number,
): Promise<Engine> {
  const decoder = new (await load(() => import('@wasm-audio-decoders/ogg-vorbis'))).OggVorbisDecoder();
  await decoder.ready;
  // It takes pages, and uses only these fields of them. With a packet to a page, its memory stays small.
  const decodePage = (data: Uint8Array, packets: readonly Uint8Array[]): Promise<Decoded> => {
    const page = { data, codecFrames: packets.map((packet) => ({ data: packet, header: { vorbisSetup: setup } })) };
    return decoder.decodeOggPages([page as never]);
  };
  await decodePage(identification, []).catch(() => {
    throw damaged('Its Vorbis header cannot be read');
  });
  const nothing = new Uint8Array();
  return { decode: async (packet) => channelsOf(await decodePage(nothing, [packet]), channelCount) };
}

export async function opusEngine(layout: OpusLayout, gain: number): Promise<Engine> {
  const decoder = new (await load(() => import('opus-decoder'))).OpusDecoder(layout);
  await decoder.ready;
  return {
    decode(packet) {
      const channels = channelsOf(decoder.decodeFrame(packet), layout.channels);
      if (gain !== 1)
        for (const samples of channels ?? []) for (let i = 0; i < samples.length; i++) samples[i]! *= gain;
      return channels;
    },
  };
}

/** It always gives two channels. */
export async function mpegEngine(): Promise<Engine> {
  const decoder = new (await load(() => import('mpg123-decoder'))).MPEGDecoder({ enableGapless: false });
  await decoder.ready;
  return { decode: (frame) => channelsOf(decoder.decodeFrame(frame), 2) };
}
