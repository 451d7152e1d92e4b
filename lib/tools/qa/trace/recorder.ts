import type { Timeline } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';
import { checkRange } from '../check-range.js';
import { deviceFacts } from './device-facts.js';
import { copyLoop, type FrameMonitor, monitorOf } from '../frame-monitor.js';
import { TRACE_FORMAT, TRACE_VERSION } from './schema.js';
import type { Trace, TraceFrame, TraceStart } from './trace-types.js';

/** Settings for {@link recordTrace}. */
export interface TraceOptions {
  /** The most frames to keep, each cue, warning and command counting as one more. By default, 36,000. */
  readonly maxFrames?: number;
}

/** A trace that is being recorded. */
export interface TraceRecorder {
  /** Returns the trace so far. Store it with `JSON.stringify`. */
  save(): Trace;
  /** Stops recording. The trace so far can still be saved. */
  stop(): void;
}

/** Frames that are kept or dropped together, and where a replay of them starts. */
interface Segment {
  readonly start: TraceStart;
  readonly frames: TraceFrame[];
  weight: number;
}

/** Ten minutes at 60 frames a second. */
const DEFAULT_MAX_FRAMES = 36_000;
const SEGMENTS = 8;
/** A full segment ends at the next steady frame. If none comes, it ends when it is this many times its normal size. */
const MOST_SHARES = 3;
/** How many frames are kept of a long time between plays. The director measures the frame rate over fewer than these. */
const IDLE_FRAMES_KEPT = 20;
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
  const monitor = monitorOf(director, 'recordTrace');
  const buffer = new TraceBuffer(monitor, checkRange('maxFrames', maxFrames, 100, Infinity, 'frames'));
  const subscription = monitor.updated$.subscribe((frame) => buffer.add(frame));
  subscription.add(monitor.overflowed$.subscribe(() => buffer.restart()));
  return { save: () => buffer.save(), stop: () => subscription.unsubscribe() };
}

/** The latest frames of a director. The oldest are dropped a segment at a time, so that the rest can be replayed. */
class TraceBuffer {
  #segments: Segment[] = [];
  #dropped = 0;
  #idleFrames = 0;
  #commandMs = -Infinity;
  /** How many commands of the next frame came before the first segment's start, which already includes their effect. */
  #commandsInStart = 0;
  /** The timeline of the latest play. The director may have changed to a corrected timeline since that play ended. */
  #played: Timeline | undefined;

  constructor(
    private readonly monitor: FrameMonitor,
    private readonly maxFrames: number,
  ) {
    this.restart();
  }

  restart(): void {
    for (const { frames } of this.#segments) this.#dropped += frames.length;
    this.#segments = [];
    this.#idleFrames = 0;
    this.#commandsInStart = this.monitor.pending.commands.length;
    this.#startSegment(this.monitor.latest);
  }

  add(whole: TraceFrame): void {
    const frame =
      this.#commandsInStart > 0 ? { ...whole, commands: whole.commands?.slice(this.#commandsInStart) } : whole;
    this.#commandsInStart = 0;
    const segment = this.#segments.at(-1)!;
    const events = (frame.cues?.length ?? 0) + (frame.warnings?.length ?? 0) + (frame.commands?.length ?? 0);
    if (frame.commands) this.#commandMs = frame.pageMs;
    segment.frames.push(frame);
    segment.weight += 1 + events;

    if (this.monitor.director.status.play) this.#played = this.monitor.director.timeline;
    const isBetweenPlays = events === 0 && !['loading', 'playing', 'waiting'].includes(frame.state);
    this.#idleFrames = isBetweenPlays ? this.#idleFrames + 1 : 0;
    if (this.#idleFrames > IDLE_FRAMES_KEPT) {
      segment.frames.splice(-this.#idleFrames, 1);
      segment.weight--;
      this.#idleFrames--;
    }

    const share = (segment.weight * SEGMENTS) / this.maxFrames;
    if (share >= MOST_SHARES || (share >= 1 && this.#isSteady(frame))) this.#startSegment(frame);
    while (this.#segments.reduce((sum, { weight }) => sum + weight, 0) > this.maxFrames)
      this.#dropped += this.#segments.shift()!.frames.length;
  }

  save(): Trace {
    const { director, playback } = this.monitor;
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
      clock: options.audio && (playback ?? { wraps: true }),
      start: this.#segments[0]!.start,
      frames: this.#segments.flatMap(({ frames }) => frames),
    };
  }

  /** Whether a `TraceStart` would hold the whole state: no wait for the sound is being timed, and no ramp is running. */
  #isSteady({ state, sync, driver, answer, pageMs }: TraceFrame): boolean {
    const { play } = this.monitor.director.status;
    if (!play) return true;
    const hasNoWait = driver === 'fallback' ? play.follower.phase === 'detached' : answer?.status !== 'pending';
    const isSettled = pageMs - this.#commandMs > SETTLING_MS && play.dilation.ramp === 0;
    return state === 'playing' && sync === 'locked' && hasNoWait && isSettled;
  }

  #startSegment(last: TraceFrame | undefined): void {
    const { director } = this.monitor;
    const { play } = director.status;
    const start: TraceStart = {
      snapshot: { ...director.save() },
      loop: copyLoop(director.loop),
      state: director.state,
      ...(play && { answer: last?.answer, ...play.follower }),
    };
    this.#segments.push({ start, frames: [], weight: 0 });
    this.#idleFrames = 0;
  }
}
