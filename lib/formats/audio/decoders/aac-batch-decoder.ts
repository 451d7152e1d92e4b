import { concatBytes, playableChannels } from '../../../core/index.js';
import { HIGHEST_CORE_RATE } from './detect-he-aac.js';
import type { BatchDecoder } from './track-format.js';

/** The sample rates of AAC, by the index in an ADTS header (ISO/IEC 14496-3). */
const AAC_RATES = [96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000, 7350];
/** The frames in a packet, at the rate in its header. */
const PACKET_FRAMES = 1024;
/** Each batch is decoded after this many earlier packets, which give the decoder its state and cover what a browser trims. */
const OVERLAP_PACKETS = 8;
const ADTS_HEADER_BYTES = 7;

/**
 * Decodes AAC with `decodeAudioData`, which takes only whole files, by making each batch a short ADTS file. Browsers
 * differ in how much they trim from the start of such a file, so the samples are counted from its end.
 *
 * `config` is the track's AudioSpecificConfig (ISO 14496-3). Raw AAC has none, and its packets have ADTS headers already.
 */
export function createAacDecoder(config: Uint8Array | undefined): BatchDecoder {
  let overlap: Uint8Array[] = [];
  /**
   * The number of packets held back, 0 or 1. Resampling spoils the end of a file, so the sound of a batch's last packet
   * is returned with the next batch.
   */
  let withheld = 0;
  let nextTimestamp: number | undefined;
  return async (packets, isLast) => {
    const framed = [...overlap, ...packets.map(({ data }) => (config ? toAdts(data, config) : data))];
    const coreRate = AAC_RATES[(framed[0]![2]! >> 2) & 15];
    if (coreRate === undefined) throw new Error('its AAC header has no usual sample rate');
    const factor = coreRate <= HIGHEST_CORE_RATE ? 2 : 1;
    const sampleRate = factor * coreRate;
    const buffer = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(concatBytes(framed).buffer);

    const start = buffer.length - (withheld + packets.length) * factor * PACKET_FRAMES;
    withheld = isLast ? 0 : 1;
    const end = buffer.length - withheld * factor * PACKET_FRAMES;
    const channels = Array.from({ length: buffer.numberOfChannels }, (_, channel) => {
      const samples = new Float32Array(end - start);
      samples.set(buffer.getChannelData(channel).subarray(Math.max(0, start), end), Math.max(0, -start));
      return samples;
    });
    const timestamp = nextTimestamp ?? packets[0]!.timestamp;
    nextTimestamp = timestamp + (end - start) / sampleRate;
    overlap = framed.slice(-OVERLAP_PACKETS);
    return [{ timestamp, sampleRate, channels: playableChannels(channels) }];
  };
}

function toAdts(packet: Uint8Array, config: Uint8Array): Uint8Array {
  const objectType = config[0]! >> 3;
  const rateIndex = ((config[0]! & 7) << 1) | (config[1]! >> 7);
  const channelConfig = (config[1]! >> 3) & 15;
  // HE-AAC (types 5 and 29) is written as the LC profile, and the decoder finds its extensions in the packets.
  const profile = objectType === 5 || objectType === 29 ? 1 : objectType - 1;
  if (profile > 3) throw new Error(`this browser has no WebCodecs decoder for AAC of object type ${objectType}`);
  const size = ADTS_HEADER_BYTES + packet.length;
  const header = Uint8Array.of(
    0xff,
    0xf1, // MPEG-4, with no checksum
    (profile << 6) | (rateIndex << 2) | (channelConfig >> 2),
    ((channelConfig & 3) << 6) | (size >> 11),
    (size >> 3) & 0xff,
    ((size & 7) << 5) | 0x1f,
    0xfc, // a variable bit rate, and one packet
  );
  return concatBytes([header, packet]);
}
