import { copy, createChannels } from '../../../core/index.js';
import { type AnalysedSignal, STEADIEST } from '../analysis/analysed-signal.js';
import type { GrainPlanner } from './grain-planner.js';

export interface Grain {
  /** The output frame and the source frame at its middle, and where the course was then. */
  frame: number;
  centre: number;
  mapped: number;
  /** The length of its window. It can be heard for a quarter of that on either side. */
  size: number;
  /** False for the source untouched, whose `samples` are not written. */
  isProcessed: boolean;
  readonly samples: Float32Array[];
}

const FADE_STEPS = 2048;
let sharedFade: Float32Array | undefined;
/** Room for output that a linked stretcher has made before its turn: more than a block or a stem's last fade. */
const SPARE_FRAMES = 256;

/** One stretcher's last two grains, and the output that their crossfade makes. */
export class GrainChain {
  /** The next chain that takes the present step together with this one. */
  next: GrainChain | undefined;
  /** The next of those that is no copy of the first. */
  nextDistinct: GrainChain | undefined;
  /** The newest grain. The output is made up to its frame. */
  last: Grain;
  /** The grain to be made next. */
  coming: Grain;
  /** The turn of each bin of the last grain, as a complex number of length 1. It counts only if that was processed. */
  readonly turnRe: Float32Array;
  readonly turnIm: Float32Array;

  /** A raised cosine from 0 to 1. */
  readonly #fade = (sharedFade ??= new Float32Array(FADE_STEPS).map(
    (_, i) => Math.sin((Math.PI * i) / (2 * FADE_STEPS)) ** 2,
  ));
  /** The longest hop, and the index of the middle of a grain's samples. */
  readonly #middle: number;
  /** The output that has not been taken is in the frames [taken, made). */
  readonly #output: Float32Array[];
  #taken = 0;
  #made = 0;

  constructor(
    readonly material: AnalysedSignal,
    shortest: number,
  ) {
    const middle = (this.#middle = (shortest << STEADIEST) / 4);
    const grain = (): Grain => ({
      frame: 0,
      centre: 0,
      mapped: 0,
      size: 0,
      isProcessed: false,
      samples: createChannels(material.channelCount, 2 * middle),
    });
    this.last = grain();
    this.coming = grain();
    this.turnRe = new Float32Array(2 * middle + 1);
    this.turnIm = new Float32Array(2 * middle + 1);
    this.#output = createChannels(material.channelCount, 2 * middle + SPARE_FRAMES);
  }

  /** Starts again, from an untouched grain. */
  start(plan: GrainPlanner, frame: number): void {
    place(this.last, plan, frame, false);
    this.#taken = this.#made = 0;
  }

  /** Writes up to `count` frames of the output that is ready, and gives how many. */
  take(count: number, out: readonly Float32Array[], offset: number): number {
    const frames = Math.min(count, this.#made - this.#taken);
    for (let channel = 0; channel < this.#output.length; channel++)
      copy(this.#output[channel]!, this.#taken, out[channel]!, offset, frames);
    this.#taken += frames;
    return frames;
  }

  /**
   * Adds the planned grain `hop` frames after the last. If it is processed, its samples must be in `coming`.
   * The crossfade takes `fadeFrames`, unless the two grains read the source without a break.
   */
  append(plan: GrainPlanner, hop: number, isProcessed: boolean, fadeFrames: number): void {
    const { material, last: leaving, coming: entering } = this;
    const output = this.#output;
    place(entering, plan, leaving.frame + hop, isProcessed);
    this.last = entering;
    this.coming = leaving;

    const offset = this.#made - this.#taken;
    for (let channel = 0; channel < output.length; channel++)
      copy(output[channel]!, this.#taken, output[channel]!, 0, offset);
    this.#taken = 0;
    this.#made = offset + hop;

    const continues = entering.centre - leaving.centre === hop;
    if (continues && !leaving.isProcessed && !isProcessed) {
      material.read(leaving.centre, hop, output, offset);
      return;
    }
    const middle = this.#middle;
    if (!leaving.isProcessed) material.read(leaving.centre, hop, leaving.samples, middle);
    if (!isProcessed) material.read(entering.centre - hop, hop, entering.samples, middle - hop);
    this.#crossfade(hop, continues ? hop : fadeFrames, offset);
  }

  #crossfade(hop: number, length: number, offset: number): void {
    const fade = this.#fade;
    const middle = this.#middle;
    const step = FADE_STEPS / length;
    for (let channel = 0; channel < this.#output.length; channel++) {
      const output = this.#output[channel]!;
      const from = this.coming.samples[channel]!;
      const to = this.last.samples[channel]!;
      for (let i = 0; i < length; i++) {
        const old = from[middle + i]!;
        output[offset + i] = old + (to[middle - hop + i]! - old) * fade[(i * step) | 0]!;
      }
      copy(to, middle - hop + length, output, offset + length, hop - length);
    }
  }
}

function place(grain: Grain, plan: GrainPlanner, frame: number, isProcessed: boolean): void {
  grain.frame = frame;
  grain.centre = plan.centre;
  grain.mapped = plan.mapped;
  grain.size = plan.size;
  grain.isProcessed = isProcessed;
}
