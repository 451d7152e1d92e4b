import { FLOAT_BYTES, type Kernel, type KernelHeap, strideOf, withHeap } from './kernel.js';

export function createPlainKernel(size: number, floats: number): KernelHeap {
  const heap = new Float32Array(floats);
  return withHeap(new PlainKernel(size, heap), heap);
}

/**
 * The kernel in TypeScript. It computes a real FFT as a complex FFT of half the length, with the even samples as real
 * parts and the odd samples as imaginary parts, and then separates the two by symmetry.
 */
class PlainKernel implements Kernel {
  readonly #half: number;
  readonly #stride: number;
  readonly #reversed: Uint32Array;
  /** The twiddle factors, `exp(-2 pi i k / size)`. */
  readonly #cos: Float64Array;
  readonly #sin: Float64Array;
  readonly #re: Float64Array;
  readonly #im: Float64Array;
  readonly #filtered: Float64Array;
  readonly #integers: Int32Array;

  constructor(
    size: number,
    private readonly heap: Float32Array,
  ) {
    const half = (this.#half = size / 2);
    this.#stride = strideOf(size);
    this.#reversed = new Uint32Array(half);
    for (let i = 1; i < half; i++) this.#reversed[i] = (this.#reversed[i >> 1]! >> 1) | (i & 1 ? half >> 1 : 0);
    this.#cos = new Float64Array(half + 1).map((_, k) => Math.cos((2 * Math.PI * k) / size));
    this.#sin = new Float64Array(half + 1).map((_, k) => -Math.sin((2 * Math.PI * k) / size));
    this.#re = new Float64Array(half);
    this.#im = new Float64Array(half);
    this.#integers = new Int32Array(heap.buffer);
    this.#filtered = new Float64Array(size + 2);
  }

  forward(samples: number, window: number, out: number): void {
    const { heap } = this;
    const half = this.#half;
    const re = this.#re;
    const im = this.#im;
    for (let i = 0, x = indexOf(samples), w = indexOf(window); i < half; i++, x += 2, w += 2) {
      re[this.#reversed[i]!] = heap[x]! * heap[w]!;
      im[this.#reversed[i]!] = heap[x + 1]! * heap[w + 1]!;
    }
    this.#transform();
    for (let k = 0, bin = indexOf(out); k <= half; k++, bin++) {
      const a = k & (half - 1);
      const b = (half - k) & (half - 1);
      const oddRe = im[a]! + im[b]!;
      const oddIm = re[b]! - re[a]!;
      heap[bin] = (re[a]! + re[b]! + oddRe * this.#cos[k]! - oddIm * this.#sin[k]!) / 2;
      heap[bin + this.#stride] = (im[a]! - im[b]! + oddRe * this.#sin[k]! + oddIm * this.#cos[k]!) / 2;
    }
  }

  inverse(spectrum: number, filter: number, window: number, out: number): void {
    const { heap } = this;
    const half = this.#half;
    const stride = this.#stride;
    const filtered = this.#filtered;
    for (let k = 0, x = indexOf(spectrum), f = indexOf(filter); k <= half; k++, x++, f++) {
      filtered[2 * k] = heap[x]! * heap[f]! - heap[x + stride]! * heap[f + stride]!;
      filtered[2 * k + 1] = heap[x]! * heap[f + stride]! + heap[x + stride]! * heap[f]!;
    }
    filtered[1] = filtered[2 * half + 1] = 0; // The DC and Nyquist bins of a real signal are real.

    for (let k = 0; k < half; k++) {
      const mirror = 2 * (half - k);
      const gapRe = filtered[2 * k]! - filtered[mirror]!;
      const gapIm = filtered[2 * k + 1]! + filtered[mirror + 1]!;
      // Swapping the real and imaginary parts, here and below, turns the forward FFT into the inverse.
      this.#im[this.#reversed[k]!] =
        filtered[2 * k]! + filtered[mirror]! - gapIm * this.#cos[k]! + gapRe * this.#sin[k]!;
      this.#re[this.#reversed[k]!] =
        filtered[2 * k + 1]! - filtered[mirror + 1]! + gapRe * this.#cos[k]! + gapIm * this.#sin[k]!;
    }
    this.#transform();
    for (let i = half >> 2, y = indexOf(out), w = indexOf(window); i < 3 * (half >> 2); i++, y += 2, w += 2) {
      heap[y] = this.#im[i]! * heap[w]!;
      heap[y + 1] = this.#re[i]! * heap[w + 1]!;
    }
  }

  addPower(spectrum: number, out: number): void {
    const { heap } = this;
    const stride = this.#stride;
    for (let k = 0, x = indexOf(spectrum), y = indexOf(out); k <= this.#half; k++, x++, y++) {
      heap[y]! += heap[x]! * heap[x]! + heap[x + stride]! * heap[x + stride]!;
    }
  }

  addCross(first: number, second: number, out: number): void {
    const { heap } = this;
    const stride = this.#stride;
    for (let k = 0, a = indexOf(first), b = indexOf(second), y = indexOf(out); k <= this.#half; k++, a++, b++, y++) {
      heap[y]! += heap[a]! * heap[b]! + heap[a + stride]! * heap[b + stride]!;
      heap[y + stride]! += heap[a + stride]! * heap[b]! - heap[a]! * heap[b + stride]!;
    }
  }

  convolve(samples: number, weights: number, places: number, taps: number, count: number, out: number): void {
    const { heap } = this;
    for (let frame = 0, place = indexOf(places); frame < count; frame++, place += 2) {
      const x = indexOf(samples) + this.#integers[place]!;
      const w = indexOf(weights) + this.#integers[place + 1]!;
      let sum = 0;
      for (let tap = 0; tap < taps; tap += 2)
        sum += heap[x + tap]! * heap[w + tap]! + heap[x + tap + 1]! * heap[w + tap + 1]!;
      heap[indexOf(out) + frame] = sum;
    }
  }

  /** Radix-2 decimation in time, on input in bit-reversed order. */
  #transform(): void {
    const half = this.#half;
    const re = this.#re;
    const im = this.#im;
    for (let span = 1, step = half; span < half; span *= 2, step >>= 1) {
      for (let k = 0; k < span; k++) {
        const cos = this.#cos[k * step]!;
        const sin = this.#sin[k * step]!;
        for (let a = k; a < half; a += 2 * span) {
          const b = a + span;
          const rotatedRe = re[b]! * cos - im[b]! * sin;
          const rotatedIm = re[b]! * sin + im[b]! * cos;
          re[b] = re[a]! - rotatedRe;
          im[b] = im[a]! - rotatedIm;
          re[a]! += rotatedRe;
          im[a]! += rotatedIm;
        }
      }
    }
  }
}

function indexOf(address: number): number {
  return (address / FLOAT_BYTES) | 0;
}
