/**
 * The inner loops of the mixer, for one size of transform. They exist twice: in WebAssembly with SIMD, and in
 * TypeScript for pages that forbid WebAssembly.
 *
 * All arrays lie in one heap, and are named by their address in bytes. A complex array is its real parts, then its
 * imaginary parts one stride further on; a spectrum is such an array of bins 0 to size / 2.
 */
export interface Kernel {
  /** The spectrum of `size` samples times a window. */
  forward(samples: number, window: number, out: number): void;
  /** The middle half of the signal whose spectrum is `spectrum` times `filter`; times `window`, and times `size`. */
  inverse(spectrum: number, filter: number, window: number, out: number): void;
  /** Adds the squared magnitude of each bin to a real array. */
  addPower(spectrum: number, out: number): void;
  /** Adds `first` times the conjugate of `second` to a complex array. */
  addCross(first: number, second: number, out: number): void;
  /**
   * `count` sums, each of `taps` samples times as many weights; `taps` is a multiple of 8. For each sum, `places` has
   * two 32-bit integers: the index of its first sample and of its first weight.
   */
  convolve(samples: number, weights: number, places: number, taps: number, count: number, out: number): void;
}

/** A kernel, and the heap that it works in. The heap is the caller's from the address `free` on. */
export interface KernelHeap {
  readonly kernel: Kernel;
  readonly heap: ArrayBuffer;
  readonly free: number;
}

export const FLOAT_BYTES = 4;

/** The floats between the two halves of a complex array: its bins, and padding that keeps them apart in the cache. */
export function strideOf(size: number): number {
  return size / 2 + 20;
}

/** Shares out a heap from the address `free` on. Each call takes some units of it, and gives their address. */
export function allotter(free: number, unitBytes: number): (units: number) => number {
  let next = free;
  return (units) => {
    const address = next;
    next += units * unitBytes;
    return address;
  };
}
