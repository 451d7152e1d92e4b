import { createChannels, type Signal } from '../../../core/index.js';
import { type Bands, MIN_RISE_DB } from './band-powers.js';

/** The range of periods, in seconds. The longest is that of 20 Hz, with room for jitter. */
const SHORTEST_PERIOD = 0.006;
const LONGEST_PERIOD = 0.058;
/** Pulses closer than this many seconds cannot each be kept sharp, so they always count as a tone. */
const FUSED_PERIOD = 0.036;
/** How much a period may differ from the first period of its train (a series of pulses), as a fraction. */
const JITTER = 0.25;
/** The fewest pulses that make a tone. A hand clap and drum ornaments (a flam or a ruff) have fewer. */
const MIN_PULSES = 5;
/** Neighbouring pulses of one tone differ in power by less than this factor (7 dB). */
const UNEVENNESS = 5;
/** A pulse has at least this many times the mean power of its period. The peaks of steady noise have less. */
const MIN_CREST = 2.5;
/** An engine has at least this fraction of each pulse's power below `LOW_HZ`. A deep snare has about 0.7. */
const LOW_SHARE = 0.82;
const LOW_HZ = 1200;
/** Replaces `LOW_SHARE` for a pulse that is a bare edge (a single step), as in a sawtooth wave. A click has less. */
const LOW_SHARE_OF_EDGE = 0.5;
/** A bare edge has at least this fraction of its period's envelope at its peak. A drum hit decays more slowly. */
const EDGE_SHARE = 0.55;
/** This many clicks in a row are a buzz, and this many low thumps are an engine. Fewer are a drum roll. */
const LONG_TRAIN = 20;

/** The envelope has this many steps for each window of `Bands`, so a step is 0.7 ms. */
const STEPS_PER_WINDOW = 16;
/** The envelope is smoothed over this many steps. A pulse's peak is also at most this many steps from its onset. */
const PULSE_STEPS = 3;

/**
 * Distinguishes the pulses of a low tone from attacks.
 *
 * Each period of a bass or an engine starts with an edge, which raises many bands as an attack does. A rise counts as a
 * pulse if it lies in an evenly spaced train and is no higher than the pulses before it. The first pulse of a note
 * therefore stays an attack, and so does a drum hit over the note.
 */
export class PulseTrains {
  readonly #step: number;
  /** The index in the envelope of the onset under test. */
  readonly #middle: number;
  readonly #samples: Float32Array[];
  /** The power of the signal's first difference around the onset. Edges stand out in it. */
  readonly #envelope: Float64Array;
  /** The last onset that was found to lie in a long train. */
  #lastOfLongTrain = -Infinity;

  constructor(
    private readonly signal: Signal,
    private readonly bands: Bands,
    private readonly sampleRate: number,
  ) {
    this.#step = bands.size / STEPS_PER_WINDOW;
    this.#middle = Math.ceil((MIN_PULSES * LONGEST_PERIOD * sampleRate) / this.#step);
    this.#envelope = new Float64Array(2 * this.#middle);
    this.#samples = createChannels(signal.channelCount, this.#envelope.length * this.#step + 1);
  }

  /**
   * If the rise at `onset` is a pulse of a tone, returns the tone's period in seconds. Returns undefined for an attack.
   * `riseCentre` is the centre of the window in which the bands rose.
   */
  periodAt(onset: number, riseCentre: number): number | undefined {
    this.#measureEnvelope(onset);
    const stepSeconds = this.#step / this.sampleRate;
    const own = this.#highest(this.#middle, PULSE_STEPS);
    for (let period = Math.ceil(SHORTEST_PERIOD / stepSeconds); period * stepSeconds <= LONGEST_PERIOD; period++) {
      const previous = own - period;
      if (this.#highest(previous, PULSE_STEPS) !== previous || !this.#areNeighbours(own, previous)) continue;
      const earlier = [previous, ...this.#follow(previous, -period)];
      const train = [...earlier, own, ...this.#follow(own, period)];
      if (train.length < MIN_PULSES) continue;

      const lags = earlier.slice(0, 2).map((index) => (own - index) * this.#step);
      const centre = onset + PULSE_STEPS * this.#step;
      if (this.#rises(riseCentre, lags) || this.#rises(centre, lags)) continue;

      const meanPeriod = Math.round((Math.max(...train) - Math.min(...train)) / (train.length - 1));
      const seconds = meanPeriod * stepSeconds;
      if (seconds < FUSED_PERIOD) return seconds;
      // A train this slow may be a drum roll, which is brighter or shorter than a tone.
      const centres = train.map((index) => centre + (index - own) * this.#step);
      const lowShare = this.#lowShare(centres, meanPeriod * this.#step);
      const isTone =
        this.#shareAtPeak(previous, own) >= EDGE_SHARE
          ? lowShare >= LOW_SHARE_OF_EDGE || this.#isLong(onset, meanPeriod)
          : lowShare >= LOW_SHARE && this.#isLong(onset, meanPeriod);
      return isTone ? seconds : undefined;
    }
    return undefined;
  }

  #measureEnvelope(onset: number): void {
    const step = this.#step;
    const envelope = this.#envelope.fill(0);
    this.signal.read(onset - this.#middle * step - 1, envelope.length * step + 1, this.#samples, 0);
    for (const samples of this.#samples) {
      for (let index = 0; index < envelope.length; index++) {
        let sum = 0;
        for (let i = index * step; i < (index + 1) * step; i++) sum += (samples[i + 1]! - samples[i]!) ** 2;
        // The smoothing is triangular, so that a single edge makes a single peak.
        for (let near = 1 - PULSE_STEPS; near < PULSE_STEPS; near++) {
          if (index + near >= 0 && index + near < envelope.length)
            envelope[index + near]! += sum * (PULSE_STEPS - Math.abs(near));
        }
      }
    }
  }

  /** The index of the envelope's highest value within `reach` steps of an index. */
  #highest(around: number, reach: number): number {
    const envelope = this.#envelope;
    let highest = around;
    for (let index = Math.max(0, around - reach); index <= Math.min(envelope.length - 1, around + reach); index++)
      if (envelope[index]! > envelope[highest]!) highest = index;
    return highest;
  }

  /** The sum of the envelope over the steps [from, to). */
  #sum(from: number, to: number): number {
    let sum = 0;
    for (let index = from; index < to; index++) sum += this.#envelope[index] ?? 0;
    return sum;
  }

  /** Whether two peaks of the envelope have a similar height, and stand out from the envelope between them. */
  #areNeighbours(first: number, second: number): boolean {
    const [a, b] = [this.#envelope[first]!, this.#envelope[second]!];
    const mean = this.#sum(Math.min(first, second), Math.max(first, second)) / Math.abs(second - first);
    return a < UNEVENNESS * b && b < UNEVENNESS * a && Math.sqrt(a * b) > MIN_CREST * mean;
  }

  /** The fraction of the envelope between two pulses that lies at the peak of the first. */
  #shareAtPeak(pulse: number, next: number): number {
    return this.#sum(pulse - 1, pulse + 2) / this.#sum(pulse - PULSE_STEPS, next - PULSE_STEPS);
  }

  /** The next few pulses after `from`, about `period` steps apart. A negative period searches backwards. */
  #follow(from: number, period: number): number[] {
    const pulses: number[] = [];
    for (let last = from; pulses.length < MIN_PULSES - 2;) {
      if (last + period < 0 || last + period >= this.#envelope.length) break;
      const next = this.#highest(last + period, Math.round(JITTER * Math.abs(period)));
      if (!this.#areNeighbours(last, next)) break;
      pulses.push((last = next));
    }
    return pulses;
  }

  /** Whether the train through an onset has at least `LONG_TRAIN` pulses. */
  #isLong(onset: number, period: number): boolean {
    const previousOnset = onset - period * this.#step;
    const goesOn = Math.abs(previousOnset - this.#lastOfLongTrain) <= JITTER * period * this.#step;
    if (!goesOn && this.#countPulses(onset, period) < LONG_TRAIN) return false;
    this.#lastOfLongTrain = onset;
    return true;
  }

  /** Counts the pulses on both sides of an onset, up to `LONG_TRAIN`. This overwrites the envelope. */
  #countPulses(onset: number, period: number): number {
    let count = 1;
    for (const stride of [-period, period]) {
      for (let frame = onset; count < LONG_TRAIN;) {
        this.#measureEnvelope(frame);
        const pulses = this.#follow(this.#highest(this.#middle, PULSE_STEPS), stride);
        if (pulses.length === 0) break;
        count += pulses.length;
        frame += (pulses.at(-1)! - this.#middle) * this.#step;
      }
    }
    return count;
  }

  /** Whether the bands at a frame are higher than at the same place in the earlier pulses, `lags` frames back. */
  #rises(centre: number, lags: readonly number[]): boolean {
    const { bands } = this;
    const earlier = lags.flatMap((lag) => [-1, 1].map((side) => bands.measure(centre - lag + side * this.#step)));
    return bands.meanRiseDb(bands.measure(centre), earlier) >= MIN_RISE_DB;
  }

  /**
   * The fraction of the pulses' power that lies below `LOW_HZ`, after subtracting the background half a period earlier.
   * The lowest powers among the pulses are used, because music under a drum roll varies in the low bands.
   */
  #lowShare(centres: readonly number[], periodFrames: number): number {
    const { bands } = this;
    let minLow = Infinity;
    let minHigh = Infinity;
    for (const centre of centres) {
      const pulse = bands.split(centre, LOW_HZ);
      const gap = bands.split(centre - (periodFrames >> 1), LOW_HZ);
      minLow = Math.min(minLow, pulse.low - gap.low);
      minHigh = Math.min(minHigh, pulse.high - gap.high);
    }
    return minLow > 0 ? minLow / (minLow + Math.max(0, minHigh)) : 0;
  }
}
