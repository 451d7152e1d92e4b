import { copy, MOST_CHANNELS, type Signal } from '../../core/index.js';
import { createKernel } from './fft/create-kernel.js';
import { allotter, FLOAT_BYTES, type Kernel } from './fft/kernel.js';

/** A Kaiser-windowed sinc: flat to 87 % of the lower Nyquist frequency, and 100 dB down from that frequency on. */
const HALF_WIDTH = 48;
const KAISER_BETA = 10;
const CUTOFF = 0.933;
/** Table entries per sample. Reading between them linearly is wrong by about -106 dB. */
const TABLE_STEPS = 512;

/** No transform is used here, so the kernel is made for the smallest. */
const KERNEL_SIZE = 32;

let sharedTable: Float32Array | undefined;
const shared = new Map<string, SincFilter>();

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > sum * 1e-12; k++) sum += term *= (x * x) / (4 * k * k);
  return sum;
}

/** One side of the filter, then zeros for the taps that round past its end. */
function createTable(): Float32Array {
  const peak = besselI0(KAISER_BETA);
  return new Float32Array((HALF_WIDTH + 6) * TABLE_STEPS).map((_, index) => {
    const x = index / TABLE_STEPS;
    if (x >= HALF_WIDTH) return 0;
    const window = besselI0(KAISER_BETA * Math.sqrt(1 - (x / HALF_WIDTH) ** 2)) / peak;
    return (index === 0 ? CUTOFF : Math.sin(Math.PI * CUTOFF * x) / (Math.PI * x)) * window;
  });
}

/**
 * Reads a signal between its frames, at an even pace, without aliasing. Set `position` and `step`, then run it. There
 * is one for each use on a thread, so those two do not last.
 */
export class SincFilter {
  /** The source frame of the first output frame. */
  position = 0.5;
  /** Source frames per output frame, up to the greatest that the filter was made for. */
  step = 0.5;

  readonly #table = (sharedTable ??= createTable());
  readonly #kernel: Kernel;
  readonly #input: Float32Array[];
  /** Addresses in the kernel's heap. */
  readonly #at: Record<'weights' | 'places' | 'result', number>;
  readonly #inputAt: number[];
  /** A row of taps for each phase, worked out when it is first needed; or with no phases, for each frame. */
  readonly #weights: Float32Array;
  readonly #isWeighed: Uint8Array;
  readonly #places: Int32Array;
  readonly #result: Float32Array;
  /** The fraction of a frame to weigh the taps for. */
  #fraction = 0.5;

  /** With `phases`, the step never changes, and every position is a multiple of one frame divided by that. */
  static of(greatestStep: number, mostFrames: number, phases = 0): SincFilter {
    const key = [greatestStep, mostFrames, phases].join();
    if (!shared.has(key)) shared.set(key, new SincFilter(greatestStep, mostFrames, phases));
    return shared.get(key)!;
  }

  private constructor(
    greatestStep: number,
    mostFrames: number,
    private readonly phases: number,
  ) {
    this.step = greatestStep;
    const taps = this.#taps();
    const inputFrames = Math.ceil(mostFrames * greatestStep) + taps + 2;
    const weightCount = taps * (phases > 0 ? phases + 1 : mostFrames);
    const placeCount = 2 * mostFrames;
    const floats = MOST_CHANNELS * inputFrames + weightCount + placeCount + mostFrames;
    const { kernel, heap, free } = createKernel(KERNEL_SIZE, FLOAT_BYTES * floats);
    const take = allotter(free, FLOAT_BYTES);
    this.#kernel = kernel;
    this.#inputAt = Array.from({ length: MOST_CHANNELS }, () => take(inputFrames));
    const at = (this.#at = { weights: take(weightCount), places: take(placeCount), result: take(mostFrames) });
    this.#input = this.#inputAt.map((address) => new Float32Array(heap, address, inputFrames));
    this.#weights = new Float32Array(heap, at.weights, weightCount);
    this.#places = new Int32Array(heap, at.places, placeCount);
    this.#result = new Float32Array(heap, at.result, mostFrames);
    this.#isWeighed = new Uint8Array(phases + 1);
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
      if (phases === 0 || this.#isWeighed[row] === 0) {
        this.#fraction = phases > 0 ? row / phases : place - first;
        this.#weigh(row * taps, taps);
        if (phases > 0) this.#isWeighed[row] = 1;
      }
      this.#places[2 * i] = first;
      this.#places[2 * i + 1] = row * taps;
    }
    const at = this.#at;
    for (let channel = 0; channel < source.channelCount; channel++) {
      this.#kernel.convolve(this.#inputAt[channel]!, at.weights, at.places, taps, count, at.result);
      copy(this.#result, 0, out[channel]!, offset, count);
    }
  }

  /** Going down in rate widens the filter, which lowers its cutoff. */
  #taps(): number {
    return 8 * (Math.ceil((HALF_WIDTH * Math.max(1, this.step)) / 4) | 0);
  }

  #weigh(at: number, taps: number): void {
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
