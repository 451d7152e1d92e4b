import type { Timeline } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';
import { checkRange } from '../check-range.js';
import { deviceFacts } from '../device-facts.js';
import { type Tap, tapOf } from '../tap.js';
import { storedLoop } from './calls.js';
import { type Checkpoint, TRACE_FORMAT, TRACE_VERSION } from './schema.js';
import type { Trace, TraceFrame } from './trace.js';

/** Settings for {@link recordTrace}. */
export interface TraceOptions {
  /** The most frames to keep, each cue, warning and command counting as one more. By default, 36,000. */
  readonly maxFrames?: number;
}

/** A trace that is being recorded. */
export interface TraceRecorder {
  /** What it holds now. Save that with `JSON.stringify`. */
  save(): Trace;
  /** Records no more. What it holds can still be saved. */
  stop(): void;
}

/** Frames that are kept or dropped together, and where a replay of them starts. */
interface Reel {
  readonly start: Checkpoint;
  readonly frames: TraceFrame[];
  weight: number;
}

/** Ten minutes at 60 frames a second. */
const DEFAULT_MAX_FRAMES = 36_000;
const REELS = 8;
/** A full reel ends at the next calm frame; with none, once it holds this many times its share. */
const MOST_SHARES = 3;
/** More than the director looks back over, to learn the usual length of a frame. */
const RESTING_FRAMES_KEPT = 20;
/** The sound has caught up with a command after this long. */
const SETTLING_MS = 1500;

/**
 * Records each frame of a director from now on, and keeps the latest. It works in Node too.
 *
 * @example
 * ```ts
 * const recorder = recordTrace(director);
 * await director.play();
 * const file = JSON.stringify(recorder.save());
 * ```
 */
export function recordTrace(director: Director, { maxFrames = DEFAULT_MAX_FRAMES }: TraceOptions = {}): TraceRecorder {
  const tap = tapOf(director, 'recordTrace');
  const reels = new Reels(tap, checkRange('maxFrames', maxFrames, 100, Infinity, 'frames'));
  const subscription = tap.updated$.subscribe((frame) => reels.add(frame));
  subscription.add(tap.overflowed$.subscribe(() => reels.restart()));
  return { save: () => reels.save(), stop: () => subscription.unsubscribe() };
}

/** The latest frames of a director. The oldest are dropped a reel at a time, so that the rest can be replayed. */
class Reels {
  #reels: Reel[] = [];
  #dropped = 0;
  #resting = 0;
  #commandMs = -Infinity;
  /** The commands of the next frame that came before the first checkpoint, and so are part of that. */
  #early = 0;
  /** The timeline of the latest play. A director at rest may have changed to a corrected one since. */
  #played: Timeline | undefined;

  constructor(
    private readonly tap: Tap,
    private readonly maxFrames: number,
  ) {
    this.restart();
  }

  restart(): void {
    for (const { frames } of this.#reels) this.#dropped += frames.length;
    this.#reels = [];
    this.#resting = 0;
    this.#early = this.tap.pending.length;
    this.#startReel(this.tap.latest);
  }

  add(whole: TraceFrame): void {
    const frame = this.#early > 0 ? { ...whole, commands: whole.commands?.slice(this.#early) } : whole;
    this.#early = 0;
    const reel = this.#reels.at(-1)!;
    const events = (frame.cues?.length ?? 0) + (frame.warnings?.length ?? 0) + (frame.commands?.length ?? 0);
    if (frame.commands) this.#commandMs = frame.pageMs;
    reel.frames.push(frame);
    reel.weight += 1 + events;

    if (this.tap.director.workings.run) this.#played = this.tap.director.timeline;
    const isResting = events === 0 && !['loading', 'playing', 'waiting'].includes(frame.state);
    this.#resting = isResting ? this.#resting + 1 : 0;
    if (this.#resting > RESTING_FRAMES_KEPT) {
      reel.frames.splice(-this.#resting, 1);
      reel.weight--;
      this.#resting--;
    }

    const share = (reel.weight * REELS) / this.maxFrames;
    if (share >= MOST_SHARES || (share >= 1 && this.#isCalm(frame))) this.#startReel(frame);
    while (this.#reels.reduce((sum, { weight }) => sum + weight, 0) > this.maxFrames)
      this.#dropped += this.#reels.shift()!.frames.length;
  }

  save(): Trace {
    const { director, clock } = this.tap;
    const { options } = director;
    const timeline = this.#played ?? director.timeline;
    const { displayLead, audioTimeout, waitForAudio } = options;
    return {
      format: TRACE_FORMAT,
      version: TRACE_VERSION,
      name: timeline.name,
      duration: timeline.duration,
      runningDuration: timeline.runningTime(timeline.duration),
      device: deviceFacts(director),
      framesDropped: this.#dropped,
      options: { displayLead, audioTimeout, waitForAudio },
      clock: options.audio && (clock ?? { wraps: true }),
      start: this.#reels[0]!.start,
      frames: this.#reels.flatMap(({ frames }) => frames),
    };
  }

  /** Whether a checkpoint would say all that there is: no wait for the sound is being timed, and no ramp is running. */
  #isCalm({ state, sync, driver, answer, pageMs }: TraceFrame): boolean {
    const follower = this.tap.director.workings.run?.follower;
    if (!follower) return true;
    const isSteady = driver === 'fallback' ? follower.standing.phase === 'detached' : answer?.status !== 'pending';
    const isSettled = pageMs - this.#commandMs > SETTLING_MS && follower.liveRamp.ramp === 0;
    return state === 'playing' && sync === 'locked' && isSteady && isSettled;
  }

  #startReel(last: TraceFrame | undefined): void {
    const { director } = this.tap;
    const follower = director.workings.run?.follower;
    const start: Checkpoint = {
      snapshot: { ...director.save() },
      loop: storedLoop(director.loop),
      state: director.state,
      ...(follower && { pageMs: director.workings.clock.playedUntilMs, answer: last?.answer, ...follower.standing }),
    };
    this.#reels.push({ start, frames: [], weight: 0 });
    this.#resting = 0;
  }
}
