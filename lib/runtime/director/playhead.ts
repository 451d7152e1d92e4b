import {
  countWraps,
  type Cue,
  EPSILON,
  isLoopAhead,
  JUST_BEFORE,
  type Loop,
  NumberBox,
  rewoundBy,
  SHORTEST_LOOP,
  type StoryRange,
  type Timeline,
  type TimeMap,
  type Wait,
} from '../../core/index.js';
import type { Follower } from '../follower/follower.js';
import type { Path } from '../paths/path.js';
import { WaitedTime } from '../posing/waited-time.js';
import { CueCursor, type CueEvent } from './cue-cursor.js';
import { WaitCursor } from './wait-cursor.js';

type Step = Pick<Follower, 'runningDelta' | 'liveDilation' | 'expectedRewound'>;

/** A range that repeats, as `range` in story time and as `loop` in running time. */
interface RepeatedRange {
  readonly range: StoryRange;
  readonly loop: Loop;
  /** If set, play stops at the end of the range, and this function moves the playhead back. */
  readonly restart?: (() => void) | undefined;
}

/**
 * Whole passes of a loop that fall between two frames are skipped if together they last longer than this, in real
 * seconds. A shorter time is an ordinary frame over a very short loop, whose time and cues the game must still get.
 */
const LONGEST_REPLAY = 0.1;

/**
 * The picture's position on a path, and the cues, waits and loop ahead of it. The sound is told only of the
 * nearest obstacle, which is either a `loop` or a `stop`.
 */
export class Playhead {
  /** The position in the path's time, which is story time if the story has no jumps. */
  pathTime = 0;
  runningTime = 0;
  /** The seconds of story time that the last `advance` played through. */
  played = 0;
  /** The total running time by which loops have jumped back. */
  rewound = 0;
  /**
   * The running time at which play must stop: a wait, or the end of a loop that contains waits. Infinity if neither.
   */
  stop = Infinity;
  readonly cues: CueCursor;
  waits: WaitCursor;
  readonly waited = new WaitedTime();
  /** The path's timeline. */
  timeline!: Timeline;

  readonly #box = new NumberBox();
  #runningDuration!: number;
  /** The loop that the game has set. */
  #gameLoop: RepeatedRange | undefined;
  /** The range that play repeats next: the game's loop, or a wait's range. */
  #activeLoop: RepeatedRange | undefined;
  /** The range that last stopped repeating, until the picture has left it. */
  #leftLoop: RepeatedRange | undefined;
  /** The wait that `stop` or `#activeLoop` stands for, if either does. */
  #nextWait: Wait | undefined;
  #repeats = true;

  constructor(
    public path: Path,
    fire: (event: CueEvent) => void,
  ) {
    this.cues = new CueCursor(path, fire);
    this.waits = new WaitCursor(path);
    this.#takePath(path);
    this.#plan();
  }

  get map(): TimeMap {
    return this.timeline.map;
  }

  /** The range that play repeats next, in running time: the game's loop or a wait's range. */
  get loop(): Loop | undefined {
    return this.#activeLoop?.loop;
  }

  /** The loop that the game has set, whatever waits lie in it or before it. In running time. */
  get gameLoop(): Loop | undefined {
    return this.#gameLoop?.loop;
  }

  get isAtEnd(): boolean {
    if (this.pathTime < this.timeline.duration) return false;
    return this.stop === Infinity && !isLoopAhead(this.loop, this.runningTime);
  }

  /** The wait that the story is at, or in. */
  get wait(): Wait | undefined {
    return this.#nextWait && this.pathTime + EPSILON >= this.#nextWait.at ? this.#nextWait : undefined;
  }

  /** Whether the story stands still at a wait. */
  get isWaiting(): boolean {
    return this.#nextWait !== undefined && this.runningTime + EPSILON >= this.stop;
  }

  /** Whether the story is held in a wait in which nobody speaks. */
  get isInQuietWait(): boolean {
    return this.isWaiting || (this.wait !== undefined && this.loop?.isQuiet === true);
  }

  /** Whether the story has come to the end of a loop with waits in it. */
  get #isAtLoopStop(): boolean {
    return !this.#nextWait && this.runningTime >= this.stop;
  }

  /** The story time to pose for. The caller may convert it in place. */
  get shown(): NumberBox {
    this.#box.value = this.pathTime;
    if (this.isWaiting) this.#box.value -= JUST_BEFORE;
    return this.#box;
  }

  /**
   * Sets whether a wait's range repeats. Pass false for sound that cannot seek. The range then plays once, and the
   * story stands still at its end.
   */
  setRepeats(repeats: boolean): void {
    this.#repeats = repeats;
    this.#nextWait = undefined;
    this.#plan();
  }

  setLoop(range: StoryRange | undefined, restart?: () => void): void {
    this.#gameLoop = range && { ...this.#repeatedRange(range, false), restart };
    this.#replan();
  }

  /** Jumps without firing cues. The cues from there on will fire again, except fired ones if `keepFired` is true. */
  seek(pathTime: number, keepFired = false, leg = this.path.legAt(pathTime)): void {
    this.#moveTo(pathTime, keepFired);
    this.cues.passLegsBefore(leg);
    this.waits.seek(this.pathTime, leg);
    this.waited.clear();
    this.#leftLoop = undefined;
    this.#plan();
  }

  /**
   * At the end of a loop with waits in it, goes back to the loop's start and returns true. The jump counts in `rewound`
   * only if the sound wraps by itself, because a seek resets the sound's own count.
   */
  wrapAtStop(soundWraps: boolean): boolean {
    if (!this.#isAtLoopStop) return false;
    const { range, loop, restart } = this.#gameLoop!;
    if (soundWraps) this.rewound += loop.to - loop.from;
    if (restart) restart();
    else this.seek(range.from);
    return true;
  }

  /** Seeks to a time in one leg of a path, which may be another path. */
  seekOn(path: Path, leg: number, pathTime: number, keepFired: boolean): void {
    if (path !== this.path) {
      this.#takePath(path);
      const ahead = path.timeline.waits.filter((wait) => path.legOf(wait) >= leg && wait.end >= pathTime - EPSILON);
      this.waits.setPath(path, path.timeline.waits.length - ahead.length);
    }
    this.seek(pathTime, keepFired, leg);
  }

  /** Goes on along a longer path. If the present path ends at a question, that question has been answered. */
  extendPath(path: Path): void {
    // A question that the story has stopped at is among the longer path's waits, and one answered in advance is not.
    const isAsked = path.answers[this.path.answers.length]?.isAsked;
    if (isAsked) this.waits.forgetReleasesBefore(this.pathTime + JUST_BEFORE);
    const behind = isAsked ? this.timeline.waits.length : this.waits.passed.length - this.waits.releasedEarly.length;
    this.#takePath(path);
    this.waits.setPath(path, behind);
    this.#replan();
  }

  /** Changes to another timeline with no branches, and keeps the time. `soundsAlike` means the same length, dilation and waits. */
  setPath(path: Path, soundsAlike: boolean): void {
    const range = this.#gameLoop?.range;
    this.#takePath(path);
    if (!soundsAlike) {
      const to = Math.min(range?.to ?? 0, path.timeline.duration);
      this.waits = new WaitCursor(path);
      this.#gameLoop =
        range && to - range.from >= SHORTEST_LOOP ? this.#repeatedRange({ ...range, to }, false) : undefined;
      this.seek(this.pathTime);
    }
    this.passCuesShown();
  }

  /** Marks exactly the cues up to the time shown as fired. */
  passCuesShown(): void {
    this.cues.seek(this.shown.value + 2 * EPSILON, false);
  }

  /** Jumps to a time on a path. Exactly the given cues and waits of that path count as passed. See `CueCursor.restore`. */
  restore(
    path: Path,
    pathTime: number,
    passedCues: readonly Cue[],
    owedCues: readonly Cue[],
    passedWaits: readonly Wait[],
    undelivered: readonly CueEvent[],
  ): void {
    this.#takePath(path);
    this.waits = new WaitCursor(path);
    this.waits.restore(passedWaits, pathTime);
    const { next } = this.waits;
    this.#moveTo(next && pathTime >= next.end ? next.at : pathTime, false);
    this.cues.restore(passedCues, owedCues, undelivered);
    this.waited.clear();
    this.#leftLoop = undefined;
    this.#plan();
  }

  /**
   * Jumps ahead, firing the state cues before `pathTime`. With `passesWaits`, it releases every wait that is not the
   * question at which the path ends.
   */
  skipTo(pathTime: number, passesWaits: boolean): void {
    this.cues.skipTo(pathTime);
    this.#moveTo(pathTime, true);
    while (passesWaits && this.waits.next && this.waits.next !== this.path.question) this.waits.pass();
    this.waits.forgetReleasesBefore(this.pathTime);
    this.#leftLoop = undefined;
    this.#plan();
  }

  /** Releases the wait that the story is at. */
  passWait(): void {
    this.waits.pass();
    this.#replan();
  }

  /** Releases the next wait with this name, before the story gets there. */
  releaseEarly(name: string, isPlaying: boolean): void {
    this.waits.releaseEarly(name, isPlaying);
    this.#replan();
  }

  /** Moves forward by the follower's last step, wrapping as often as the loop needs. */
  advance(step: Step): void {
    const { map, duration } = this.timeline;
    const { rewound } = this;
    const unwrapped = this.runningTime + step.runningDelta;
    this.played = -this.pathTime;

    if (this.#leftLoop) this.#leave(this.#leftLoop, unwrapped, step);
    let target = unwrapped - (this.rewound - rewound);
    const activeLoop = this.#activeLoop;
    if (activeLoop && target + EPSILON >= activeLoop.loop.to && isLoopAhead(activeLoop.loop, this.runningTime)) {
      this.#wrap(activeLoop, countWraps(activeLoop.loop, target), target, step);
      target = unwrapped - (this.rewound - rewound);
    }

    if (target > this.runningTime) {
      this.runningTime = this.#box.value = Math.min(target, this.#runningDuration);
      this.pathTime = Math.max(this.pathTime, map.toStoryTime(this.#box).value);
    }
    if (this.runningTime + EPSILON >= this.#runningDuration) this.pathTime = duration;
    if (this.runningTime + EPSILON >= this.stop) {
      this.runningTime = this.stop;
      this.pathTime = this.#nextWait?.end ?? this.#gameLoop!.range.to;
    }
    if (this.cues.isDue(this.shown)) this.cues.fireThrough(this.shown.value, target, step.liveDilation);
    if (this.waits.hasEarly) this.waits.forgetReleasesBefore(this.pathTime + (this.#isAtLoopStop ? JUST_BEFORE : 0));
    this.played = Math.max(0, this.played + this.pathTime);
  }

  /**
   * Plays out a range that has stopped repeating. The sound learns of that later than the picture, so it may have
   * repeated the range again. The picture then wraps as many times as the sound did.
   */
  #leave(left: RepeatedRange, unwrapped: number, step: Step): void {
    const { loop } = left;
    const length = loop.to - loop.from;
    const heard = (step.expectedRewound ?? this.rewound) - this.rewound;
    // The sound's total is what it rewound in this range, plus what it rewound in the next loop.
    const fits = (wraps: number): boolean =>
      Math.abs(wraps * length + rewoundBy(this.loop, unwrapped - wraps * length) - heard) < JUST_BEFORE;
    const most = countWraps(loop, unwrapped);
    let wraps = 0;
    while (wraps <= most && !fits(wraps)) wraps++;
    if (wraps > most) wraps = 0;
    this.#wrap(left, wraps, unwrapped, step);
    if (unwrapped - wraps * length >= loop.to) this.#leftLoop = undefined;
  }

  /**
   * Wraps `wraps` times, firing the cues of each pass, and ends at the start of the range. Whole passes in between are
   * skipped if together they last longer than `LONGEST_REPLAY`.
   */
  #wrap({ range, loop }: RepeatedRange, wraps: number, target: number, { liveDilation }: Step): void {
    const length = loop.to - loop.from;
    const passes = (wraps - 1) * length * liveDilation > LONGEST_REPLAY ? 1 : wraps;
    for (let pass = 0; pass < passes; pass++) {
      this.cues.fireThrough(loop.isWait ? range.to - JUST_BEFORE : range.to, target - pass * length, liveDilation);
      this.#moveTo(range.from, false);
    }
    this.rewound += wraps * length;
    if (loop.isWait && wraps > 0) this.waited.add(range.from, wraps * (range.to - range.from));
    this.played += passes * (range.to - range.from);
  }

  #takePath(path: Path): void {
    const { timeline } = path;
    this.path = path;
    this.timeline = timeline;
    this.#runningDuration = timeline.map.runningTime(timeline.duration);
    this.cues.setPath(path);
  }

  #moveTo(pathTime: number, keepFired: boolean): void {
    this.pathTime = Math.min(this.timeline.duration, Math.max(0, pathTime));
    this.runningTime = this.timeline.map.runningTime(this.pathTime);
    this.cues.seek(this.pathTime, keepFired);
  }

  /** Plans again, and remembers a range that has stopped repeating, because the sound may already have wrapped in it. */
  #replan(): void {
    const activeLoop = this.#activeLoop;
    this.#plan();
    if (activeLoop !== this.#activeLoop && isLoopAhead(activeLoop?.loop, this.runningTime)) this.#leftLoop = activeLoop;
  }

  /** Finds the nearest obstacle ahead, and sets either `#activeLoop` or `stop` for it. */
  #plan(): void {
    const { map, waits } = this.timeline;
    const gameLoop = isLoopAhead(this.#gameLoop?.loop, this.runningTime) ? this.#gameLoop : undefined;
    const endsBeforeLoop = ({ end }: Wait): boolean => end <= (gameLoop?.range.to ?? Infinity) + EPSILON;
    const { next } = this.waits;
    const nextWait = next && endsBeforeLoop(next) ? next : undefined;
    if (nextWait && nextWait === this.#nextWait) return;
    this.#nextWait = nextWait;
    this.#activeLoop = undefined;
    this.stop = Infinity;

    if (nextWait && nextWait.end > nextWait.at && this.#repeats)
      this.#activeLoop = this.#repeatedRange({ from: nextWait.at, to: nextWait.end }, true);
    else if (nextWait) this.stop = map.runningTime(nextWait.end);
    // The sound must stop at the loop's end. If it wrapped by itself, it would miss the waits of the next pass.
    else if (
      gameLoop &&
      (gameLoop.restart ?? waits.some((wait) => endsBeforeLoop(wait) && wait.end + EPSILON >= gameLoop.range.from))
    )
      this.stop = gameLoop.loop.to;
    else if (!this.#gameLoop?.restart) this.#activeLoop = this.#gameLoop;
  }

  #repeatedRange(range: StoryRange, isWait: boolean): RepeatedRange {
    const { map, lines } = this.timeline;
    const isQuiet = isWait && !lines.some(({ at, end }) => at < range.to - EPSILON && end > range.from + EPSILON);
    return { range, loop: { from: map.runningTime(range.from), to: map.runningTime(range.to), isWait, isQuiet } };
  }
}
