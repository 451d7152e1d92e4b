import { describe, expect, test } from 'vitest';
import { createPlainKernel } from '../../../../lib/audio/dsp/fft/plain-kernel.ts';
import { createSimdKernel } from '../../../../lib/audio/dsp/fft/simd-kernel.ts';
import { Spectra } from '../../../../lib/audio/dsp/fft/spectra.ts';
import { PagedSource } from '../../../../lib/audio/renderer/sources/paged-source.ts';
import { differenceDb } from '../../../support/render.js';
import { random } from '../../../support/signals.js';

const channels = [1, 2].map((seed) => Float32Array.from({ length: 4000 }, random(seed)));
const signal = new PagedSource({ sampleRate: 48000, channels });

/** The windowed transform by its definition, as [re, im] for each bin. */
function transform(samples, centre, size) {
  const windowed = Array.from(
    { length: size },
    (_, n) => samples[centre - size / 2 + n] * Math.sin((Math.PI * n) / size) ** 3,
  );
  const sum = (k, wave) => windowed.reduce((total, x, n) => total + x * wave((-2 * Math.PI * k * n) / size), 0);
  return Array.from({ length: size / 2 + 1 }, (_, k) => [sum(k, Math.cos), sum(k, Math.sin)]);
}

test('WebAssembly is what runs where it is allowed', () => {
  expect(createSimdKernel(64, 0)).toBeDefined();
});

describe.each([
  ['WebAssembly', createSimdKernel],
  ['TypeScript', createPlainKernel],
])('the kernel in %s', (_, createKernel) => {
  test.each([32, 64, 512, 1024])('gives the power and the cross spectrum of %i points as they are defined', (size) => {
    const spectra = new Spectra(size, createKernel);
    const pairs = channels.map((samples) => [transform(samples, 1000, size), transform(samples, 1237, size)]);
    const summed = (term) =>
      pairs[0][0].map((_, k) => pairs.reduce((total, [a, b]) => total + term(...a[k], ...b[k]), 0));
    spectra.compare(signal, 1000, 1237);
    const floor = 20 * Math.log10(size) - 110;
    expect(
      differenceDb(
        spectra.referencePower,
        summed((a, b) => a * a + b * b),
      ),
    ).toBeLessThan(floor);
    expect(
      differenceDb(
        spectra.cross.re,
        summed((a, b, c, d) => a * c + b * d),
      ),
    ).toBeLessThan(floor);
    expect(
      differenceDb(
        spectra.cross.im,
        summed((a, b, c, d) => b * c - a * d),
      ),
    ).toBeLessThan(floor);
  });

  test.each([32, 64, 512, 1024])('gives back the middle of %i points through a filter', (size) => {
    const spectra = new Spectra(size, createKernel);
    spectra.analyse(signal, 2000);
    for (let k = 0; k < spectra.power.length; k++) {
      spectra.filter.re[k] = Math.cos((2 * Math.PI * k) / size);
      spectra.filter.im[k] = -Math.sin((2 * Math.PI * k) / size);
    }
    const grain = new Float32Array(size / 2);
    spectra.synthesize(1, grain, 0);
    // That filter delays by one frame, the window included.
    const window = (n) => Math.sin((Math.PI * (size / 4 + n)) / size) ** 3;
    expect(
      differenceDb(
        grain,
        grain.map((_, n) => (channels[1][2000 - size / 4 + n - 1] * window(n - 1)) / window(n)),
      ),
    ).toBeLessThan(-110);
  });
});
