/** Decodes the packets that the streaming worker sends to the main thread, in a browser whose WebCodecs lacks their codec. */
import { playableChannels } from '../../../core/index.js';
import { createAacDecoder } from './aac-batch-decoder.js';
import { PacketDecoder } from './packet-decoder.js';
import type { BatchDecoder, DecodedBlock, TrackFormat } from './track-format.js';
import { codecOfHeader, mpegCodec } from './wasm-codecs.js';

export function createBatchDecoder(track: TrackFormat): BatchDecoder {
  const { description = new Uint8Array() } = track;
  if (track.codec === 'aac') return createAacDecoder(track.description);
  const [first, ...others] = track.codec === 'vorbis' ? splitLacing(description) : [description];
  const codec = track.codec === 'mp3' ? mpegCodec(track) : codecOfHeader(first!);
  if (!codec) throw new Error(`this browser has no WebCodecs decoder for ${track.codec}`);
  for (const header of others) codec.takeHeader(header);
  const { sampleRate, speakers } = codec;
  const decoder = new PacketDecoder(codec);
  /** Where the next block starts. It is counted in samples, because WebM rounds timestamps to milliseconds. */
  let next: number | undefined;
  return async (packets) => {
    const blocks: DecodedBlock[] = [];
    for (const { timestamp, data } of packets) {
      const channels = await decoder.decode(data);
      if (decoder.hasGivenUp) throw new Error('too many of its packets are damaged');
      if (channels?.[0]?.length) {
        next ??= Math.round(timestamp * sampleRate);
        blocks.push({ timestamp: next / sampleRate, sampleRate, channels: playableChannels(channels, speakers) });
        next += channels[0].length;
      } else next = undefined;
    }
    return blocks;
  };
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
