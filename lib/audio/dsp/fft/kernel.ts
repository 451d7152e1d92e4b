/**
 * The inner loops of the DSP, for one FFT size. There are two implementations, which must agree: WebAssembly with SIMD,
 * and TypeScript for pages that forbid WebAssembly.
 *
 * All arrays lie in one heap, and are passed by their `byteOffset`. A complex array holds its real parts, and then its
 * imaginary parts one stride further on. A spectrum is a complex array of the bins 0 to size / 2.
 */
export interface Kernel {
  /** The FFT of `size` samples times a window. */
  forward(samples: number, window: number, out: number): void;
  /** The middle half of the inverse FFT of `spectrum` times `filter`, multiplied by `window` and by `size`. */
  inverse(spectrum: number, filter: number, window: number, out: number): void;
  /** Adds the squared magnitude of each bin to a real array. */
  addPower(spectrum: number, out: number): void;
  /** Adds `first` times the conjugate of `second` to a complex array. */
  addCross(first: number, second: number, out: number): void;
  /**
   * Computes `count` dot products of `taps` samples and weights, where `taps` is a multiple of 8. For each product,
   * `places` holds two 32-bit integers: the index of the first sample and the index of the first weight.
   */
  convolve(samples: number, weights: number, places: number, taps: number, count: number, out: number): void;
}

export interface KernelHeap {
  readonly kernel: Kernel;
  /** Returns the next `floats` floats of the kernel's heap. */
  readonly allocate: (floats: number) => Float32Array;
}

export const FLOAT_BYTES = 4;

/**
 * The distance in floats from a complex array's real parts to its imaginary parts. The padding keeps the two in
 * different CPU cache sets.
 */
export function strideOf(size: number): number {
  return size / 2 + 20;
}

/** Pairs a kernel with the part of its heap that the caller may use. */
export function withHeap(kernel: Kernel, free: Float32Array): KernelHeap {
  let used = 0;
  return { kernel, allocate: (floats) => free.subarray(used, (used += floats)) };
}
