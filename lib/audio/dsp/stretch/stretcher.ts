import { type AnalysedSignal, shortestWindow, STEADIEST } from '../analysis/analysed-signal.js';
import type { Player, PositionMap } from '../player.js';
import { GrainChain } from './grain-chain.js';
import { GrainPlanner } from './grain-planner.js';
import { JointAnalysis } from './joint-analysis.js';
import { PhaseVocoder } from './phase-vocoder.js';

/**
 * Changes speed and keeps pitch. The output is a series of crossfades from one grain to the next. Each grain takes its
 * source position from the position map, so there is no drift and no latency. At normal speed the source is copied.
 *
 * Stretchers with the same position map can be linked. Linked stretchers use the same grain positions and phase
 * rotations, as the channels of one sound do, so their outputs add up in the same way as their sources.
 */
export class Stretcher implements Player {
  readonly channelCount: number;
  /** The longest hop. */
  readonly lookahead: number;
  /**
   * The list of linked stretchers, including this one. The list may change between blocks. All stretchers in it must be
   * playing, and must be rendered block by block together.
   */
  firstLinked: Stretcher = this;
  nextLinked: Stretcher | undefined;

  readonly #chain: GrainChain;
  readonly #analysis: JointAnalysis;
  readonly #planner: GrainPlanner;
  readonly #vocoder: PhaseVocoder;
  #gridOrigin = 0;

  /** `stagger` shifts the grains by some frames, so that several stretchers do not all compute in the same block. */
  constructor(
    signal: AnalysedSignal,
    positions: PositionMap,
    sampleRate: number,
    private readonly stagger: number,
  ) {
    const shortest = shortestWindow(sampleRate);
    this.channelCount = signal.channelCount;
    this.lookahead = (shortest << STEADIEST) / 4;
    this.#chain = new GrainChain(signal, shortest);
    this.#analysis = new JointAnalysis(this.#chain, shortest / 2);
    this.#planner = new GrainPlanner(this.#analysis, positions, shortest);
    this.#vocoder = new PhaseVocoder(this.#chain, shortest);
  }

  /** False while the stretcher is only copying its source. */
  get isProcessing(): boolean {
    return this.#chain.last.isProcessed;
  }

  /** Makes this stretcher go on alone. The others of its list must be unlinked too, or be linked again. */
  unlink(): void {
    this.firstLinked = this;
    this.nextLinked = undefined;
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
   * Adds a grain to the linked stretchers that are furthest behind. The hop ends no later than the next stretcher's
   * newest grain, so stretchers that have just been linked are in step within one hop.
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

  /** Adds a grain to this stretcher's chain and to the chains in its list. */
  #step(longestHop: number): void {
    const planner = this.#planner;
    const { frame, mapped } = this.#chain.last;
    let { size } = this.#chain.last;
    for (let chain = this.#chain.next; chain; chain = chain.next) size = Math.min(size, chain.last.size);

    // Grains lie on a grid of a quarter of their window. A hop must suit the windows at both of its ends.
    let hop = 0;
    for (let grid = size >> 2; hop === 0 || hop > planner.size >> 2; grid >>= 1) {
      hop = Math.min(longestHop, grid - (((frame - this.#gridOrigin) % grid) | 0));
      planner.plan(frame + hop);
    }
    const isProcessed = this.#vocoder.synthesize(planner, hop, planner.mapped - mapped === hop);
    for (let chain: GrainChain | undefined = this.#chain; chain; chain = chain.next)
      chain.append(planner, hop, isProcessed, this.#fadeLength(chain, hop));
  }

  /**
   * The length of the crossfade to the planned grain, in frames. If the two grains put an attack at different frames,
   * the crossfade must end before either grain plays the attack.
   */
  #fadeLength({ last: { frame, centre } }: GrainChain, hop: number): number {
    const { isHeld, attackOutput } = this.#planner;
    const untilOwn = this.#analysis.nextAttack(centre, centre + hop) - centre;
    return isHeld && attackOutput > frame ? Math.min(untilOwn, attackOutput - frame) : untilOwn;
  }
}
