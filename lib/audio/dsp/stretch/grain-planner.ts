import { type Analysis, STEADIEST } from '../analysis/analysed-signal.js';
import { nearestFrame, type PositionMap } from '../player.js';

/** The window beside an attack is no longer than this steadiness, because half of it is not stretched. */
const STEADIEST_BESIDE_ATTACK = 2;
/** The most of the gap between two attacks that their holds may take; the rest is left to be stretched. */
const MOST_OF_A_GAP = 0.8;
/** A bend is made up over this many times its own length, so the reading runs at no less than half of its speed. */
const RECOVERY = 2;
/** The speed that the search for neighbouring attacks allows for. */
const FASTEST = 16;
/** A hold in fast motion skips the source around it, so past each of these speeds its window is halved. */
const FAST = 1.5;
const VERY_FAST = 3;

/**
 * Decides where in the source each grain is read, and through how long a window.
 *
 * As a rule that is where the course says. But an attack smears over every window that contains it, unless all of them
 * agree on where it is. So for half a window on either side of an attack, the source is read at normal speed, on the
 * line that puts the attack on its mapped frame. Outside that hold, the reading bends back to the course.
 *
 * ```text
 * source |            .....----''''     the course
 *        |       _.-'' /
 *        |  ..--'     * attack
 *        | '    ____./
 *        +-------------------------- output
 * ```
 */
export class GrainPlanner {
  /** The source frame at the middle of the grain. */
  centre = 0;
  /** The length of its window. */
  size = 0;
  /** Where the course itself is. */
  mapped = 0;
  /** Whether the grain is in a hold; and if so, that attack's source frame and output frame. */
  isHeld = false;
  attack = 0;
  attackOutput = 0;

  constructor(
    private readonly material: Analysis,
    private readonly course: PositionMap,
    private readonly shortest: number,
  ) {}

  plan(outputFrame: number): void {
    const { material, course, shortest } = this;
    const speed =
      (nearestFrame(course, outputFrame + shortest) - nearestFrame(course, outputFrame - shortest)) / (2 * shortest);
    const mapped = (this.mapped = nearestFrame(course, outputFrame));
    const horizon = (shortest << STEADIEST) * Math.min(FASTEST, Math.ceil(Math.max(1, speed)));

    // With no attack in sight on one side, the horizon stands in for it: it is too far away to have any effect.
    const limit = mapped + horizon;
    let last = mapped - horizon;
    let next = material.nextAttack(last, limit);
    while (next < limit && course.outputFrameAt(next) <= outputFrame) next = material.nextAttack((last = next), limit);
    const hasLast = last > mapped - horizon;
    const hasNext = next < limit;
    const lastOutput = hasLast ? course.outputFrameAt(last) : outputFrame - horizon;
    const nextOutput = hasNext ? course.outputFrameAt(next) : outputFrame + horizon;

    const gap = Math.min(next - last, nextOutput - lastOutput);
    const halvings = speed > VERY_FAST ? 2 : speed > FAST ? 1 : 0;
    let lastSize =
      shortest << Math.max(0, Math.min(STEADIEST_BESIDE_ATTACK, material.steadinessAt(last)) - (halvings >> 1));
    let nextSize = shortest << Math.min(STEADIEST_BESIDE_ATTACK - halvings, material.steadinessAt(next - 2 * shortest));
    while ((lastSize + nextSize) >> 1 > MOST_OF_A_GAP * gap && lastSize + nextSize > 2 * shortest) {
      // The body of a hit has the better claim on the gap than the quiet before the next.
      if (nextSize > shortest && 2 * nextSize >= lastSize) nextSize >>= 1;
      else lastSize >>= 1;
    }
    const lastHold = Math.min(lastSize, gap) >> 1;
    const nextHold = Math.min(nextSize, gap) >> 1;
    if (hasLast && outputFrame - lastOutput <= lastHold) this.#hold(last, lastOutput, lastSize, outputFrame);
    else if (hasNext && nextOutput - outputFrame <= nextHold) this.#hold(next, nextOutput, nextSize, outputFrame);
    else {
      // Where the course is at the edges of the two holds.
      const from = hasLast ? nearestFrame(course, lastOutput + lastHold) : last;
      const to = hasNext ? nearestFrame(course, nextOutput - nextHold) : next;
      const lastBend = hasLast ? bendLeft(last + lastHold - from, mapped - from, to - from) : 0;
      const nextBend = hasNext ? bendLeft(next - nextHold - to, to - mapped, to - from) : 0;
      this.#between(last, next, mapped + lastBend + nextBend);
    }
  }

  /** Through the longest window that suits the sound, and reaches neither attack. */
  #between(last: number, next: number, centre: number): void {
    const { shortest } = this;
    const room = 2 * Math.min(centre - last, next - centre);
    this.centre = centre;
    this.size = shortest << this.material.steadinessAt(centre);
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

/** What is left of the bend at the edge of a hold, `distance` further along a stretch of `room` source frames. */
function bendLeft(bend: number, distance: number, room: number): number {
  const recovery = Math.max(1, Math.min(room, RECOVERY * Math.abs(bend)));
  return distance >= recovery ? 0 : Math.round(bend * (1 - Math.max(0, distance) / recovery)) | 0;
}
