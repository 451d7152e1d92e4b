import { type AnalysedSignal, shortestWindow, STEADIEST } from '../analysis/analysed-signal.js';
import { JointAnalysis } from '../analysis/joint-analysis.js';
import type { Player, PositionMap } from '../player.js';
import { GrainChain } from './grain-chain.js';
import { GrainPlanner } from './grain-planner.js';
import { PhaseVocoder } from './phase-vocoder.js';

/**
 * Changes speed and keeps pitch. The output is a chain of crossfades, each from one grain to the next. Every grain
 * takes its place in the source from the course, so drift cannot build up and there is no latency. At normal speed it
 * copies the source's own samples.
 *
 * Stretchers on one course can be linked. They then read their grains at the same places and turn them by the same
 * phases, as the channels of one sound, so their outputs add up as their sources do.
 */
export class Stretcher implements Player {
  readonly channelCount: number;
  /** The longest hop. */
  readonly lookahead: number;
  /**
   * The list of linked stretchers that it is in, which may change between blocks. All in one list must be playing, and
   * be rendered block by block together.
   */
  firstLinked: Stretcher = this;
  nextLinked: Stretcher | undefined;

  readonly #chain: GrainChain;
  readonly #analysis: JointAnalysis;
  readonly #planner: GrainPlanner;
  readonly #vocoder: PhaseVocoder;
  #gridOrigin = 0;

  /** `stagger` shifts its grains by some frames, so that several stretchers do not all work in the same block. */
  constructor(
    material: AnalysedSignal,
    course: PositionMap,
    sampleRate: number,
    private readonly stagger: number,
  ) {
    const shortest = shortestWindow(sampleRate);
    this.channelCount = material.channelCount;
    this.lookahead = (shortest << STEADIEST) / 4;
    this.#chain = new GrainChain(material, shortest);
    this.#analysis = new JointAnalysis(this.#chain, shortest / 2);
    this.#planner = new GrainPlanner(this.#analysis, course, shortest);
    this.#vocoder = new PhaseVocoder(this.#chain, shortest);
  }

  /** Whether its newest grain is other than the source's own samples. */
  get isProcessing(): boolean {
    return this.#chain.last.isProcessed;
  }

  start(outputFrame: number): void {
    this.#chain.next = undefined;
    this.#planner.plan(outputFrame);
    this.#chain.start(this.#planner, outputFrame);
    this.#gridOrigin = outputFrame - this.lookahead + (this.stagger % this.lookahead);
  }

  render(count: number, out: readonly Float32Array[]): void {
    let done = 0;
    while ((done += this.#chain.take(count - done, out, done)) < count) this.#stepEarliest();
  }

  /**
   * Gives one more grain to the linked stretchers that are furthest behind. They stop at the frame of the next one, so
   * stretchers that have just been linked are in step within one hop.
   */
  #stepEarliest(): void {
    let leader = this.firstLinked;
    for (let other = leader.nextLinked; other; other = other.nextLinked)
      if (other.#chain.last.frame < leader.#chain.last.frame) leader = other;

    let tail = leader.#chain;
    let longestHop = this.lookahead;
    for (let other: Stretcher | undefined = this.firstLinked; other; other = other.nextLinked) {
      const ahead = other.#chain.last.frame - leader.#chain.last.frame;
      if (ahead > 0) longestHop = Math.min(longestHop, ahead);
      else if (other !== leader) tail = tail.next = other.#chain;
    }
    tail.next = undefined;
    leader.#step(longestHop);
  }

  /** Adds a grain to its own chain and to the chains after it. */
  #step(longestHop: number): void {
    const planner = this.#planner;
    const { frame, mapped } = this.#chain.last;
    let { size } = this.#chain.last;
    for (let chain = this.#chain.next; chain; chain = chain.next) size = Math.min(size, chain.last.size);

    // Grains stand on a grid of a quarter of their window, and a hop must suit the grains at both of its ends.
    let hop = 0;
    for (let grid = size >> 2; hop === 0 || hop > planner.size >> 2; grid >>= 1) {
      hop = Math.min(longestHop, grid - (((frame - this.#gridOrigin) % grid) | 0));
      planner.plan(frame + hop);
    }
    const isProcessed = this.#vocoder.synthesize(planner, hop, planner.mapped - mapped === hop);
    for (let chain: GrainChain | undefined = this.#chain; chain; chain = chain.next)
      chain.append(planner, hop, isProcessed, this.#fadeLength(chain, hop));
  }

  /** Two grains that disagree on where an attack is must have changed over before either of them plays it. */
  #fadeLength({ last: { frame, centre } }: GrainChain, hop: number): number {
    const { isHeld, attackOutput } = this.#planner;
    const untilOwn = this.#analysis.nextAttack(centre, centre + hop) - centre;
    return isHeld && attackOutput > frame ? Math.min(untilOwn, attackOutput - frame) : untilOwn;
  }
}
