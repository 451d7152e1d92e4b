import { decibelsToGain, type ReverbZone } from '../../core/index.js';
import type { SpatialPose } from '../../runtime/index.js';
import { reverbTail } from '../dsp/reverb-impulse.js';

/** The reverb of one zone, shared by all stems and plays. It is slow to create, and runs only while in use. */
export class Reverb {
  readonly input: GainNode;
  readonly #convolver: ConvolverNode;
  #users = 0;

  constructor(
    context: AudioContext,
    private readonly zone: ReverbZone,
    private readonly output: AudioNode,
  ) {
    const { sampleRate } = context;
    const tails = [1, 2].map((seed) => reverbTail(sampleRate, zone.decaySeconds, zone.damping, seed));
    const buffer = context.createBuffer(2, tails[0]!.length, sampleRate);
    tails.forEach((tail, channel) => buffer.copyToChannel(tail, channel));
    this.input = Object.assign(context.createGain(), { channelCount: 1, channelCountMode: 'explicit' });
    this.input.gain.value = decibelsToGain(zone.gainDb);
    this.#convolver = Object.assign(context.createConvolver(), { normalize: false, buffer });
    this.input.connect(this.#convolver);
  }

  open(): void {
    if (this.#users++ === 0) this.#convolver.connect(this.output);
  }

  /** How far a source is inside the zone, from 0 to 1. */
  shareOf(source: SpatialPose, centre: SpatialPose): number {
    const { halfSize, radius, blend } = this.zone;
    if (!centre.isPresent) return 0;
    if (this.zone.centre === undefined) return 1;
    if (!centre.isKnown) return 0;
    const zone = centre.values;
    const x = source.values[0]! - zone[0]!;
    const y = source.values[1]! - zone[1]!;
    const z = source.values[2]! - zone[2]!;
    const deep = x * zone[3]! + y * zone[4]! + z * zone[5]!;
    const high = x * zone[6]! + y * zone[7]! + z * zone[8]!;
    const wide = Math.sqrt(Math.max(0, x * x + y * y + z * z - deep * deep - high * high));
    const outside =
      Math.hypot(
        Math.max(0, wide - halfSize[0]!),
        Math.max(0, Math.abs(high) - halfSize[1]!),
        Math.max(0, Math.abs(deep) - halfSize[2]!),
      ) - radius;
    return outside <= 0 ? 1 : Math.max(0, 1 - outside / blend);
  }

  /** Ends one use of the reverb, after its tail has decayed. */
  close(): void {
    setTimeout(() => --this.#users === 0 && this.#convolver.disconnect(), 1000 * this.zone.decaySeconds);
  }
}
