import type { Timeline } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';
import { checkRange } from '../check-option-range.js';
import { deviceFacts } from './device-facts.js';
import { copyLoop, monitorOf } from '../frame-monitor.js';
import { TRACE_FORMAT, versionFor } from './schema.js';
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
  /** The number of its frames, cues, warnings and commands. */
  weight: number;
}

/** Ten minutes at 60 frames a second. */
const DEFAULT_MAX_FRAMES = 36_000;
const SEGMENTS = 8;
/** A full segment ends at the next frame that passes `isSteady`, or else at this many times its normal size. */
const MOST_SEGMENT_GROWTH = 3;
/** How many frames are kept from a long gap between plays. It is enough for the director to measure the frame rate. */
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
  checkRange('maxFrames', maxFrames, 100, Infinity, 'frames');
  // The oldest frames are dropped a segment at a time, so that the rest can be replayed.
  const segments: Segment[] = [];
  let framesDropped = 0;
  let idleFrames = 0;
  let lastCommandMs = -Infinity;
  /** How many commands of the next frame came before the first segment's start, which already includes their effect. */
  let commandsInStart = 0;
  /** The timeline of the latest play. The director may have changed to a corrected timeline since that play ended. */
  let played: Timeline | undefined;

  function restart(): void {
    for (const { frames } of segments.splice(0)) framesDropped += frames.length;
    commandsInStart = monitor.pending.commands.length;
    startSegment(monitor.latest);
  }

  function startSegment(last: TraceFrame | undefined): void {
    const { play } = director.status;
    const start = { snapshot: { ...director.save() }, loop: copyLoop(director.loop), state: director.state };
    segments.push({
      start: play
        ? { ...start, answer: last?.answer, ...play.follower, ...(play.isQueued && { isQueued: true }) }
        : start,
      frames: [],
      weight: 0,
    });
    idleFrames = 0;
  }

  function add(whole: TraceFrame): void {
    const frame = commandsInStart > 0 ? { ...whole, commands: whole.commands?.slice(commandsInStart) } : whole;
    commandsInStart = 0;
    const segment = segments.at(-1)!;
    const events = (frame.cues?.length ?? 0) + (frame.warnings?.length ?? 0) + (frame.commands?.length ?? 0);
    // A wait that times out is released as if by a command.
    if (frame.commands ?? director.wait?.timeout !== undefined) lastCommandMs = frame.pageMs;
    if (director.status.play) played = director.timeline;
    const isBetweenPlays = events === 0 && !['loading', 'playing', 'waiting'].includes(frame.state);
    idleFrames = isBetweenPlays ? idleFrames + 1 : 0;
    if (idleFrames > IDLE_FRAMES_KEPT) segment.frames.splice(-IDLE_FRAMES_KEPT, 1);
    else segment.weight += 1 + events;
    segment.frames.push(frame);

    const share = (segment.weight * SEGMENTS) / maxFrames;
    if (share >= MOST_SEGMENT_GROWTH || (share >= 1 && isSteady(frame))) startSegment(frame);
    while (segments.reduce((sum, { weight }) => sum + weight, 0) > maxFrames)
      framesDropped += segments.shift()!.frames.length;
  }

  /**
   * Whether a replay could start after this frame. A `TraceStart` cannot store a running audio timeout or a dilation
   * ramp, so there must be neither.
   */
  function isSteady({ state, sync, driver, answer, pageMs }: TraceFrame): boolean {
    const { play } = director.status;
    if (!play) return true;
    const hasNoWait = driver === 'fallback' ? play.follower.phase === 'detached' : answer?.status !== 'pending';
    const isSettled = pageMs - lastCommandMs > SETTLING_MS && play.dilation.ramp === 0;
    return state === 'playing' && sync === 'locked' && hasNoWait && isSettled;
  }

  function save(): Trace {
    const timeline = played ?? director.timeline;
    const { audio, displayLead, audioTimeout, waitForAudio } = director.options;
    const { start } = segments[0]!;
    const frames = segments.flatMap((segment) => segment.frames);
    return {
      format: TRACE_FORMAT,
      version: versionFor({ start, frames }),
      name: timeline.name,
      duration: timeline.duration,
      runningDuration: timeline.runningTime(timeline.duration),
      device: deviceFacts(director),
      framesDropped,
      options: { displayLead, audioTimeout, waitForAudio },
      clock: audio && (monitor.playback ?? { wraps: true }),
      start,
      frames,
    };
  }

  restart();
  const subscription = monitor.updated$.subscribe(add);
  subscription.add(monitor.overflowed$.subscribe(restart));
  return { save, stop: () => subscription.unsubscribe() };
}
