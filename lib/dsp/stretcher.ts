import { GrainPlanner } from './grain-planner.js';
import { type Material, shortestWindow, STEADIEST } from './material.js';
import { PhaseVocoder } from './phase-vocoder.js';
import type { Course, Player } from './player.js';
import { copy, createChannels } from './signal.js';

interface Grain {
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

/**
 * Changes speed and keeps pitch. The output is a chain of crossfades, each from one grain to the next. Every grain
 * takes its place in the source from the course, so drift cannot build up and there is no latency. At normal speed it
 * copies the source's own samples.
 */
export class Stretcher implements Player {
  readonly channelCount: number;
  /** The longest hop. */
  readonly lookahead: number;

  readonly #planner: GrainPlanner;
  readonly #vocoder: PhaseVocoder;
  /** A raised cosine from 0 to 1. */
  readonly #fade = (sharedFade ??= new Float32Array(FADE_STEPS).map(
    (_, i) => Math.sin((Math.PI * i) / (2 * FADE_STEPS)) ** 2,
  ));
  readonly #block: Float32Array[];
  #leaving: Grain;
  #entering: Grain;
  #gridOrigin = 0;
  #played = 0;

  /** `stagger` shifts its grains by some frames, so that several stretchers do not all work in the same block. */
  constructor(
    private readonly material: Material,
    course: Course,
    sampleRate: number,
    private readonly stagger: number,
  ) {
    const shortest = shortestWindow(sampleRate);
    const channelCount = (this.channelCount = material.channelCount);
    this.lookahead = (shortest << STEADIEST) / 4;
    this.#planner = new GrainPlanner(material, course, shortest);
    this.#vocoder = new PhaseVocoder(material, shortest);
    this.#block = createChannels(channelCount, this.lookahead);
    const grain = (): Grain => ({
      frame: 0,
      centre: 0,
      mapped: 0,
      size: 0,
      isProcessed: false,
      samples: createChannels(channelCount, 2 * this.lookahead),
    });
    this.#leaving = grain();
    this.#entering = grain();
  }

  start(outputFrame: number): void {
    this.#vocoder.reset();
    this.#planner.plan(outputFrame);
    this.#place(this.#entering, outputFrame);
    this.#leaving.frame = outputFrame;
    this.#gridOrigin = outputFrame - this.lookahead + (this.stagger % this.lookahead);
    this.#played = 0;
  }

  render(count: number, out: readonly Float32Array[]): void {
    for (let done = 0; done < count;) {
      if (this.#played === this.#entering.frame - this.#leaving.frame) this.#nextBlock();
      const played = this.#played;
      const frames = Math.min(count - done, this.#entering.frame - this.#leaving.frame - played);
      for (let channel = 0; channel < this.channelCount; channel++) {
        copy(this.#block[channel]!, played, out[channel]!, done, frames);
      }
      this.#played += frames;
      done += frames;
    }
  }

  #nextBlock(): void {
    const planner = this.#planner;
    const leaving = this.#entering;
    const entering = this.#leaving;
    this.#leaving = leaving;
    this.#entering = entering;
    this.#played = 0;

    // Grains stand on a grid of a quarter of their window, and a hop must suit the grains at both of its ends.
    let hop = 0;
    for (let grid = leaving.size >> 2; hop === 0 || hop > planner.size >> 2; grid >>= 1) {
      hop = grid - (((leaving.frame - this.#gridOrigin) % grid) | 0);
      planner.plan(leaving.frame + hop);
    }
    const continues = planner.centre - leaving.centre === hop;
    this.#vocoder.synthesize(planner, leaving.centre, hop, planner.mapped - leaving.mapped === hop, entering.samples);
    this.#place(entering, leaving.frame + hop);

    if (continues && !leaving.isProcessed && !entering.isProcessed) {
      this.material.read(leaving.centre, hop, this.#block, 0);
      return;
    }
    const middle = this.lookahead;
    if (!leaving.isProcessed) this.material.read(leaving.centre, hop, leaving.samples, middle);
    if (!entering.isProcessed) this.material.read(entering.centre - hop, hop, entering.samples, middle - hop);
    this.#crossfade(hop, continues ? hop : this.#fadeLength(hop));
  }

  #place(grain: Grain, frame: number): void {
    grain.frame = frame;
    grain.centre = this.#planner.centre;
    grain.mapped = this.#planner.mapped;
    grain.size = this.#planner.size;
    grain.isProcessed = !this.#vocoder.isHome;
  }

  /** Two grains that disagree on where an attack is must have changed over before either of them plays it. */
  #fadeLength(hop: number): number {
    const { frame, centre } = this.#leaving;
    const { isHeld, attackOutput } = this.#planner;
    const untilOwn = this.material.nextAttack(centre, centre + hop) - centre;
    return isHeld && attackOutput > frame ? Math.min(untilOwn, attackOutput - frame) : untilOwn;
  }

  #crossfade(hop: number, length: number): void {
    const fade = this.#fade;
    const middle = this.lookahead;
    const step = FADE_STEPS / length;
    for (let channel = 0; channel < this.channelCount; channel++) {
      const block = this.#block[channel]!;
      const from = this.#leaving.samples[channel]!;
      const to = this.#entering.samples[channel]!;
      for (let i = 0; i < length; i++) {
        const old = from[middle + i]!;
        block[i] = old + (to[middle - hop + i]! - old) * fade[(i * step) | 0]!;
      }
      copy(to, middle - hop + length, block, length, hop - length);
    }
  }
}
