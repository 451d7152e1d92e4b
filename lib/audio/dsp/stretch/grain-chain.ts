import { copySamples, createChannels } from '../../../core/index.js';
import { type AnalysedSignal, STEADIEST } from '../analysis/analysed-signal.js';
import { sharedInstances } from '../shared-instances.js';

/** Where a grain is read from. A grain is one window of the source, after processing. */
export interface GrainPlan {
  /** The source frame at the middle of the grain. */
  centre: number;
  /** The source frame that the position map gives for the grain. It differs from `centre` near an attack. */
  mapped: number;
  /** The window length. Only the middle half of the window is heard. */
  size: number;
}

export interface Grain extends GrainPlan {
  /** The output frame at the middle of the grain. */
  frame: number;
  /** False if the grain is the unchanged source, in which case `samples` is not written. */
  isProcessed: boolean;
  readonly samples: Float32Array[];
}

const FADE_STEPS = 2048;
/** A raised cosine from 0 to 1. */
const fadeTable = /* @__PURE__ */ sharedInstances(() =>
  new Float32Array(FADE_STEPS).map((_, i) => Math.sin((Math.PI * i) / (2 * FADE_STEPS)) ** 2),
);
/**
 * Extra room in the output buffer, because a linked stretcher produces output before it is asked to. This is more than
 * a block or a declick fade.
 */
const SPARE_FRAMES = 256;

/** One stretcher's last two grains, and the output that results from crossfading them. */
export class GrainChain {
  /** The next chain in a list of linked chains. All chains in the list get their next grain together. */
  next: GrainChain | undefined;
  /** Like `next`, but skips the chains whose sound is a copy of the first chain's. */
  nextDistinct: GrainChain | undefined;
  /** The newest grain. The output is complete up to its frame. */
  last: Grain;
  /** The buffer for the next grain. */
  upcoming: Grain;
  /** The phase rotation of each bin of the last grain, if that grain was processed, as a unit complex number. */
  readonly rotationRe: Float32Array;
  readonly rotationIm: Float32Array;

  readonly #fade = fadeTable();
  /** The index of the middle of a grain's samples, which is also the longest hop. */
  readonly #middle: number;
  /** The unread output is in the frames [taken, made). */
  readonly #output: Float32Array[];
  #taken = 0;
  #made = 0;

  constructor(
    readonly signal: AnalysedSignal,
    shortest: number,
  ) {
    const middle = (this.#middle = (shortest << STEADIEST) / 4);
    const grain = (): Grain => ({
      frame: 0,
      centre: 0,
      mapped: 0,
      size: 0,
      isProcessed: false,
      samples: createChannels(signal.channelCount, 2 * middle),
    });
    this.last = grain();
    this.upcoming = grain();
    this.rotationRe = new Float32Array(2 * middle + 1);
    this.rotationIm = new Float32Array(2 * middle + 1);
    this.#output = createChannels(signal.channelCount, 2 * middle + SPARE_FRAMES);
  }

  /** Restarts the chain with an unprocessed grain. */
  start(plan: GrainPlan, frame: number): void {
    place(this.last, plan, frame, false);
    this.#taken = this.#made = 0;
  }

  /** Moves up to `count` frames of finished output to `out`, and returns how many it moved. */
  take(count: number, out: readonly Float32Array[], offset: number): number {
    const frames = Math.min(count, this.#made - this.#taken);
    for (let channel = 0; channel < this.#output.length; channel++)
      copySamples(this.#output[channel]!, this.#taken, out[channel]!, offset, frames);
    this.#taken += frames;
    return frames;
  }

  /**
   * Adds the planned grain `hop` frames after the last one. The samples of a processed grain must be in `upcoming`.
   * The crossfade takes `fadeFrames`, or the whole hop if the two grains are contiguous in the source.
   */
  append(plan: GrainPlan, hop: number, isProcessed: boolean, fadeFrames: number): void {
    const { signal, last: leaving, upcoming: entering } = this;
    const output = this.#output;
    place(entering, plan, leaving.frame + hop, isProcessed);
    this.last = entering;
    this.upcoming = leaving;

    const offset = this.#made - this.#taken;
    for (let channel = 0; channel < output.length; channel++)
      copySamples(output[channel]!, this.#taken, output[channel]!, 0, offset);
    this.#taken = 0;
    this.#made = offset + hop;

    const continues = entering.centre - leaving.centre === hop;
    if (continues && !leaving.isProcessed && !isProcessed) {
      signal.read(leaving.centre, hop, output, offset);
      return;
    }
    const middle = this.#middle;
    if (!leaving.isProcessed) signal.read(leaving.centre, hop, leaving.samples, middle);
    if (!isProcessed) signal.read(entering.centre - hop, hop, entering.samples, middle - hop);
    this.#crossfade(hop, continues ? hop : fadeFrames, offset);
  }

  #crossfade(hop: number, length: number, offset: number): void {
    const fade = this.#fade;
    const middle = this.#middle;
    const step = FADE_STEPS / length;
    for (let channel = 0; channel < this.#output.length; channel++) {
      const output = this.#output[channel]!;
      const from = this.upcoming.samples[channel]!;
      const to = this.last.samples[channel]!;
      for (let i = 0; i < length; i++) {
        const old = from[middle + i]!;
        output[offset + i] = old + (to[middle - hop + i]! - old) * fade[(i * step) | 0]!;
      }
      copySamples(to, middle - hop + length, output, offset + length, hop - length);
    }
  }
}

function place(grain: Grain, plan: GrainPlan, frame: number, isProcessed: boolean): void {
  grain.frame = frame;
  grain.centre = plan.centre;
  grain.mapped = plan.mapped;
  grain.size = plan.size;
  grain.isProcessed = isProcessed;
}
