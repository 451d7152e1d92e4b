import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InstantLimiter } from '../../../../lib/audio/dsp/limiter/instant-limiter.ts';
import { differenceDb, tone } from '../../../support/render.js';
import { tonal } from '../../../support/stretch-measures.js';

function limited(samples) {
  const copy = Float32Array.from(samples);
  new InstantLimiter(48000).process([copy]);
  return copy;
}

describe('the default limiter', () => {
  test.each([25, 60, 440, 5000])('turns a %d Hz tone that is 12 dB too hot down without distortion', (hz) => {
    expect(tonal(limited(tone(hz, 2, 48000, 4).channels[0]), 48000, [hz]).impurityDb).toBeLessThan(-70);
  });

  test.each([25, 60, 440])('does not cut the first rise of a %d Hz tone flat', (hz) => {
    const samples = limited(tone(hz, 0.1, 48000, 4).channels[0]);
    const isFull = (sample) => Math.abs(sample) >= 32767 / 32768;
    expect(samples.some((sample, i) => isFull(sample) && isFull(samples[i + 1]) && isFull(samples[i + 2]))).toBe(false);
  });

  test('leaves the sound untouched until the block of a peak, and again half a second after it', () => {
    const [samples] = tone(440, 2, 48000, 0.98).channels;
    samples[24000] = 4;
    const result = limited(samples);
    expect(differenceDb(result, samples.subarray(0, 24000 - 128))).toBe(-Infinity);
    expect(differenceDb(result.subarray(48000), samples.subarray(48000))).toBe(-Infinity);
  });

  test('gives every channel the same gain', () => {
    const channels = [0.5, 3, 0.25].map((amplitude) => tone(440, 0.2, 48000, amplitude).channels[0]);
    new InstantLimiter(48000).process(channels);
    expect(
      differenceDb(
        channels[0].map((sample) => sample * 6),
        channels[1],
      ),
    ).toBeLessThan(-120);
  });

  test('keeps any samples within full scale, and finite', () => {
    const blocks = fc.float32Array({ minLength: 1, maxLength: 600, size: 'max' });
    fc.assert(
      fc.property(blocks, (samples) => limited(samples).every((sample) => Math.abs(sample) <= 1)),
      { seed: 1 },
    );
  });
});
