export const LEVELS_PER_SECOND = 200;

/** Below this frequency there is rumble and hum, and little that moves a jaw. */
const HIGH_PASS_HZ = 150;
/** A step's level is averaged over this many steps on either side: 20 ms in all, or two periods of a low voice. */
const HALF_WINDOW = 2;
/** A recording that never gets louder than this, in dB of full scale, is silence. */
const SILENCE_DB = -66;
/**
 * The mouth is wide open at the level of loud speech, and shut this many dB lower. The range shrinks if the room noise
 * lies within it.
 */
const RANGE_DB = 28;
const MIN_RANGE_DB = 12;
const ABOVE_NOISE_DB = 7;
/** The room noise is a low quantile of the levels of all steps. Loud speech is a high quantile of the speech steps. */
const NOISE_QUANTILE = 0.03;
const LOUD_QUANTILE = 0.95;
/**
 * Until the whole recording is measured, speech is assumed to be at least this loud. Otherwise a pause could be
 * mistaken for speech.
 */
const QUIET_SPEECH_DB = -35;
/** Quieter steps are not counted. Digital silence around a take says nothing about the noise of the room. */
const LOWEST_DB = SILENCE_DB - RANGE_DB;
const BINS_PER_DB = 20;
/** A jaw takes this many steps (40 ms) to open or shut. It therefore starts before the sound, and does not flutter. */
const JAW_STEPS = 8;
/** A smaller opening is rounded down to a shut mouth. */
const MIN_OPENING = 0.03;

/**
 * Computes how far a mouth is open from the level of a recording, in steps of 5 ms. Add each piece of the recording
 * once, in any order.
 */
export class LevelMeter {
  /** The opening at each step, from 0 to 1, or NaN where it is not computed yet. The first and the last are 0. */
  readonly openings: Float32Array;

  /** The mean square of each step. */
  readonly #powers: Float32Array;
  /** A histogram of the levels of the steps. */
  readonly #counts = new Uint32Array(-LOWEST_DB * BINS_PER_DB + 1);
  readonly #stepFrames: number;
  readonly #pole: number;
  /** For each channel, the states of two one-pole low-passes. */
  readonly #lows = new Float64Array(4);
  #framesLeft: number;

  constructor(
    private readonly length: number,
    sampleRate: number,
  ) {
    this.#stepFrames = sampleRate / LEVELS_PER_SECOND;
    this.#powers = new Float32Array(Math.ceil(length / this.#stepFrames));
    this.#pole = 1 - Math.exp((-2 * Math.PI * HIGH_PASS_HZ) / sampleRate);
    this.#framesLeft = length;
    this.openings = new Float32Array(this.#powers.length + 1).fill(NaN);
  }

  /** Adds mono or stereo samples that begin at the frame `start`. Frames past the recording's length are ignored. */
  add(channels: readonly Float32Array[], start: number): void {
    const count = Math.min(channels[0]!.length, this.length - start);
    const stepFrames = this.#stepFrames;
    const pole = this.#pole;
    channels.forEach((samples, channel) => {
      let first = this.#lows[2 * channel]!;
      let second = this.#lows[2 * channel + 1]!;
      for (let i = 0, step = Math.floor(start / stepFrames); i < count; step++) {
        let sum = 0;
        for (const end = Math.min(count, (step + 1) * stepFrames - start); i < end; i++) {
          const once = samples[i]! - (first += pole * (samples[i]! - first));
          const twice = once - (second += pole * (once - second));
          sum += twice * twice;
        }
        this.#powers[step]! += sum / stepFrames / channels.length;
      }
      this.#lows.set([first, second], 2 * channel);
    });
    this.#framesLeft -= count;
    for (let step = Math.ceil(start / stepFrames); step + HALF_WINDOW <= (start + count) / stepFrames; step++) {
      const bin = Math.round((Math.min(0, this.#decibelsAt(step)) - LOWEST_DB) * BINS_PER_DB);
      if (bin > 0) this.#counts[bin]!++;
    }
  }

  /** Computes the openings for some frames, relative to the speech level and the noise of all that has been added. */
  computeOpenings(start: number, count: number): void {
    const { openings } = this;
    const [shut, loud] = this.#range();
    // The last steps before `start` are computed again, because they depend on the frames that follow them.
    const from = Math.max(0, Math.floor(start / this.#stepFrames) - JAW_STEPS - HALF_WINDOW);
    const to = Math.min(openings.length, Math.ceil((start + count) / this.#stepFrames) + 1);
    const wanted = new Float32Array(to - from + 2 * JAW_STEPS).map(
      (_, i) => Math.max(0, Math.min(1, (this.#decibelsAt(from - JAW_STEPS + i) - shut) / (loud - shut))) ** 1.5,
    );
    for (let step = from; step < to; step++) {
      let widest = 0;
      for (let apart = 1 - JAW_STEPS; apart < JAW_STEPS; apart++)
        widest = Math.max(widest, wanted[step - from + JAW_STEPS + apart]! * (1 - Math.abs(apart) / JAW_STEPS));
      openings[step] =
        step === 0 || step === openings.length - 1 ? 0 : Math.max(0, widest - MIN_OPENING) / (1 - MIN_OPENING);
    }
  }

  #decibelsAt(step: number): number {
    let sum = 0;
    for (let other = step - HALF_WINDOW; other < step + HALF_WINDOW; other++) sum += this.#powers[other] ?? 0;
    return 10 * Math.log10(sum / (2 * HALF_WINDOW));
  }

  /** The levels at which the mouth is shut, and wide open. */
  #range(): [shut: number, loud: number] {
    const loudest = this.#quantile(1, LOWEST_DB);
    if (loudest < SILENCE_DB) return [0, RANGE_DB];
    const least = this.#framesLeft > 0 ? QUIET_SPEECH_DB : -Infinity;
    const loud = Math.max(least, this.#quantile(LOUD_QUANTILE, loudest - RANGE_DB));
    const noise = this.#quantile(NOISE_QUANTILE, LOWEST_DB);
    return [Math.min(loud - MIN_RANGE_DB, Math.max(loud - RANGE_DB, noise + ABOVE_NOISE_DB)), loud];
  }

  /** A quantile of the levels that are above `floorDb`. */
  #quantile(share: number, floorDb: number): number {
    let bin = Math.max(0, Math.round((floorDb - LOWEST_DB) * BINS_PER_DB));
    let left = share * this.#counts.subarray(bin).reduce((sum, count) => sum + count, 0);
    while ((left -= this.#counts[bin]!) > 0) bin++;
    return LOWEST_DB + bin / BINS_PER_DB;
  }
}
