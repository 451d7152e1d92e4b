import { flacEngine, mpegEngine } from './engines.js';
import { readFlacInfo } from './flac-frames.js';
import { playableChannels } from './headers/audio-data.js';
import { Fields } from './headers/byte-fields.js';
import type { BatchDecoder, DecodedBlock, TrackFormat } from './headers/packets.js';
import { type OggCodec, oggCodecOf } from './ogg-codecs.js';
import { PacketDecoder } from './packet-decoder.js';

type Codec = Pick<OggCodec, 'sampleRate' | 'channelCount' | 'speakers' | 'createEngine'>;

/** In a FLAC description, STREAMINFO follows "fLaC" and the header of its block. */
const FLAC_INFO_AT = 8;

/** Decodes the consecutive packets of an Opus, Vorbis, FLAC or MP3 track with the WebAssembly decoders. */
export function createTrackDecoder(track: TrackFormat): BatchDecoder {
  const codec = codecOf(track);
  const { sampleRate, channelCount, speakers } = codec;
  const decoder = new PacketDecoder(() => codec.createEngine());
  /** Where the next block starts. It is counted in samples, because WebM rounds timestamps to milliseconds. */
  let next: number | undefined;
  return {
    async decode(packets) {
      const blocks: DecodedBlock[] = [];
      for (const { timestamp, data } of packets) {
        const channels = await decoder.decode(data);
        if (decoder.isSpent) throw new Error('too many of its packets are damaged');
        const length = channels?.[0]?.length ?? 0;
        if (!channels || length === 0) {
          next = undefined;
          continue;
        }
        next ??= Math.round(timestamp * sampleRate);
        const playable = playableChannels(channels.slice(0, channelCount), speakers);
        blocks.push({ timestamp: next / sampleRate, sampleRate, channels: playable });
        next += length;
      }
      return blocks;
    },
  };
}

function codecOf({ codec, sampleRate, channelCount, description }: TrackFormat): Codec {
  const shape = { sampleRate, channelCount, speakers: undefined };
  if (codec === 'mp3') return { ...shape, createEngine: mpegEngine };
  if (codec === 'flac' && description)
    return { ...shape, createEngine: () => flacEngine(readFlacInfo(new Fields(description), FLAC_INFO_AT)) };
  const [first, ...others] = codec === 'vorbis' && description ? splitLacing(description) : [description];
  const found = first && oggCodecOf(first);
  if (!found) throw new Error(`this browser has no WebCodecs decoder for ${codec}`);
  for (const header of others) if (header) found.takeHeader(new Fields(header));
  return found;
}

/** Splits Xiph lacing: the number of parts less one, the sizes of all but the last in steps of 255, and the parts. */
function splitLacing(bytes: Uint8Array): Uint8Array[] {
  let at = 1;
  const sizes = Array.from({ length: bytes[0] ?? 0 }, () => {
    let size = 0;
    for (; bytes[at] === 255; at++) size += 255;
    return size + (bytes[at++] ?? 0);
  });
  return [...sizes.map((size) => bytes.subarray(at, (at += size))), bytes.subarray(at)];
}
