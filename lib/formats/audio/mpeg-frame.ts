import type { Fields } from './headers/byte-fields.js';
import { isMpeg1, mpegRate } from './headers/mpeg-header.js';

/** In kbit/s, by the header's index from 1, for layers I, II and III. */
const MPEG_1_BIT_RATES = [
  [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
  [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
];
const LOW_BIT_RATES = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG_2_BIT_RATES = [
  [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
  LOW_BIT_RATES,
  LOW_BIT_RATES,
];
/** The sync word, the version, the layer and the sample rate. */
const STREAM_BITS = 0xfffe0c00;
export const MOST_MPEG_FRAME_BYTES = 2881;

export interface MpegFrame {
  /** The same for all frames of one stream. */
  readonly stream: number;
  readonly layer: number;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** In frames of samples. */
  readonly length: number;
  readonly bytes: number;
}

export function mpegFrameAt(fields: Fields, at: number): MpegFrame | undefined {
  if (fields.bytes[at] !== 0xff) return undefined;
  const header = fields.uint(at, 4);
  const layer = 4 - ((header >> 17) & 3);
  const sampleRate = mpegRate(header);
  const bitRate = (isMpeg1(header) ? MPEG_1_BIT_RATES : MPEG_2_BIT_RATES)[layer - 1]?.[((header >> 12) & 15) - 1];
  if (header >>> 21 !== 0x7ff || !sampleRate || !bitRate) return undefined;
  const length = layer === 1 ? 384 : layer === 2 || isMpeg1(header) ? 1152 : 576;
  const slotBytes = layer === 1 ? 4 : 1;
  const slots = Math.floor((length * bitRate * 125) / (sampleRate * slotBytes)) + ((header >> 9) & 1);
  const channelCount = ((header >> 6) & 3) === 3 ? 1 : 2;
  return { stream: header & STREAM_BITS, layer, sampleRate, channelCount, length, bytes: slots * slotBytes };
}

/** Whether frames of one stream follow one another from here, as a header found by chance does not. */
export function startsMpegRun(fields: Fields, at: number, count: number): boolean {
  const first = mpegFrameAt(fields, at);
  for (let i = 0; first && i < count; i++) {
    const frame = mpegFrameAt(fields, at);
    if (frame?.stream !== first.stream) return i > 0 && at === fields.bytes.length;
    at += frame.bytes;
  }
  return first !== undefined;
}
