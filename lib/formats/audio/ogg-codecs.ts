import { decibelsToGain } from '../../core/index.js';
import { flacEngine, opusEngine, vorbisEngine } from './engines.js';
import { readFlacInfo } from './flac-frames.js';
import { flacSpeakers } from './flac.js';
import { type Speaker, SPEAKERS } from './headers/audio-data.js';
import { Fields } from './headers/byte-fields.js';
import type { Engine } from './packet-decoder.js';
import { damaged, unsupported } from './sound.js';

const OPUS_RATE = 48000;
/** By channel count, the order of Vorbis and Opus, as places in `SPEAKERS`: the centre is second, and the LFE last. */
const VORBIS_ORDERS: Readonly<Record<number, readonly number[]>> = {
  3: [0, 2, 1],
  4: [0, 1, 4, 5],
  5: [0, 2, 1, 4, 5],
  6: [0, 2, 1, 4, 5, 3],
  7: [0, 2, 1, 9, 10, 8, 3],
  8: [0, 2, 1, 9, 10, 4, 5, 3],
};
const FOREIGN = {
  'Speex   ': 'an Ogg Speex file',
  '\x80theora': 'an Ogg Theora video with no sound',
  'CELT    ': 'an Ogg CELT file',
};

/** A codec in an Ogg stream. It learns more from each header that it is shown. */
export interface OggCodec {
  readonly name: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  speakers: readonly Speaker[] | undefined;
  /** The frames to drop at the start, which the positions of pages count. */
  readonly preSkip: number;
  /** Whether a packet is a header rather than sound. */
  takeHeader(packet: Fields): boolean;
  createEngine(): Promise<Engine>;
}

/** By a stream's first packet. */
export function oggCodecOf(packet: Uint8Array): OggCodec | undefined {
  const head = new Fields(packet);
  if (head.has('\x01vorbis', 0)) return vorbis(head);
  if (head.has('OpusHead', 0)) return opus(head);
  return head.has('\x7fFLAC', 0) ? flac(head) : undefined;
}

export function foreignOggOf(packet: Uint8Array): string | undefined {
  return Object.entries(FOREIGN).find(([mark]) => new Fields(packet).has(mark, 0))?.[1];
}

function vorbisSpeakers(channelCount: number): Speaker[] | undefined {
  return VORBIS_ORDERS[channelCount]?.map((place) => SPEAKERS[place]!);
}

function vorbis(head: Fields): OggCodec {
  const channelCount = head.uint(11, 1);
  let setup: Uint8Array | undefined;
  return {
    name: 'Vorbis',
    sampleRate: head.uint(12, 4, true),
    channelCount,
    speakers: vorbisSpeakers(channelCount),
    preSkip: 0,
    takeHeader(packet) {
      if (packet.has('\x05vorbis', 0)) setup ??= packet.bytes;
      return packet.uint(0, 1) % 2 === 1;
    },
    createEngine() {
      if (!setup) throw damaged('Its Vorbis setup header is missing');
      return vorbisEngine(head.bytes, setup, channelCount);
    },
  };
}

/** RFC 7845, section 5.1. */
function opus(head: Fields): OggCodec {
  const channels = head.uint(9, 1);
  const family = head.uint(18, 1);
  if (family === 3) throw unsupported('ambisonic Opus with a demixing matrix');
  const [streamCount, coupledStreamCount] = family === 0 ? [1, channels - 1] : [head.uint(19, 1), head.uint(20, 1)];
  const channelMappingTable = family === 0 ? [0, 1].slice(0, channels) : [...head.bytes.subarray(21, 21 + channels)];
  const coded = streamCount + coupledStreamCount;
  const isMapped =
    channelMappingTable.length === channels && channelMappingTable.every((from) => from < coded || from === 255);
  if (!isMapped || streamCount < 1 || coupledStreamCount > streamCount || coded > 255)
    throw damaged('Its Opus header cannot be read');
  // A signed number of 256ths of a decibel.
  const gain = decibelsToGain(((head.uint(16, 2, true) << 16) >> 16) / 256);
  return {
    name: 'Opus',
    sampleRate: OPUS_RATE,
    channelCount: channels,
    speakers: family === 1 ? vorbisSpeakers(channels) : undefined,
    preSkip: head.uint(10, 2, true),
    takeHeader: (packet) => packet.has('OpusHead', 0) || packet.has('OpusTags', 0),
    createEngine: () => opusEngine({ channels, streamCount, coupledStreamCount, channelMappingTable }, gain),
  };
}

function flac(head: Fields): OggCodec {
  const info = readFlacInfo(head, 17);
  return {
    name: 'FLAC',
    sampleRate: info.sampleRate,
    channelCount: info.channelCount,
    speakers: flacSpeakers(info.channelCount, undefined),
    preSkip: 0,
    takeHeader(packet) {
      if (packet.uint(0, 1) % 128 === 4) this.speakers = flacSpeakers(info.channelCount, packet.bytes);
      return !packet.has('\xff', 0);
    },
    createEngine: () => flacEngine(info),
  };
}
