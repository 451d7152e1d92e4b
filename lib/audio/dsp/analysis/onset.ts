import { createChannels, type Signal } from '../../../core/index.js';

/** The order of the linear predictor, which is enough to cancel a few partials and the spectral slope of noise. */
const ORDER = 12;
/** Sound that is 25 dB or more below the attack only leads up to it, and does not count as the attack's start. */
const LEAD_IN = 0.003;

/** How far past an onset `suddenness` looks, and the length over which it averages, both in multiples of `edge`. */
const TAIL_EDGES = 18;
const BODY_EDGES = 4;

/**
 * Finds the exact frame at which an attack starts. Slow motion multiplies any error in that frame by the dilation.
 *
 * A linear predictor is fitted to the sound before the attack, so the prediction error holds only the attack. The onset
 * is the frame at which the power of that error rises most steeply.
 */
export class OnsetFinder {
  /** The power just after the last onset found, divided by the power just before it. */
  sharpness = 0;
  /** The power in the first few ms after that onset, divided by the highest power in the following 30 ms. */
  suddenness = 0;

  readonly #samples: Float32Array[];
  readonly #tapered: Float64Array;
  /** The running sum of the squared prediction error. */
  readonly #energy: Float64Array;
  readonly #correlation = new Float64Array(ORDER + 1);
  readonly #predictor = new Float64Array(ORDER + 1);
  readonly #previous = new Float64Array(ORDER + 1);

  /**
   * `find` searches `span` frames, and fits the predictor to the `span` frames before them. Power is averaged over
   * `edge` frames.
   */
  constructor(
    private readonly signal: Signal,
    private readonly span: number,
    private readonly edge: number,
  ) {
    this.#samples = createChannels(signal.channelCount, 2 * span + TAIL_EDGES * edge);
    this.#tapered = new Float64Array(span);
    this.#energy = new Float64Array(2 * span + TAIL_EDGES * edge + 1);
  }

  /** Returns the onset in the `span` frames that start at `from`. */
  find(from: number): number {
    const { span, edge } = this;
    const energy = this.#energy.fill(0);
    this.signal.read(from - span, energy.length - 1, this.#samples, 0);
    for (const samples of this.#samples) this.#addErrors(samples);
    for (let i = 1; i < energy.length; i++) energy[i]! += energy[i - 1]!;

    const power = (start: number, length: number): number => (energy[start + length]! - energy[start]!) / length;
    let loudest = 0;
    for (let at = span; at < 2 * span; at++) loudest = Math.max(loudest, power(at, edge));
    const floor = LEAD_IN * loudest + Number.MIN_VALUE;

    // The coarse search finds the highest ratio of the powers after and before a frame.
    let rough = span;
    this.sharpness = 0;
    for (let at = span; at < 2 * span; at++) {
      const step = power(at, edge) / (power(at - 2 * edge, 2 * edge) + floor);
      if (step > this.sharpness) [rough, this.sharpness] = [at, step];
    }

    // The fine search finds the most likely change point between two Gaussian noises of different power.
    const start = rough - 2 * edge;
    const end = rough + edge;
    let onset = rough;
    let minCost = Infinity;
    for (let at = rough - edge; at < end - (edge >> 2); at++) {
      const cost =
        (at - start) * Math.log(power(start, at - start) + floor) + (end - at) * Math.log(power(at, end - at) + floor);
      if (cost < minCost) [onset, minCost] = [at, cost];
    }

    const body = BODY_EDGES * edge;
    let greatest = floor;
    for (let at = onset + body; at + body < energy.length; at += edge) greatest = Math.max(greatest, power(at, body));
    this.suddenness = power(onset, body) / greatest;
    return from - span + onset;
  }

  #addErrors(samples: Float32Array): void {
    const predictor = this.#fit(samples);
    for (let i = ORDER, last = 0; i < samples.length; i++) {
      let error = 0;
      for (let lag = 0; lag <= ORDER; lag++) error += predictor[lag]! * samples[i - lag]!;
      // Adding the previous error is a low-pass filter. It removes the pre-ringing of an attack that was resampled.
      this.#energy[i + 1]! += (error + last) ** 2;
      last = error;
    }
  }

  /** Fits the predictor to the first `span` samples, by the Levinson-Durbin recursion. */
  #fit(samples: Float32Array): Float64Array {
    const { span } = this;
    const tapered = this.#tapered;
    const correlation = this.#correlation;
    for (let i = 0; i < span; i++) tapered[i] = samples[i]! * ((i * (span - i)) / (span * span)) ** 2;
    for (let lag = 0; lag <= ORDER; lag++) {
      let sum = 0;
      for (let i = lag; i < span; i++) sum += tapered[i]! * tapered[i - lag]!;
      correlation[lag] = sum;
    }

    const predictor = this.#predictor.fill(0);
    predictor[0] = 1;
    // The factor adds white noise at -20 dB, which keeps the predictor of a pure tone stable.
    let error = correlation[0]! * 1.01;
    for (let order = 1; order <= ORDER && error > 0; order++) {
      let sum = 0;
      for (let lag = 0; lag < order; lag++) sum += predictor[lag]! * correlation[order - lag]!;
      const reflection = -sum / error;
      this.#previous.set(predictor);
      for (let lag = 1; lag <= order; lag++) predictor[lag]! += reflection * this.#previous[order - lag]!;
      error *= 1 - reflection * reflection;
    }
    return predictor;
  }
}
