import { createChannels, type Signal } from './signal.js';

/** A Kaiser-windowed sinc: flat to 87 % of the lower Nyquist frequency, and 100 dB down from that frequency on. */
const HALF_WIDTH = 48;
const KAISER_BETA = 10;
const CUTOFF = 0.933;
/** Table entries per sample. Reading between them linearly is wrong by about -106 dB. */
const PHASES = 512;

let sharedTable: Float32Array | undefined;

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > sum * 1e-12; k++) sum += term *= (x * x) / (4 * k * k);
  return sum;
}

/** One side of the filter, then zeros for the taps that round past its end. */
function createTable(): Float32Array {
  const peak = besselI0(KAISER_BETA);
  return new Float32Array((HALF_WIDTH + 2) * PHASES).map((_, index) => {
    const x = index / PHASES;
    if (x >= HALF_WIDTH) return 0;
    const window = besselI0(KAISER_BETA * Math.sqrt(1 - (x / HALF_WIDTH) ** 2)) / peak;
    return (index === 0 ? CUTOFF : Math.sin(Math.PI * CUTOFF * x) / (Math.PI * x)) * window;
  });
}

/** Reads a signal between its frames, at an even pace, without aliasing. Set `position` and `step`, then run it. */
export class SincFilter {
  /** The source frame of the first output frame. */
  position = 0.5;
  /** Source frames per output frame, up to the greatest that the filter was made for. */
  step = 0.5;

  readonly #table = (sharedTable ??= createTable());
  readonly #weights: Float64Array;
  readonly #input: Float32Array[];

  constructor(
    private readonly source: Signal,
    greatestStep: number,
    mostFrames: number,
  ) {
    this.#weights = new Float64Array(2 * Math.ceil(HALF_WIDTH * Math.max(1, greatestStep)));
    this.#input = createChannels(source.channelCount, Math.ceil(mostFrames * greatestStep) + this.#weights.length + 2);
  }

  run(count: number, out: readonly Float32Array[], offset: number): void {
    const table = this.#table;
    const weights = this.#weights;
    // Going down in rate widens the filter, which lowers its cutoff.
    const scale = Math.min(1, 1 / this.step);
    const reach = Math.ceil(HALF_WIDTH * Math.max(1, this.step)) | 0;
    const base = Math.floor(this.position);
    this.source.read(base - reach + 1, (Math.ceil(count * this.step) | 0) + 2 * reach + 1, this.#input, 0);

    for (let i = 0; i < count; i++) {
      const place = this.position - base + i * this.step;
      const first = place | 0;
      const centre = reach - 1 + place - first;
      for (let tap = 0; tap < 2 * reach; tap++) {
        const phase = Math.abs(tap - centre) * scale * PHASES;
        const index = phase | 0;
        weights[tap] = table[index]! + (table[index + 1]! - table[index]!) * (phase - index);
      }
      for (let channel = 0; channel < this.#input.length; channel++) {
        const input = this.#input[channel]!;
        let sum = 0;
        for (let tap = 0; tap < 2 * reach; tap++) sum += weights[tap]! * input[first + tap]!;
        out[channel]![offset + i] = sum * scale;
      }
    }
  }
}
