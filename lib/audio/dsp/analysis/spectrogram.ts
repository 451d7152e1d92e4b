import { createChannels, MOST_CHANNELS, type Signal } from '../../../core/index.js';
import { type Spectra, spectraOfSize } from '../fft/spectra.js';
import { sharedInstances } from '../shared-instances.js';
import { shortestWindow } from './analysed-signal.js';

/** The number of columns (FFTs) that a spectrogram holds, which cover about half a second. */
export const COLUMNS = 11;
/** Only one sample in this many is used, unfiltered. High frequencies then alias, and are compared like any others. */
const DECIMATION = 8;
/** The right channel gets less weight than the left, so that channels in opposite phase do not cancel. */
const RIGHT_WEIGHT = 0.6;

/** The hop from one column to the next, which is 43 ms. A column's window is twice as long. */
export function columnFrames(sampleRate: number): number {
  return 2 * shortestWindow(sampleRate);
}

export function spectrogramBins(sampleRate: number): number {
  return columnFrames(sampleRate) / DECIMATION;
}

const scratchOfLength = /* @__PURE__ */ sharedInstances((frames: number) => createChannels(MOST_CHANNELS, frames));

/** A signal mixed to mono and decimated. Frame 0 is the source's frame `origin`. */
class Decimated implements Signal {
  readonly channelCount = 1;
  origin = 0;

  constructor(
    private readonly source: Signal,
    private readonly samples: readonly Float32Array[],
  ) {}

  read(start: number, count: number, out: readonly Float32Array[], offset: number): void {
    const { source, samples } = this;
    source.read(this.origin + start * DECIMATION, count * DECIMATION, samples, 0);
    const left = samples[0]!;
    const right = samples[source.channelCount - 1]!;
    const target = out[0]!;
    for (let i = 0; i < count; i++) target[offset + i] = left[i * DECIMATION]! + RIGHT_WEIGHT * right[i * DECIMATION]!;
  }
}

/** A sliding set of complex spectra of a signal, which `Coherence` compares with those of another signal. */
export class Spectrogram {
  /**
   * The value for a bin and a column is at `bin * COLUMNS + column % COLUMNS`. Magnitudes are compressed to their
   * square roots, so that one loud hit does not outweigh all the other columns.
   */
  readonly re: Float32Array;
  readonly im: Float32Array;
  readonly magnitudes: Float32Array;
  /** The power of each column. */
  readonly powers = new Float64Array(COLUMNS);

  /** Which column each slot holds, or infinity if the slot is empty. */
  readonly #held = new Float64Array(COLUMNS).fill(Infinity);
  readonly #hop: number;
  readonly #bins: number;
  readonly #spectra: Spectra;
  readonly #signal: Decimated;

  constructor(source: Signal, sampleRate: number) {
    const hop = (this.#hop = columnFrames(sampleRate));
    this.#signal = new Decimated(source, scratchOfLength(2 * hop));
    this.#bins = spectrogramBins(sampleRate);
    this.#spectra = spectraOfSize(2 * this.#bins);
    this.re = new Float32Array(this.#bins * COLUMNS);
    this.im = new Float32Array(this.#bins * COLUMNS);
    this.magnitudes = new Float32Array(this.#bins * COLUMNS);
  }

  forget(): void {
    for (let slot = 0; slot < COLUMNS; slot++) this.#held[slot] = Infinity;
  }

  has(column: number): boolean {
    return this.#held[slotOf(column)] === column;
  }

  /**
   * Computes a column, which overwrites the column `COLUMNS` earlier. Reads the signal from 1.5 hops before the
   * column's position to 1 hop after it.
   */
  measure(column: number): void {
    const slot = slotOf(column);
    const { power, spectrum } = this.#spectra;
    // Each column is shifted by a different amount. With even spacing, two tones whose frequencies differ by the number
    // of columns per second would look coherent.
    this.#signal.origin = column * this.#hop - ((slot * slot * slot * 389) % (this.#hop >> 1));
    this.#spectra.analyse(this.#signal, 0);
    let sum = 0;
    // Bin 0 is left out, because a DC offset is not heard.
    for (let bin = 1, at = slot; bin <= this.#bins; bin++, at += COLUMNS) {
      const magnitude = Math.sqrt(Math.sqrt(power[bin]!));
      const scale = magnitude > 0 ? 1 / magnitude : 0;
      this.re[at] = spectrum.re[bin]! * scale;
      this.im[at] = spectrum.im[bin]! * scale;
      this.magnitudes[at] = magnitude;
      sum += power[bin]!;
    }
    this.powers[slot] = sum;
    this.#held[slot] = column;
  }

  /** Stores a column as silent, without reading the signal. */
  skip(column: number): void {
    const slot = slotOf(column);
    for (let at = slot; at < this.re.length; at += COLUMNS) this.re[at] = this.im[at] = this.magnitudes[at] = 0;
    this.powers[slot] = 0;
    this.#held[slot] = column;
  }
}

function slotOf(column: number): number {
  return (column - Math.floor(column / COLUMNS) * COLUMNS) | 0;
}
