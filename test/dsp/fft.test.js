import { expect, test } from 'vitest';
import { createSpectrum, RealFft } from '../../lib/dsp/fft.ts';
import { differenceDb } from '../support/render.js';
import { random } from '../support/signals.js';

test.each([8, 64, 512])('a transform of %i points is the sum that defines it, and inverts', (size) => {
  const samples = Float32Array.from({ length: size }, random(size));
  const window = new Float64Array(size).fill(1);
  const fft = new RealFft(size);
  const spectrum = createSpectrum(size);
  fft.forward(samples, window, spectrum);
  const sums = (wave) =>
    spectrum.re.map((_, k) => samples.reduce((sum, x, n) => sum + x * wave((-2 * Math.PI * k * n) / size), 0));
  expect(differenceDb(spectrum.re, sums(Math.cos))).toBeLessThan(-200);
  expect(differenceDb(spectrum.im, sums(Math.sin))).toBeLessThan(-200);

  const back = new Float32Array(size);
  fft.inverse(spectrum, window, back);
  expect(differenceDb(back, samples)).toBeLessThan(-140);
});
