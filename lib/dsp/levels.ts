/** How far a recording opens a mouth, from its level alone. */

export const LEVELS_PER_SECOND = 200;

/** Below this there is rumble and hum, and little that moves a jaw. */
const HIGH_PASS_HZ = 150;
/** A step's level is that of this many steps on either side of it: 20 ms in all, or two periods of a low voice. */
const HALF_WINDOW = 2;
/** A recording that never gets louder than this, in dB of full scale, is silence. */
const SILENCE_DB = -66;
/** The mouth closes over this range below loud speech, unless the noise of the room is within it. */
const RANGE_DB = 28;
const LEAST_RANGE_DB = 12;
const ABOVE_NOISE_DB = 7;
/** The shares of the steps that are quieter than the room's noise, and of those with speech than loud speech. */
const NOISE_QUANTILE = 0.03;
const LOUD_QUANTILE = 0.95;
/** A jaw takes this many steps, 40 ms, to open or to shut: it is on its way before the sound, and does not flutter. */
const TRAVEL = 8;
/** Lips that would part by less than this stay together. */
const SLACK = 0.03;

/** Takes a recording in pieces, in order. */
export class LevelMeter {
  /** The mean square of each step. */
  readonly #powers: Float32Array;
  readonly #pole: number;
  /** For each channel, the states of two one-pole low-passes. */
  readonly #lows = new Float64Array(4);
  #frame = 0;

  constructor(
    private readonly length: number,
    private readonly sampleRate: number,
  ) {
    this.#powers = new Float32Array(Math.ceil((length * LEVELS_PER_SECOND) / sampleRate));
    this.#pole = 1 - Math.exp((-2 * Math.PI * HIGH_PASS_HZ) / sampleRate);
  }

  /** Mono or stereo. Frames past the recording's length are ignored. */
  add(channels: readonly Float32Array[]): void {
    const count = Math.min(channels[0]!.length, this.length - this.#frame);
    const stepFrames = this.sampleRate / LEVELS_PER_SECOND;
    const pole = this.#pole;
    channels.forEach((samples, channel) => {
      let first = this.#lows[2 * channel]!;
      let second = this.#lows[2 * channel + 1]!;
      for (let i = 0, step = Math.floor(this.#frame / stepFrames); i < count; step++) {
        let sum = 0;
        for (const end = Math.min(count, (step + 1) * stepFrames - this.#frame); i < end; i++) {
          const once = samples[i]! - (first += pole * (samples[i]! - first));
          const twice = once - (second += pole * (once - second));
          sum += twice * twice;
        }
        this.#powers[step]! += sum / stepFrames / channels.length;
      }
      this.#lows.set([first, second], 2 * channel);
    });
    this.#frame += count;
  }

  /** From 0 to 1 at each step so far, judged against the recording's own loudness and noise. Both ends are shut. */
  openings(): Float32Array {
    const steps = Math.ceil((this.#frame * LEVELS_PER_SECOND) / this.sampleRate);
    const decibels = new Float32Array(steps + 1).map((_, step) => {
      let sum = 0;
      for (let other = step - HALF_WINDOW; other < step + HALF_WINDOW; other++) sum += this.#powers[other] ?? 0;
      return 10 * Math.log10(sum / (2 * HALF_WINDOW));
    });
    // Digital silence around a take says nothing of the room that it was made in.
    const heard = decibels.filter((level) => level > SILENCE_DB - RANGE_DB).sort();
    const loudest = heard.at(-1) ?? -Infinity;
    if (loudest < SILENCE_DB) return decibels.fill(0);
    const speech = heard.filter((level) => level > loudest - RANGE_DB);
    const loud = speech[Math.floor(LOUD_QUANTILE * speech.length)]!;
    const noise = heard[Math.floor(NOISE_QUANTILE * heard.length)]!;
    const shut = Math.min(loud - LEAST_RANGE_DB, Math.max(loud - RANGE_DB, noise + ABOVE_NOISE_DB));
    const openings = withInertia(
      decibels.map((level) => Math.max(0, Math.min(1, (level - shut) / (loud - shut))) ** 1.5),
    );
    openings[0] = openings[steps] = 0;
    return openings;
  }
}

function withInertia(openings: Float32Array): Float32Array {
  return openings.map((_, step) => {
    let widest = 0;
    for (let apart = 1 - TRAVEL; apart < TRAVEL; apart++)
      widest = Math.max(widest, (openings[step + apart] ?? 0) * (1 - Math.abs(apart) / TRAVEL));
    return Math.max(0, widest - SLACK) / (1 - SLACK);
  });
}
