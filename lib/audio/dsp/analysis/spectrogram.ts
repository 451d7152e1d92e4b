import { createChannels, MOST_CHANNELS, type Signal } from '../../../core/index.js';
import { Spectra } from '../fft/spectra.js';
import { shortestWindow } from './analysed-signal.js';

/** The columns that a spectrogram holds: about half a second. */
export const COLUMNS = 11;
/** One sample in this many is used, with no filter. High sounds then fold down, and are compared like any other. */
const DECIMATION = 8;
/** The right channel counts for less than the left, so that opposite channels do not cancel. */
const RIGHT_WEIGHT = 0.6;

/** The frames from one column to the next: 43 ms. A column's window is twice as long. */
export function columnFrames(sampleRate: number): number {
  return 2 * shortestWindow(sampleRate);
}

export function spectrogramBins(sampleRate: number): number {
  return columnFrames(sampleRate) / DECIMATION;
}

/** By the length of the window. */
const sharedSamples = new Map<number, Float32Array[]>();

/** A signal in mono, at a fraction of its rate. Its frame 0 is the source's frame `origin`. */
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

/** The complex spectra of a stretch of a signal, by which it can be compared with another. */
export class Spectrogram {
  /**
   * The value for a bin and a column is at `bin * COLUMNS + column % COLUMNS`. Each has the square root of its true
   * magnitude, so that one loud hit does not outweigh all the other columns.
   */
  readonly re: Float32Array;
  readonly im: Float32Array;
  readonly magnitudes: Float32Array;
  /** The power of each column. */
  readonly powers = new Float64Array(COLUMNS);

  /** The number of the column in each slot. */
  readonly #held = new Float64Array(COLUMNS).fill(Infinity);
  readonly #hop: number;
  readonly #bins: number;
  readonly #spectra: Spectra;
  readonly #signal: Decimated;

  constructor(source: Signal, sampleRate: number) {
    const hop = (this.#hop = columnFrames(sampleRate));
    if (!sharedSamples.has(hop)) sharedSamples.set(hop, createChannels(MOST_CHANNELS, 2 * hop));
    this.#signal = new Decimated(source, sharedSamples.get(hop)!);
    this.#bins = spectrogramBins(sampleRate);
    this.#spectra = Spectra.of(2 * this.#bins);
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

  /** Takes a column in place of the one `COLUMNS` before it. It reads from 1.5 hops before the column to 1 hop after. */
  measure(column: number): void {
    const slot = slotOf(column);
    const { power, spectrum } = this.#spectra;
    // The columns are unevenly spaced. Otherwise two tones that differ by the rate of the columns would seem to be one.
    this.#signal.origin = column * this.#hop - ((slot * slot * slot * 389) % (this.#hop >> 1));
    this.#spectra.analyse(this.#signal, 0);
    let sum = 0;
    // From bin 1, since a constant offset is not heard.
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

  /** Takes a column as silent. */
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
