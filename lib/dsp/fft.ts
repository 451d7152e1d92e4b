/** Bins 0 to size / 2 of a real signal's transform. */
export interface Spectrum {
  readonly re: Float64Array;
  readonly im: Float64Array;
}

export function createSpectrum(size: number): Spectrum {
  return { re: new Float64Array(size / 2 + 1), im: new Float64Array(size / 2 + 1) };
}

/**
 * The Fourier transform of a real signal whose length is a power of two. Even and odd samples go through one complex
 * transform of half the length, as its real and imaginary parts, and are told apart afterwards by symmetry.
 */
export class RealFft {
  readonly #half: number;
  readonly #reversed: Uint32Array;
  /** `exp(-2 pi i k / size)`. */
  readonly #cos: Float64Array;
  readonly #sin: Float64Array;
  readonly #re: Float64Array;
  readonly #im: Float64Array;

  constructor(size: number) {
    const half = (this.#half = size / 2);
    this.#reversed = new Uint32Array(half);
    for (let i = 1; i < half; i++) this.#reversed[i] = (this.#reversed[i >> 1]! >> 1) | (i & 1 ? half >> 1 : 0);
    this.#cos = new Float64Array(half + 1).map((_, k) => Math.cos((2 * Math.PI * k) / size));
    this.#sin = new Float64Array(half + 1).map((_, k) => -Math.sin((2 * Math.PI * k) / size));
    this.#re = new Float64Array(half);
    this.#im = new Float64Array(half);
  }

  /** Transforms `samples` times `window`. */
  forward(samples: Float32Array, window: Float64Array, out: Spectrum): void {
    const half = this.#half;
    const re = this.#re;
    const im = this.#im;
    for (let i = 0; i < half; i++) {
      re[this.#reversed[i]!] = samples[2 * i]! * window[2 * i]!;
      im[this.#reversed[i]!] = samples[2 * i + 1]! * window[2 * i + 1]!;
    }
    this.#butterflies();
    for (let k = 0; k <= half; k++) {
      const a = k & (half - 1);
      const b = (half - k) & (half - 1);
      const oddRe = (im[a]! + im[b]!) / 2;
      const oddIm = (re[b]! - re[a]!) / 2;
      out.re[k] = (re[a]! + re[b]!) / 2 + oddRe * this.#cos[k]! - oddIm * this.#sin[k]!;
      out.im[k] = (im[a]! - im[b]!) / 2 + oddRe * this.#sin[k]! + oddIm * this.#cos[k]!;
    }
  }

  /** Writes the signal of `spectrum` times `window`. */
  inverse(spectrum: Spectrum, window: Float64Array, out: Float32Array): void {
    const half = this.#half;
    const re = this.#re;
    const im = this.#im;
    for (let k = 0; k < half; k++) {
      const differenceRe = spectrum.re[k]! - spectrum.re[half - k]!;
      const differenceIm = spectrum.im[k]! + spectrum.im[half - k]!;
      const oddRe = differenceRe * this.#cos[k]! + differenceIm * this.#sin[k]!;
      const oddIm = differenceIm * this.#cos[k]! - differenceRe * this.#sin[k]!;
      // Swapping the real and imaginary parts, here and below, runs the forward transform backwards.
      im[this.#reversed[k]!] = spectrum.re[k]! + spectrum.re[half - k]! - oddIm;
      re[this.#reversed[k]!] = spectrum.im[k]! - spectrum.im[half - k]! + oddRe;
    }
    this.#butterflies();
    const scale = 0.5 / half;
    for (let i = 0; i < half; i++) {
      out[2 * i] = im[i]! * scale * window[2 * i]!;
      out[2 * i + 1] = re[i]! * scale * window[2 * i + 1]!;
    }
  }

  /** Radix-2 decimation in time, on input in bit-reversed order. */
  #butterflies(): void {
    const half = this.#half;
    const re = this.#re;
    const im = this.#im;
    for (let span = 1; span < half; span *= 2) {
      const stride = half / span;
      for (let k = 0; k < span; k++) {
        const cos = this.#cos[k * stride]!;
        const sin = this.#sin[k * stride]!;
        for (let a = k; a < half; a += 2 * span) {
          const b = a + span;
          const turnedRe = re[b]! * cos - im[b]! * sin;
          const turnedIm = re[b]! * sin + im[b]! * cos;
          re[b] = re[a]! - turnedRe;
          im[b] = im[a]! - turnedIm;
          re[a]! += turnedRe;
          im[a]! += turnedIm;
        }
      }
    }
  }
}
