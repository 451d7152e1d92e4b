/** Vorbis, Opus, FLAC and MPEG audio: their headers, and the WebAssembly packages that decode them. */
import {
  ByteView,
  decibelsToGain,
  type FlacInfo,
  readFlacInfo,
  type Speaker,
  SPEAKERS,
  speakersOf,
} from '../../../core/index.js';
import { damaged, type SoundFormat, unsupported } from '../sound.js';
import type { Codec, DecodedPacket } from './packet-decoder.js';

/** The channel orders of Vorbis and Opus by channel count, as indexes of `SPEAKERS`. The centre is second, and the LFE last. */
const VORBIS_ORDERS: Readonly<Record<number, readonly number[]>> = {
  3: [0, 2, 1],
  4: [0, 1, 4, 5],
  5: [0, 2, 1, 4, 5],
  6: [0, 2, 1, 4, 5, 3],
  7: [0, 2, 1, 9, 10, 8, 3],
  8: [0, 2, 1, 9, 10, 4, 5, 3],
};
const FLAC_COMMENT_BLOCK = 4;

/** Finds the codec from the first packet of an Ogg stream, or from the description of a track. */
export function codecOfHeader(packet: Uint8Array): Codec | undefined {
  const head = new ByteView(packet);
  if (head.has('\x01vorbis')) return vorbisCodec(head);
  if (head.has('OpusHead')) return opusCodec(head);
  if (head.has('\x7fFLAC')) return flacCodec(readFlacInfo(head, 9));
  return head.has('fLaC') ? flacCodec(readFlacInfo(head)) : undefined;
}

function vorbisSpeakers(channelCount: number): Speaker[] | undefined {
  return VORBIS_ORDERS[channelCount]?.map((index) => SPEAKERS[index]!);
}

function vorbisCodec(head: ByteView): Codec {
  const channelCount = head.byte(11);
  let vorbisSetup: Uint8Array | undefined;
  return {
    codec: 'Vorbis',
    sampleRate: head.uint(12, 4, true),
    channelCount,
    speakers: vorbisSpeakers(channelCount),
    preSkip: 0,
    takeHeader(packet) {
      if (new ByteView(packet).has('\x05vorbis')) vorbisSetup ??= packet;
      return packet[0]! % 2 === 1;
    },
    async createDecoder() {
      if (!vorbisSetup) throw damaged('Its Vorbis setup header is missing');
      const decoder = new (await import('@wasm-audio-decoders/ogg-vorbis')).OggVorbisDecoder();
      await decoder.ready;
      // The decoder takes Ogg pages, and uses only these fields of them. One packet on each page keeps its memory small.
      const decodePage = (data: Uint8Array, ...packets: Uint8Array[]): Promise<DecodedPacket> => {
        const codecFrames = packets.map((packet) => ({ data: packet, header: { vorbisSetup } }));
        return decoder.decodeOggPages([{ data, codecFrames } as never]);
      };
      await decodePage(head.bytes).catch(() => {
        throw damaged('Its Vorbis header cannot be read');
      });
      const nothing = new Uint8Array();
      return (packet) => decodePage(nothing, packet);
    },
  };
}

/** RFC 7845, section 5.1. */
function opusCodec(head: ByteView): Codec {
  const channels = head.byte(9);
  const family = head.byte(18);
  if (family === 3) throw unsupported('ambisonic Opus with a demixing matrix');
  const [streamCount, coupledStreamCount] = family === 0 ? [1, channels - 1] : [head.byte(19), head.byte(20)];
  const channelMappingTable = family === 0 ? [0, 1].slice(0, channels) : [...head.subarray(21, 21 + channels)];
  const coded = streamCount + coupledStreamCount;
  const isMapped =
    channelMappingTable.length === channels && channelMappingTable.every((from) => from < coded || from === 255);
  if (!isMapped || streamCount < 1 || coupledStreamCount > streamCount || coded > 255)
    throw damaged('Its Opus header cannot be read');
  // The gain is a signed number of 256ths of a decibel.
  const gain = decibelsToGain(((head.uint(16, 2, true) << 16) >> 16) / 256);
  return {
    codec: 'Opus',
    sampleRate: 48000,
    channelCount: channels,
    speakers: family === 1 ? vorbisSpeakers(channels) : undefined,
    preSkip: head.uint(10, 2, true),
    takeHeader: (packet) => ['OpusHead', 'OpusTags'].some((id) => new ByteView(packet).has(id)),
    async createDecoder() {
      const layout = { channels, streamCount, coupledStreamCount, channelMappingTable };
      const decoder = new (await import('opus-decoder')).OpusDecoder(layout);
      await decoder.ready;
      return (packet) => {
        const decoded = decoder.decodeFrame(packet);
        if (gain !== 1)
          for (const samples of decoded.channelData) for (let i = 0; i < samples.length; i++) samples[i]! *= gain;
        return decoded;
      };
    },
  };
}

export function flacCodec({ sampleRate, channelCount, bits }: FlacInfo): Codec {
  const fullScale = 2 ** (bits - 1);
  let mask: string | undefined;
  return {
    codec: 'FLAC',
    sampleRate,
    channelCount,
    // The channels are in FLAC's own order, unless a comment gives a channel mask.
    get speakers() {
      return speakersOf(channelCount, mask === undefined ? undefined : Number(mask));
    },
    preSkip: 0,
    takeHeader(packet) {
      if (packet[0]! % 128 === FLAC_COMMENT_BLOCK)
        mask ??= /WAVEFORMATEXTENSIBLE_CHANNEL_MASK=(0x[\da-f]{1,8})/i.exec(new TextDecoder().decode(packet))?.[1];
      // A frame starts with this byte, and no metadata block does.
      return packet[0] !== 0xff;
    },
    async createDecoder() {
      const decoder = new (await import('@wasm-audio-decoders/flac')).FLACDecoder();
      await decoder.ready;
      return async (frame) => {
        const decoded = await decoder.decodeFrames([frame]);
        for (const samples of decoded.channelData) rescaleFlac(samples, fullScale);
        return decoded;
      };
    },
  };
}

/** The FLAC decoder divides by one less than full scale, so the integers are recovered and scaled as in a WAV file. */
function rescaleFlac(samples: Float32Array, fullScale: number): void {
  // `Math.round` has a branch that noise makes unpredictable, and took longer than the decoding.
  for (let i = 0; i < samples.length; i++)
    samples[i] = (Math.floor(samples[i]! * (fullScale - 1) + 0.5) | 0) / fullScale;
}

export function mpegCodec({ sampleRate, channelCount }: Omit<SoundFormat, 'codec'>, layer = 3): Codec {
  return {
    codec: `MP${layer}`,
    sampleRate,
    channelCount,
    preSkip: 0,
    takeHeader: () => false,
    async createDecoder() {
      const decoder = new (await import('mpg123-decoder')).MPEGDecoder({ enableGapless: false });
      await decoder.ready;
      return (frame) => {
        // The decoder gives two channels even for mono.
        const { channelData, errors } = decoder.decodeFrame(frame);
        return { channelData: channelData.slice(0, channelCount), errors };
      };
    },
  };
}
