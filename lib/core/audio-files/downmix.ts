/** The gains with which one channel goes to the left and to the right in a mix to stereo. */
export type Speaker = readonly [left: number, right: number];

const HALF_POWER = Math.SQRT1_2;
/** In the order of the bits of a WAV channel mask. The gains are ffmpeg's, except that ffmpeg drops the top speakers. */
export const SPEAKERS: readonly Speaker[] = [
  [1, 0], // front left
  [0, 1], // front right
  [HALF_POWER, HALF_POWER], // front centre
  [0, 0], // low-frequency effects
  [HALF_POWER, 0], // back left
  [0, HALF_POWER], // back right
  [1, 0], // front left of centre
  [0, 1], // front right of centre
  [0.5, 0.5], // back centre
  [HALF_POWER, 0], // side left
  [0, HALF_POWER], // side right
  [0.5, 0.5], // top centre
  [HALF_POWER, 0], // top front left
  [0.5, 0.5], // top front centre
  [0, HALF_POWER], // top front right
  [HALF_POWER, 0], // top back left
  [0.5, 0.5], // top back centre
  [0, HALF_POWER], // top back right
];

/** The channel masks of 3.0, quad, 5.0, 5.1, 6.1 and 7.1 as FLAC defines them, by channel count. */
export const USUAL_MASKS: Readonly<Record<number, number>> = { 3: 0x7, 4: 0x33, 5: 0x37, 6: 0x3f, 7: 0x70f, 8: 0x63f };

/**
 * The stereo gains of each channel, from a WAV channel mask. Channels that the mask does not name alternate between
 * left and right.
 */
export function speakersOf(channelCount: number, mask = USUAL_MASKS[channelCount] ?? 0): Speaker[] {
  const named = SPEAKERS.filter((_, bit) => (mask >> bit) & 1);
  return Array.from({ length: channelCount }, (_, i) => named[i] ?? (i % 2 ? [0, HALF_POWER] : [HALF_POWER, 0]));
}

/** Mixes more than two channels down to stereo, and silences NaN and infinities. Channels that need neither are not copied. */
export function playableChannels(channels: readonly Float32Array[], speakers?: readonly Speaker[]): Float32Array[] {
  const mixed = channels.length > 2 ? downmix(channels, speakers ?? speakersOf(channels.length)) : channels;
  return mixed.map(withoutNonFinite);
}

function downmix(channels: readonly Float32Array[], speakers: readonly Speaker[]): Float32Array[] {
  return ([0, 1] as const).map((side) => {
    const mixed = new Float32Array(channels[0]!.length);
    channels.forEach((samples, channel) => {
      const gain = speakers[channel]![side];
      if (gain > 0) for (let i = 0; i < mixed.length; i++) mixed[i]! += samples[i]! * gain;
    });
    return mixed;
  });
}

function withoutNonFinite(samples: Float32Array): Float32Array {
  let sum = 0;
  for (let i = 0; i < samples.length; i++) sum += samples[i]!;
  if (Number.isFinite(sum) && samples instanceof Float32Array) return samples;
  return Float32Array.from(samples, (sample) => (Number.isFinite(sample) ? sample : 0));
}
