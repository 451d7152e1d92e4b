import { STEADIEST } from '../analysis/analysed-signal.js';
import { mappedFrame, type PositionMap } from '../player.js';
import type { GrainPlan } from './grain-chain.js';
import type { JointAnalysis } from './joint-analysis.js';

/** Limits the window next to an attack, because half of that window is played unstretched. */
const STEADIEST_BESIDE_ATTACK = 2;
/**
 * The holds (see `GrainPlanner`) of two attacks take at most this fraction of the gap between them. The rest of the gap
 * is stretched.
 */
const MAX_GAP_SHARE = 0.8;
/**
 * At the edge of a hold, the read position is some frames away from the position map. It returns to the map over this
 * many times that distance, so reading never falls below half speed.
 */
const RECOVERY = 2;
/** The highest speed that the search for neighbouring attacks allows for. */
const FASTEST = 16;
/** In fast motion a hold skips the source around it, so its window is halved above each of these speeds. */
const FAST = 1.5;
const VERY_FAST = 3;

/**
 * Decides where in the source each grain is read, and with what window length.
 *
 * Normally a grain is read where the position map says. But an attack smears unless all the windows that contain it
 * agree on its output frame. So each attack gets a "hold": for half a window on either side, the source is read at
 * normal speed, on the line that puts the attack on its mapped frame. Outside the hold, reading returns to the map.
 *
 * ```text
 * source |            .....----''''     the position map
 *        |       _.-'' /
 *        |  ..--'     * attack
 *        | '    ____./
 *        +-------------------------- output
 * ```
 */
export class GrainPlanner implements GrainPlan {
  centre = 0;
  size = 0;
  mapped = 0;
  /** Whether the grain is in a hold. If so, the next two fields are the attack's source frame and output frame. */
  isHeld = false;
  attack = 0;
  attackOutput = 0;

  constructor(
    private readonly analysis: JointAnalysis,
    private readonly positions: PositionMap,
    private readonly shortest: number,
  ) {}

  plan(outputFrame: number): void {
    const { analysis, positions, shortest } = this;
    const speed =
      (mappedFrame(positions, outputFrame + shortest) - mappedFrame(positions, outputFrame - shortest)) /
      (2 * shortest);
    const mapped = (this.mapped = mappedFrame(positions, outputFrame));
    const horizon = (shortest << STEADIEST) * Math.min(FASTEST, Math.ceil(Math.max(1, speed)));

    // Find the attacks before and after this grain. If one side has none within `horizon` frames, the end of that range
    // is used as the attack. It is too far away to have an effect.
    const limit = mapped + horizon;
    let last = mapped - horizon;
    let next = analysis.nextAttack(last, limit);
    while (next < limit && positions.outputFrameAt(next) <= outputFrame)
      next = analysis.nextAttack((last = next), limit);
    const hasLast = last > mapped - horizon;
    const hasNext = next < limit;
    const lastOutput = hasLast ? positions.outputFrameAt(last) : outputFrame - horizon;
    const nextOutput = hasNext ? positions.outputFrameAt(next) : outputFrame + horizon;

    const gap = Math.min(next - last, nextOutput - lastOutput);
    const halvings = speed > VERY_FAST ? 2 : speed > FAST ? 1 : 0;
    let lastSize =
      shortest << Math.max(0, Math.min(STEADIEST_BESIDE_ATTACK, analysis.steadinessAt(last)) - (halvings >> 1));
    let nextSize = shortest << Math.min(STEADIEST_BESIDE_ATTACK - halvings, analysis.steadinessAt(next - 2 * shortest));
    while ((lastSize + nextSize) >> 1 > MAX_GAP_SHARE * gap && lastSize + nextSize > 2 * shortest) {
      // The body of the previous hit matters more than the quiet before the next, so the next window shrinks first.
      if (nextSize > shortest && 2 * nextSize >= lastSize) nextSize >>= 1;
      else lastSize >>= 1;
    }
    const lastHold = Math.min(lastSize, gap) >> 1;
    const nextHold = Math.min(nextSize, gap) >> 1;
    if (hasLast && outputFrame - lastOutput <= lastHold) this.#hold(last, lastOutput, lastSize, outputFrame);
    else if (hasNext && nextOutput - outputFrame <= nextHold) this.#hold(next, nextOutput, nextSize, outputFrame);
    else {
      // The mapped positions at the edges of the two holds.
      const from = hasLast ? mappedFrame(positions, lastOutput + lastHold) : last;
      const to = hasNext ? mappedFrame(positions, nextOutput - nextHold) : next;
      const lastOffset = hasLast ? remainingOffset(last + lastHold - from, mapped - from, to - from) : 0;
      const nextOffset = hasNext ? remainingOffset(next - nextHold - to, to - mapped, to - from) : 0;
      this.#between(last, next, mapped + lastOffset + nextOffset);
    }
  }

  /** Plans a grain between two holds, with the longest window that suits the sound and reaches neither attack. */
  #between(last: number, next: number, centre: number): void {
    const { shortest } = this;
    const room = 2 * Math.min(centre - last, next - centre);
    this.centre = centre;
    this.size = shortest << this.analysis.steadinessAt(centre);
    while (this.size > shortest && this.size > room + 2) this.size >>= 1;
    this.isHeld = false;
  }

  #hold(attack: number, attackOutput: number, size: number, outputFrame: number): void {
    this.centre = attack + outputFrame - attackOutput;
    this.size = size;
    this.isHeld = true;
    this.attack = attack;
    this.attackOutput = attackOutput;
  }
}

/**
 * The part of `offset` that remains `distance` source frames from the edge of a hold. It shrinks linearly to 0, within
 * the `room` frames between the two holds.
 */
function remainingOffset(offset: number, distance: number, room: number): number {
  const recovery = Math.max(1, Math.min(room, RECOVERY * Math.abs(offset)));
  return distance >= recovery ? 0 : Math.round(offset * (1 - Math.max(0, distance) / recovery)) | 0;
}
