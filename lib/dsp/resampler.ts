import { createChannels, type Signal } from './signal.js';

/** A Kaiser-windowed sinc: flat to 87 % of the lower Nyquist frequency, and 100 dB down from that frequency on. */
const HALF_WIDTH = 48;
const KAISER_BETA = 10;
const CUTOFF = 0.933;
/** Table entries per sample. Reading between them linearly is wrong by about -106 dB. */
const PHASES = 512;
const FRAMES_PER_PASS = 256;

let kernel: Float32Array | undefined;

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > sum * 1e-12; k++) sum += term *= (x * x) / (4 * k * k);
  return sum;
}

/** One side of the filter, then zeros for the taps that round past its end. */
function createKernel(): Float32Array {
  const peak = besselI0(KAISER_BETA);
  return new Float32Array((HALF_WIDTH + 2) * PHASES).map((_, index) => {
    const x = index / PHASES;
    if (x >= HALF_WIDTH) return 0;
    const sinc = index === 0 ? CUTOFF : Math.sin(Math.PI * CUTOFF * x) / (Math.PI * x);
    return (sinc * besselI0(KAISER_BETA * Math.sqrt(1 - (x / HALF_WIDTH) ** 2))) / peak;
  });
}

/** A signal at another sample rate, with no delay and no state: frame `n` is the source at `origin + n * ratio`. */
export class Resampler implements Signal {
  readonly channelCount: number;
  readonly #kernel = (kernel ??= createKernel());
  /** Below 1 when going down in rate, which widens the filter. */
  readonly #scale: number;
  readonly #reach: number;
  readonly #weights: Float64Array;
  readonly #input: Float32Array[];

  constructor(
    private readonly source: Signal,
    /** Source frames per output frame. */
    private readonly ratio: number,
    private readonly origin: number,
  ) {
    this.channelCount = source.channelCount;
    this.#scale = Math.min(1, 1 / ratio);
    this.#reach = Math.ceil(HALF_WIDTH / this.#scale);
    this.#weights = new Float64Array(2 * this.#reach);
    this.#input = createChannels(source.channelCount, Math.ceil(FRAMES_PER_PASS * ratio) + 2 * this.#reach + 1);
  }

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    const weights = this.#weights;
    for (let done = 0; done < count; done += FRAMES_PER_PASS) {
      const frames = Math.min(FRAMES_PER_PASS, count - done);
      const base = Math.floor((start + done) * this.ratio);
      const needed = Math.floor((start + done + frames - 1) * this.ratio) - base + weights.length;
      this.source.read(this.origin + base - this.#reach + 1, needed, this.#input, 0);

      for (let i = 0; i < frames; i++) {
        const position = (start + done + i) * this.ratio - base;
        const first = position | 0;
        this.#weigh(position - first);
        for (let channel = 0; channel < this.channelCount; channel++) {
          const input = this.#input[channel]!;
          let sum = 0;
          for (let tap = 0; tap < weights.length; tap++) sum += weights[tap]! * input[first + tap]!;
          out[channel]![offset + done + i] = sum * this.#scale;
        }
      }
    }
  }

  /** The filter's taps for a position `fraction` past a source frame. */
  #weigh(fraction: number): void {
    const table = this.#kernel;
    const weights = this.#weights;
    const step = this.#scale * PHASES;
    const centre = this.#reach - 1 + fraction;
    for (let tap = 0; tap < weights.length; tap++) {
      const place = Math.abs(tap - centre) * step;
      const index = place | 0;
      weights[tap] = table[index]! + (table[index + 1]! - table[index]!) * (place - index);
    }
  }
}
