import type { Signal } from '../../../core/index.js';
import { type Spectra, spectraOfSize } from '../fft/spectra.js';
import { shortestWindow } from './analysed-signal.js';

/** The bands start at 150 Hz. Each is a third of an octave or two bins wide, whichever is more. */
const LOWEST_HZ = 150;
const HIGHEST_HZ = 16000;
const BAND_RATIO = 2 ** (1 / 3);
/** A band that is more than 45 dB below the loudest band is masked (not heard), and counts as 45 dB below it. */
const MASKED = 3e-5;
/** The lowest band power that counts, about -100 dB of full scale. Multiply it by the window length in frames. */
const INAUDIBLE = 1e-9;
/** The level of steady noise varies by this much in a band. */
const NOISE_VARIATION_DB = 3;

/** The smallest mean rise of the bands that counts as an attack. */
export const MIN_RISE_DB = 2;

/** Measures the power of a signal in bands, through a window of 11 ms. */
export class Bands {
  readonly count: number;
  /** The length of the window, in frames. */
  readonly size: number;
  readonly #spectra: Spectra;
  /** The first bin of each band, and the end of the last. */
  readonly #edges: number[];

  constructor(
    private readonly signal: Signal,
    private readonly sampleRate: number,
  ) {
    this.size = shortestWindow(sampleRate) / 2;
    this.#spectra = spectraOfSize(this.size);
    this.#edges = bandEdges(this.size, sampleRate);
    this.count = this.#edges.length - 1;
  }

  /** The power of each band in the window centred on a frame. */
  measure(centre: number, out = new Float64Array(this.count)): Float64Array<ArrayBuffer> {
    const edges = this.#edges;
    const { power } = this.#spectra;
    this.#spectra.analyse(this.signal, centre);
    for (let band = 0; band < out.length; band++) {
      let sum = 0;
      for (let bin = edges[band]!; bin < edges[band + 1]!; bin++) sum += power[bin]!;
      out[band] = sum;
    }
    return out;
  }

  /** The total power below and above a frequency, in the window centred on a frame. */
  split(centre: number, hz: number): { low: number; high: number } {
    const { power } = this.#spectra;
    this.#spectra.analyse(this.signal, centre);
    const bin = Math.round((hz * this.size) / this.sampleRate);
    const sum = (bins: Float32Array): number => bins.reduce((a, b) => a + b, 0);
    return { low: sum(power.subarray(0, bin)), high: sum(power.subarray(bin)) };
  }

  /** The spectral flux: how far each band is above its highest value in `earlier.slice(first)`, averaged over bands. */
  meanRiseDb(powers: Float64Array, earlier: readonly Float64Array[], first = 0): number {
    let floor = INAUDIBLE * this.size;
    for (let band = 0; band < powers.length; band++) floor = Math.max(floor, MASKED * powers[band]!);
    let sum = 0;
    for (let band = 0; band < powers.length; band++) {
      let before = floor;
      for (let index = first; index < earlier.length; index++) before = Math.max(before, earlier[index]![band]!);
      if (powers[band]! > before) sum += Math.max(0, 10 * Math.log10(powers[band]! / before) - NOISE_VARIATION_DB);
    }
    return sum / powers.length;
  }
}

function bandEdges(size: number, sampleRate: number): number[] {
  const edges = [Math.max(1, Math.round((LOWEST_HZ * size) / sampleRate))];
  const top = Math.min(size / 2, (HIGHEST_HZ * size) / sampleRate);
  for (;;) {
    const next = Math.max(edges.at(-1)! + 2, Math.round(edges.at(-1)! * BAND_RATIO));
    if (next > top) return edges;
    edges.push(next);
  }
}
