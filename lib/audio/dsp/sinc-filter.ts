import { copySamples, MOST_CHANNELS, type Signal } from '../../core/index.js';
import { createKernel } from './fft/create-kernel.js';
import type { Kernel } from './fft/kernel.js';
import { sharedInstances } from './shared-instances.js';

/** A Kaiser-windowed sinc: flat to 87 % of the lower Nyquist frequency, and 100 dB down from that frequency on. */
const HALF_WIDTH = 48;
const KAISER_BETA = 10;
const CUTOFF = 0.933;
/** Table entries per sample. The error of linear interpolation between them is about -106 dB. */
const TABLE_STEPS = 512;

/** The filter uses no FFT, so its kernel has the smallest size. */
const KERNEL_SIZE = 32;

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > sum * 1e-12; k++) sum += term *= (x * x) / (4 * k * k);
  return sum;
}

/** One half of the impulse response, followed by zeros for the taps that are rounded past its end. */
const sincTable = /* @__PURE__ */ sharedInstances(() => {
  const peak = besselI0(KAISER_BETA);
  return new Float32Array((HALF_WIDTH + 6) * TABLE_STEPS).map((_, index) => {
    const x = index / TABLE_STEPS;
    if (x >= HALF_WIDTH) return 0;
    const window = besselI0(KAISER_BETA * Math.sqrt(1 - (x / HALF_WIDTH) ** 2)) / peak;
    return (index === 0 ? CUTOFF : Math.sin(Math.PI * CUTOFF * x) / (Math.PI * x)) * window;
  });
});

/** Returns a filter that the whole thread shares, so set its `position` and `step` before each `run`. */
export const sincFilterFor = /* @__PURE__ */ sharedInstances(
  (maxStep: number, maxFrames: number, phases: number) => new SincFilter(maxStep, maxFrames, phases),
);

/** Interpolates a signal at evenly spaced fractional positions, without aliasing. */
export class SincFilter {
  /** The source position of the first output frame. */
  position = 0.5;
  /** Source frames per output frame, up to `maxStep`. */
  step = 0.5;

  readonly #table = sincTable();
  readonly #kernel: Kernel;
  readonly #input: Float32Array[];
  /** A row of taps for each phase, computed on first use. Without phases, a row for each output frame. */
  readonly #weights: Float32Array;
  readonly #hasRow: Uint8Array;
  readonly #places: Int32Array;
  readonly #result: Float32Array;
  /** The fractional position for `#computeRow`. It is a field because passing a double would allocate. */
  #fraction = 0.5;

  /** If `phases` is not 0, the step must never change, and every position must be a multiple of 1 / `phases`. */
  constructor(
    maxStep: number,
    maxFrames: number,
    private readonly phases: number,
  ) {
    this.step = maxStep;
    const taps = this.#taps();
    const inputFrames = Math.ceil(maxFrames * maxStep) + taps + 2;
    const weightCount = taps * (phases > 0 ? phases + 1 : maxFrames);
    const { kernel, allocate } = createKernel(KERNEL_SIZE, MOST_CHANNELS * inputFrames + weightCount + 3 * maxFrames);
    this.#kernel = kernel;
    this.#input = Array.from({ length: MOST_CHANNELS }, () => allocate(inputFrames));
    this.#weights = allocate(weightCount);
    const { buffer, byteOffset, length } = allocate(2 * maxFrames);
    this.#places = new Int32Array(buffer, byteOffset, length);
    this.#result = allocate(maxFrames);
    this.#hasRow = new Uint8Array(phases + 1);
  }

  run(source: Signal, count: number, out: readonly Float32Array[], offset: number): void {
    const { phases } = this;
    const taps = this.#taps();
    const base = Math.floor(this.position);
    source.read(base - (taps >> 1) + 1, (Math.ceil(count * this.step) | 0) + taps + 1, this.#input, 0);

    for (let i = 0; i < count; i++) {
      const place = this.position - base + i * this.step;
      const first = place | 0;
      const row = phases > 0 ? ((place - first) * phases + 0.5) | 0 : i;
      if (phases === 0 || this.#hasRow[row] === 0) {
        this.#fraction = phases > 0 ? row / phases : place - first;
        this.#computeRow(row * taps, taps);
        if (phases > 0) this.#hasRow[row] = 1;
      }
      this.#places[2 * i] = first;
      this.#places[2 * i + 1] = row * taps;
    }
    const weightsAt = this.#weights.byteOffset;
    for (let channel = 0; channel < source.channelCount; channel++) {
      const inputAt = this.#input[channel]!.byteOffset;
      this.#kernel.convolve(inputAt, weightsAt, this.#places.byteOffset, taps, count, this.#result.byteOffset);
      copySamples(this.#result, 0, out[channel]!, offset, count);
    }
  }

  /** The number of taps, a multiple of 8. Downsampling needs a lower cutoff, and therefore more taps. */
  #taps(): number {
    return 8 * (Math.ceil((HALF_WIDTH * Math.max(1, this.step)) / 4) | 0);
  }

  #computeRow(at: number, taps: number): void {
    const table = this.#table;
    const weights = this.#weights;
    const scale = Math.min(1, 1 / this.step);
    const stride = scale * TABLE_STEPS;
    const centre = (taps >> 1) - 1 + this.#fraction;
    for (let tap = 0; tap < taps; tap++) {
      const place = Math.abs(tap - centre) * stride;
      const index = place | 0;
      weights[at + tap] = scale * (table[index]! + (table[index + 1]! - table[index]!) * (place - index));
    }
  }
}
