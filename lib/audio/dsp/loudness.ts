import { createChannels, type Signal } from '../../core/index.js';

/** ITU-R BS.1770 measures blocks of 400 ms, one every 100 ms. */
const STEP_SECONDS = 0.1;
const STEPS_PER_BLOCK = 4;
/** Cancels the gain of the K-weighting at 997 Hz. */
const OFFSET_DB = -0.691;
const ABSOLUTE_GATE_LUFS = -70;
const RELATIVE_GATE_LU = -10;
/** The analogue prototypes of the two K-weighting filters. The standard gives coefficients only for 48 kHz. */
const HEAD = { hz: 1681.974450955533, q: 0.7071752369554196, gainDb: 3.999843853973347, slope: 0.4996667741545416 };
const RUMBLE = { hz: 38.13547087602444, q: 0.5003270373238773 };

/** Measures the sample peak and the integrated loudness of several pieces of sound, as if they were one. */
export class LoudnessMeter {
  #peak = 0;
  /** The weighted power of each block, summed over the channels. */
  readonly #blocks: number[] = [];

  /** In dB of full scale; -Infinity for silence. */
  get peakDb(): number {
    return 20 * Math.log10(this.#peak);
  }

  /** -Infinity if all the sound is under the absolute gate. */
  get lufs(): number {
    const audible = this.#blocks.filter((power) => lufsOf(power) > ABSOLUTE_GATE_LUFS);
    const gate = lufsOf(mean(audible)) + RELATIVE_GATE_LU;
    return lufsOf(mean(audible.filter((power) => lufsOf(power) > gate)));
  }

  /** Measures the frames [from, to), yielding often. A piece that is shorter than a block counts as one block. */
  *add(signal: Signal, sampleRate: number, from: number, to: number, gain: number): Generator<void, void> {
    const step = Math.round(STEP_SECONDS * sampleRate);
    const channels = createChannels(signal.channelCount, step);
    const filters = channels.map(() => kWeighting(sampleRate));
    const energies: number[] = [];
    for (let start = from; start < to; start += step) {
      const count = Math.min(step, to - start);
      signal.read(start, count, channels, 0);
      let energy = 0;
      channels.forEach((samples, channel) => {
        this.#peak = Math.max(this.#peak, gain * peakOf(samples, count));
        for (const filter of filters[channel]!) filter(samples, count);
        energy += gain * gain * energyOf(samples, count);
      });
      if (energies.push(energy) > STEPS_PER_BLOCK) energies.shift();
      if (energies.length === STEPS_PER_BLOCK && count === step) this.#blocks.push(mean(energies) / step);
      yield;
    }
    if (from < to && to - from < STEPS_PER_BLOCK * step)
      this.#blocks.push((mean(energies) * energies.length) / (to - from));
  }
}

export function peakOf(samples: Float32Array, count = samples.length): number {
  let peak = 0;
  for (let i = 0; i < count; i++) if (Math.abs(samples[i]!) > peak) peak = Math.abs(samples[i]!);
  return peak;
}

function energyOf(samples: Float32Array, count: number): number {
  let energy = 0;
  for (let i = 0; i < count; i++) energy += samples[i]! * samples[i]!;
  return energy;
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);
}

function lufsOf(power: number): number {
  return OFFSET_DB + 10 * Math.log10(power);
}

/** A high shelf that models the head, and a high-pass. The shelf is left out if it lies above the Nyquist frequency. */
function kWeighting(sampleRate: number): Biquad[] {
  const warp = (hz: number): number => Math.tan((Math.PI * hz) / sampleRate);
  const poles = (k: number, q: number): Three => [1 + k / q + k * k, 2 * (k * k - 1), 1 - k / q + k * k];
  const rumble = poles(warp(RUMBLE.hz), RUMBLE.q);
  const highPass = biquad([rumble[0], -2 * rumble[0], rumble[0]], rumble);
  if (sampleRate <= 2 * HEAD.hz) return [highPass];

  const k = warp(HEAD.hz);
  const high = 10 ** (HEAD.gainDb / 20);
  const band = (high ** HEAD.slope * k) / HEAD.q;
  return [biquad([high + band + k * k, 2 * (k * k - high), high - band + k * k], poles(k, HEAD.q)), highPass];
}

type Three = readonly [number, number, number];

/** A filter state below this is set to 0, because denormal numbers are very slow on some processors. */
const NEGLIGIBLE = 1e-30;

/** Filters the first `count` samples in place. */
type Biquad = (samples: Float32Array, count: number) => void;

function biquad(zeros: Three, poles: Three): Biquad {
  const state = new Float64Array(2);
  return (samples, count) => {
    const [b0, b1, b2] = [zeros[0] / poles[0], zeros[1] / poles[0], zeros[2] / poles[0]];
    const [a1, a2] = [poles[1] / poles[0], poles[2] / poles[0]];
    let first = state[0]!;
    let second = state[1]!;
    for (let i = 0; i < count; i++) {
      const input = samples[i]!;
      const output = b0 * input + first;
      first = b1 * input - a1 * output + second;
      second = b2 * input - a2 * output;
      samples[i] = output;
    }
    state.set(Math.abs(first) + Math.abs(second) < NEGLIGIBLE ? [0, 0] : [first, second]);
  };
}
