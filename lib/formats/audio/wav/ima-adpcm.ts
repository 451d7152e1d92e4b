import { createChannels } from '../../../core/index.js';

/** The step sizes, from the IMA's Recommended Practices for Enhancing Digital Audio Compatibility. */
const STEPS = [
  7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107, 118,
  130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963, 1060,
  1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484,
  7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];
const STEP_CHANGES = [-1, -1, -1, -1, 2, 4, 6, 8];

/**
 * The frames in a block of `bytes` bytes. Channels are interleaved in groups of four bytes. A channel's first group
 * holds one sample and a step index, and each later group holds eight samples.
 */
function framesInBlock(bytes: number, channelCount: number): number {
  const turns = Math.floor(bytes / (4 * channelCount));
  return turns > 0 ? 8 * turns - 7 : 0;
}

/** The frames in `bytes` bytes of IMA ADPCM, whose last block may be short. */
export function imaLength(bytes: number, blockBytes: number, channelCount: number): number {
  return (
    Math.floor(bytes / blockBytes) * framesInBlock(blockBytes, channelCount) +
    framesInBlock(bytes % blockBytes, channelCount)
  );
}

/** Decodes blocks of 4-bit IMA ADPCM. */
export function decodeIma(bytes: Uint8Array, blockBytes: number, channelCount: number): Float32Array[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const channels = createChannels(channelCount, imaLength(bytes.length, blockBytes, channelCount));
  channels.forEach((samples, channel) => {
    for (let frame = 0, start = 4 * channel; frame < samples.length; start += blockBytes) {
      const codes = Math.min(framesInBlock(blockBytes, channelCount), samples.length - frame) - 1;
      let sample = view.getInt16(start, true);
      let step = view.getUint8(start + 2);
      samples[frame++] = sample / 2 ** 15;
      for (let i = 0; i < codes; i++) {
        const code = view.getUint32(start + 4 * channelCount * (1 + (i >> 3)), true) >> (4 * (i & 7));
        step = Math.max(0, Math.min(STEPS.length - 1, step));
        const change = ((2 * (code & 7) + 1) * STEPS[step]!) >> 3;
        sample = Math.max(-32768, Math.min(32767, code & 8 ? sample - change : sample + change));
        step += STEP_CHANGES[code & 7]!;
        samples[frame++] = sample / 2 ** 15;
      }
    }
  });
  return channels;
}
