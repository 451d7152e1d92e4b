import {
  countWraps,
  EPSILON,
  isInReach,
  type Loop,
  NumberBox,
  rewoundBy,
  SHORTEST_LOOP,
  type Timeline,
  type Wait,
} from '../../core/index.js';
import type { Follower } from '../follower/follower.js';
import type { SavedPosition } from '../saving/corrected-timeline.js';
import { CueCursor, type CueEvent } from './cue-cursor.js';
import { WaitCursor } from './wait-cursor.js';

/** A range [from, to) of story time. */
export interface StoryRange {
  /** Its start, in seconds. */
  readonly from: number;
  /** Its end, in seconds. */
  readonly to: number;
}

type Step = Pick<Follower, 'stride' | 'liveDilation' | 'expectedRewound'>;

/** A range that repeats, in both kinds of time. */
interface Circuit {
  readonly range: StoryRange;
  readonly loop: Loop;
}

/** Whatever is at a wait's own time comes after the release, so a waiting story is shown this much sooner. */
const JUST_BEFORE = 1000 * EPSILON;

/**
 * Whole passes of a loop that fall between two frames are skipped if they last longer than this together, in real
 * seconds. Less is an ordinary frame over a very short loop, in which the game must still get its time and its cues.
 */
const LONGEST_REPLAY = 0.1;

/**
 * The picture's place on the timeline, and what lies ahead of it. Only one thing at a time bars the way, which is all
 * that the sound needs to be told: a `loop`, or a `stop`.
 */
export class Playhead {
  storyTime = 0;
  runningTime = 0;
  /** The story time that the last advance played through. */
  played = 0;
  /** The running time that loops have taken back. */
  rewound = 0;
  /** The running time at which play stands still: a wait, or the end of a loop with waits in it. Else infinite. */
  stop = Infinity;
  cues: CueCursor;
  waits: WaitCursor;

  readonly #register = new NumberBox();
  #runningDuration: number;
  /** The game's loop; the range that play wraps in; and the last that it was let out of. */
  #chosen: Circuit | undefined;
  #circuit: Circuit | undefined;
  #released: Circuit | undefined;
  /** The wait that `stop` or `#circuit` stands for. */
  #barrier: Wait | undefined;
  #repeats = true;

  constructor(
    private timeline: Timeline,
    private readonly fire: (event: CueEvent) => void,
  ) {
    this.cues = new CueCursor(timeline, fire);
    this.waits = new WaitCursor(timeline.waits);
    this.#runningDuration = timeline.map.runningTime(timeline.duration);
    this.#plan();
  }

  /** In running time. */
  get loop(): Loop | undefined {
    return this.#circuit?.loop;
  }

  /** The loop that the game has set, whatever waits lie in it or before it. In running time. */
  get chosenLoop(): Loop | undefined {
    return this.#chosen?.loop;
  }

  get isAtEnd(): boolean {
    if (this.storyTime < this.timeline.duration) return false;
    return this.stop === Infinity && !isInReach(this.loop, this.runningTime);
  }

  /** The wait that the story is at, or in. */
  get wait(): Wait | undefined {
    return this.#barrier && this.storyTime + EPSILON >= this.#barrier.at ? this.#barrier : undefined;
  }

  /** Whether it stands still at a wait. */
  get isWaiting(): boolean {
    return this.#barrier !== undefined && this.runningTime + EPSILON >= this.stop;
  }

  /** Whether it is held in a wait in which nobody speaks. */
  get isResting(): boolean {
    return this.isWaiting || (this.wait !== undefined && this.loop?.isQuiet === true);
  }

  /** Whether it has come to the end of a loop with waits in it. */
  get #isAtTurn(): boolean {
    return !this.#barrier && this.runningTime >= this.stop;
  }

  /** The story time to pose for. The caller may convert it in place. */
  get shown(): NumberBox {
    this.#register.value = this.storyTime;
    if (this.isWaiting) this.#register.value -= JUST_BEFORE;
    return this.#register;
  }

  /** With sound that cannot be sent back, a wait's range plays once, and the story stands still at its end. */
  setRepeats(repeats: boolean): void {
    this.#repeats = repeats;
    this.#barrier = undefined;
    this.#plan();
  }

  setLoop(range: StoryRange | undefined): void {
    this.#chosen = range && this.#circuitOf(range, false);
    this.#replan();
  }

  /** Jumps, firing nothing. The cues from there on are ahead again, unless `keepFired` leaves the fired ones behind. */
  seek(storyTime: number, keepFired = false): void {
    this.#moveTo(storyTime, keepFired);
    this.cues.reset();
    this.waits.seek(this.storyTime);
    this.#released = undefined;
    this.#plan();
  }

  /**
   * Goes back to the start of a loop with waits in it, if it is at the end of one, and says whether it did. That counts
   * in `rewound` only if the sound wraps by itself, since a seek starts the sound's own count again.
   */
  turn(soundWraps: boolean): boolean {
    if (!this.#isAtTurn) return false;
    const { range, loop } = this.#chosen!;
    if (soundWraps) this.rewound += loop.to - loop.from;
    this.seek(range.from);
    return true;
  }

  /** Stays at its story time in another edition. One that `soundsAlike` has the same length, dilation and waits. */
  revise(timeline: Timeline, soundsAlike: boolean): void {
    const range = this.#chosen?.range;
    this.timeline = timeline;
    this.cues = new CueCursor(timeline, this.fire);
    if (!soundsAlike) {
      const to = Math.min(range?.to ?? 0, timeline.duration);
      this.waits = new WaitCursor(timeline.waits);
      this.#runningDuration = timeline.map.runningTime(timeline.duration);
      this.#chosen = range && to - range.from >= SHORTEST_LOOP ? this.#circuitOf({ ...range, to }, false) : undefined;
      this.seek(this.storyTime);
    }
    this.cues.seek(this.shown.value + 2 * EPSILON, false);
  }

  /** `undelivered` are the cues that it has fired, and that the game has yet to hear of. */
  save(undelivered: readonly CueEvent[]): SavedPosition {
    const { storyTime, cues, waits } = this;
    return { storyTime, passedCues: cues.passed, owedCues: cues.owed(undelivered), passedWaits: waits.passed };
  }

  /** Jumps as if play had come through some cues and waits, and through no others. */
  restore({ storyTime, passedCues, owedCues, passedWaits }: SavedPosition, undelivered: readonly CueEvent[]): void {
    this.waits.restore(passedWaits, storyTime);
    const { next } = this.waits;
    this.#moveTo(next && storyTime >= next.end ? next.at : storyTime, false);
    this.cues.restore(passedCues, owedCues, undelivered);
    this.#released = undefined;
    this.#plan();
  }

  /** Jumps to the end, firing the state cues on the way. */
  skip(): void {
    this.cues.skip();
    this.#moveTo(this.timeline.duration, true);
    this.waits.seek(Infinity);
    this.#plan();
  }

  /** Lets the story through the wait that it is at, or through the next that has a name. */
  release(name: string | undefined, isPlaying: boolean): void {
    const { wait } = this;
    if (isPlaying && wait && (name ?? wait.name) === wait.name) this.waits.pass();
    else if (name !== undefined) this.waits.releaseEarly(name, isPlaying);
    this.#replan();
  }

  /** Plays on by a follower's last step, through any number of wraps. */
  advance(step: Step): void {
    const { map, duration } = this.timeline;
    const { rewound } = this;
    const unwrapped = this.runningTime + step.stride;
    this.played = -this.storyTime;

    if (this.#released) this.#leave(this.#released, unwrapped, step);
    let target = unwrapped - (this.rewound - rewound);
    const circuit = this.#circuit;
    if (circuit && target + EPSILON >= circuit.loop.to && isInReach(circuit.loop, this.runningTime)) {
      this.#wrap(circuit, countWraps(circuit.loop, target), target, step);
      target = unwrapped - (this.rewound - rewound);
    }

    if (target > this.runningTime) {
      this.runningTime = this.#register.value = Math.min(target, this.#runningDuration);
      this.storyTime = Math.max(this.storyTime, map.toStoryTime(this.#register).value);
    }
    if (this.runningTime + EPSILON >= this.#runningDuration) this.storyTime = duration;
    if (this.runningTime + EPSILON >= this.stop) {
      this.runningTime = this.stop;
      this.storyTime = this.#barrier?.end ?? this.#chosen!.range.to;
    }
    if (this.cues.isDue(this.shown)) this.cues.fireThrough(this.shown.value, target, step.liveDilation);
    if (this.waits.hasEarly) this.waits.spend(this.storyTime + (this.#isAtTurn ? JUST_BEFORE : 0));
    this.played = Math.max(0, this.played + this.storyTime);
  }

  /** Wraps in a range that no longer repeats as often as the sound did, which heard of the release later. */
  #leave(released: Circuit, unwrapped: number, step: Step): void {
    const { loop } = released;
    const length = loop.to - loop.from;
    const heard = (step.expectedRewound ?? this.rewound) - this.rewound;
    // All that the sound has rewound is what it did here, and then in the next loop.
    const fits = (wraps: number): boolean =>
      Math.abs(wraps * length + rewoundBy(this.loop, unwrapped - wraps * length) - heard) < JUST_BEFORE;
    const most = countWraps(loop, unwrapped);
    let wraps = 0;
    while (wraps <= most && !fits(wraps)) wraps++;
    if (wraps > most) wraps = 0;
    this.#wrap(released, wraps, unwrapped, step);
    if (unwrapped - wraps * length >= loop.to) this.#released = undefined;
  }

  /** Plays to the end of the present pass, then plays or skips the whole passes, and stops at the start of the last. */
  #wrap({ range, loop }: Circuit, wraps: number, target: number, { liveDilation }: Step): void {
    const length = loop.to - loop.from;
    const passes = (wraps - 1) * length * liveDilation > LONGEST_REPLAY ? 1 : wraps;
    for (let pass = 0; pass < passes; pass++) {
      this.cues.fireThrough(loop.isWait ? range.to - JUST_BEFORE : range.to, target - pass * length, liveDilation);
      this.#moveTo(range.from, false);
    }
    this.rewound += wraps * length;
    this.played += passes * (range.to - range.from);
  }

  #moveTo(storyTime: number, keepFired: boolean): void {
    this.storyTime = Math.min(this.timeline.duration, Math.max(0, storyTime));
    this.runningTime = this.timeline.map.runningTime(this.storyTime);
    this.cues.seek(this.storyTime, keepFired);
  }

  /** The sound is ahead of the picture, and may already have turned back in a range that no longer repeats. */
  #replan(): void {
    const circuit = this.#circuit;
    this.#plan();
    if (circuit !== this.#circuit && isInReach(circuit?.loop, this.runningTime)) this.#released = circuit;
  }

  #plan(): void {
    const { map, waits } = this.timeline;
    const chosen = isInReach(this.#chosen?.loop, this.runningTime) ? this.#chosen : undefined;
    const isBeforeTurn = ({ end }: Wait): boolean => end <= (chosen?.range.to ?? Infinity) + EPSILON;
    const { next } = this.waits;
    const barrier = next && isBeforeTurn(next) ? next : undefined;
    if (barrier && barrier === this.#barrier) return;
    this.#barrier = barrier;
    this.#circuit = undefined;
    this.stop = Infinity;

    if (barrier && barrier.end > barrier.at && this.#repeats)
      this.#circuit = this.#circuitOf({ from: barrier.at, to: barrier.end }, true);
    else if (barrier) this.stop = map.runningTime(barrier.end);
    // The sound could wrap by itself, but would not know of the waits on its next pass.
    else if (chosen && waits.some((wait) => isBeforeTurn(wait) && wait.end + EPSILON >= chosen.range.from))
      this.stop = chosen.loop.to;
    else this.#circuit = this.#chosen;
  }

  #circuitOf(range: StoryRange, isWait: boolean): Circuit {
    const { map, lines } = this.timeline;
    const isQuiet = isWait && !lines.some(({ at, end }) => at < range.to - EPSILON && end > range.from + EPSILON);
    return { range, loop: { from: map.runningTime(range.from), to: map.runningTime(range.to), isWait, isQuiet } };
  }
}
