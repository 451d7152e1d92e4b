import {
  AAC_RATES,
  type BatchDecoder,
  type DecodedBlock,
  HIGHEST_CORE_RATE,
  type Packet,
  playableChannels,
  type TrackFormat,
} from '../../formats/index.js';

/** The frames in a packet, at the rate in its header. */
const PACKET_FRAMES = 1024;
/** Each batch is decoded after this many earlier packets, which give the decoder its state and cover what a browser trims. */
const OVERLAP_PACKETS = 8;
const ADTS_HEADER_BYTES = 7;

/**
 * Decodes AAC with `decodeAudioData`, which takes only whole files. Each batch becomes a short ADTS file.
 *
 * Browsers differ in how much they trim from the start of such a file, so the samples are counted from its end.
 */
export class AacDecoder implements BatchDecoder {
  /** The last packets, with their ADTS headers. */
  #overlap: Uint8Array[] = [];
  /** The last packet of a batch is given out with the next batch, because resampling spoils the end of a file. */
  #withheld = 0;
  /** Where the next block starts, in seconds. */
  #timestamp: number | undefined;

  constructor(private readonly format: TrackFormat) {}

  async decode(packets: readonly Packet[], isLast: boolean): Promise<DecodedBlock[]> {
    const { description } = this.format;
    // A track with no description is raw AAC, whose packets have their headers already.
    const framed = [...this.#overlap, ...packets.map(({ data }) => (description ? toAdts(data, description) : data))];
    const coreRate = AAC_RATES[(framed[0]![2]! >> 2) & 15];
    if (coreRate === undefined) throw new Error('its AAC header has no usual sample rate');
    const factor = coreRate <= HIGHEST_CORE_RATE ? 2 : 1;
    const sampleRate = factor * coreRate;
    const file = await new Blob(framed as Uint8Array<ArrayBuffer>[]).arrayBuffer();
    const buffer = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(file);

    const start = buffer.length - (this.#withheld + packets.length) * factor * PACKET_FRAMES;
    this.#withheld = isLast ? 0 : 1;
    const end = buffer.length - this.#withheld * factor * PACKET_FRAMES;
    const channels = Array.from({ length: buffer.numberOfChannels }, (_, channel) => {
      const samples = new Float32Array(end - start);
      samples.set(buffer.getChannelData(channel).subarray(Math.max(0, start), end), Math.max(0, -start));
      return samples;
    });
    const timestamp = this.#timestamp ?? packets[0]!.timestamp;
    this.#timestamp = timestamp + (end - start) / sampleRate;
    this.#overlap = framed.slice(-OVERLAP_PACKETS);
    return [{ timestamp, sampleRate, channels: playableChannels(channels) }];
  }
}

/** Puts an ADTS header before a packet. `config` is the track's AudioSpecificConfig (ISO 14496-3). */
function toAdts(packet: Uint8Array, config: Uint8Array): Uint8Array {
  const objectType = config[0]! >> 3;
  const rateIndex = ((config[0]! & 7) << 1) | (config[1]! >> 7);
  const channelConfig = (config[1]! >> 3) & 15;
  // HE-AAC (types 5 and 29) is written as the LC profile, and the decoder finds its extensions in the packets.
  const profile = objectType === 5 || objectType === 29 ? 1 : objectType - 1;
  if (profile > 3) throw new Error(`this browser has no WebCodecs decoder for AAC of object type ${objectType}`);
  const size = ADTS_HEADER_BYTES + packet.length;
  const framed = new Uint8Array(size);
  framed.set([
    0xff,
    0xf1, // MPEG-4, with no checksum
    (profile << 6) | (rateIndex << 2) | (channelConfig >> 2),
    ((channelConfig & 3) << 6) | (size >> 11),
    (size >> 3) & 0xff,
    ((size & 7) << 5) | 0x1f,
    0xfc, // a variable bit rate, and one packet
  ]);
  framed.set(packet, ADTS_HEADER_BYTES);
  return framed;
}
