import type { StoryRange } from '../../../core/index.js';
import type {
  ChoiceEvent,
  ClockAnswer,
  DirectorCommand,
  DirectorOptions,
  Driver,
  PlaybackInfo,
  PlayState,
  PlayStatus,
  Snapshot,
  SyncState,
  Turn,
} from '../../../runtime/index.js';

/** One update of a director. */
export interface TraceFrame {
  /** The timestamp that the game passed to `update`. */
  readonly pageMs: number;
  /** The story time shown. */
  readonly pictureTime: number;
  /** The story time that is heard as the frame reaches the screen. Absent while nothing is heard. */
  readonly heardTime?: number;
  /** For a timeline with branches: the picture's time along the path that was played, which counts on through jumps. */
  readonly pathTime?: number;
  /** For a timeline with branches: `heardTime` along that path. */
  readonly heardPathTime?: number;
  /** Picture minus sound at that moment, in real milliseconds: negative when the picture is late. */
  readonly driftMs?: number;
  /** By how many milliseconds the frame was drawn too late for its refresh, if it was. The drift includes this. */
  readonly overdueMs?: number;
  /** The state, as on the director's frame. */
  readonly state: PlayState;
  /** The driver, as on the director's frame. */
  readonly driver: Driver;
  /** The sync state, as on the director's frame. */
  readonly sync: SyncState;
  /** The authored dilation times the live one. */
  readonly dilation: number;
  /** The mixer's context time at the ear, at `pageMs`. Absent while its device is stopped or starting. */
  readonly contextTime?: number;
  /** The time from rendering a sample until it is heard. */
  readonly latencyMs?: number;
  /** The state of the mixer's context, unless that is `running`. */
  readonly contextState?: 'suspended' | 'interrupted' | 'closed';
  /** The cues that fired, each with how far the picture was past it. */
  readonly cues?: readonly TraceCue[];
  /** The choices that were taken since the frame before, by the game or by a timeout. */
  readonly choices?: readonly ChoiceEvent[];
  /** The warnings since the frame before. */
  readonly warnings?: readonly TraceWarning[];
  /** The commands that the game gave since the frame before. */
  readonly commands?: readonly TraceCommand[];
  /** What the clock source answered, if it was polled. */
  readonly answer?: ClockAnswer;
}

/** A command in a trace. */
export interface TraceCommand {
  /**
   * The command. `hide` and `show` are changes of the page's visibility, with `pauseWhenHidden`. `takeTurn` is the end of
   * the play that this one was queued after.
   */
  readonly call:
    DirectorCommand | Readonly<Record<'name', 'hide' | 'show'>> | (Turn & Readonly<Record<'name', 'takeTurn'>>);
  /**
   * When the command came: `before` the frame's update, from a handler of the given cue, or from another handler
   * `during` the update.
   */
  readonly when: 'before' | 'during' | Pick<TraceCue, 'name' | 'at'>;
  /** The events whose handlers were running, such as `cue door`, `choice yes` and `wait`, unless `when` says it all. */
  readonly handlers?: readonly string[];
}

/** The director as it stood before the first frame of a trace. The follower's fields are there only during a play. */
export interface TraceStart extends Partial<PlayStatus['follower']> {
  /** The result of `save()`. */
  readonly snapshot: Snapshot;
  /** The director's `loop`. */
  readonly loop: boolean | StoryRange;
  /** The director's `state`. */
  readonly state: PlayState;
  /** Set if the play was waiting for the end of another. */
  readonly isQueued?: boolean;
  /** What the clock source last answered. */
  readonly answer?: ClockAnswer;
}

/** What a trace's clock source could do. */
export interface TraceClock extends PlaybackInfo {
  /** For a timeline with branches: whether the source took the jumps by itself, and so reported the path's time. */
  readonly takesJumps?: boolean;
}

/** A cue in a trace. */
export interface TraceCue {
  /** The name of the cue. */
  readonly name: string;
  /** The story time of the cue. */
  readonly at: number;
  /** How far the picture was past it, in real milliseconds. */
  readonly lateMs: number;
}

/** A warning in a trace. */
export interface TraceWarning {
  /** The kind of warning, for programs. */
  readonly code: string;
  /** The explanation, for people. */
  readonly message: string;
}

/** The machine that a trace or a report was made on. A field is absent if its value is not available. */
export interface DeviceFacts {
  /** The browser's user agent string. */
  readonly userAgent?: string;
  /** The number of logical processors. */
  readonly cores?: number;
  /** The sample rate of the mixer's context. */
  readonly sampleRate?: number;
  /** The `baseLatency` of the mixer's context, in seconds. */
  readonly baseLatency?: number;
  /** The `outputLatency` of the mixer's context, in seconds. */
  readonly outputLatency?: number;
  /** The player's setting for audio delay, in seconds. */
  readonly audioOffset?: number;
  /** The display's refresh interval, as the director has learnt it. */
  readonly refreshMs?: number;
}

/** What a director did, frame by frame, as plain JSON. Store it whole: it also holds what a replay needs. */
export interface Trace {
  /** Always `twopop-trace`. */
  readonly format: string;
  /** The lowest version of the format that can hold this trace. Later releases read it too. */
  readonly version: number;
  /** The name of the document. */
  readonly name?: string;
  /** The length of the timeline, in story seconds. */
  readonly duration: number;
  /** The length of the timeline in running time, after the authored dilation. */
  readonly runningDuration: number;
  /** The facts of the machine when the trace was saved. */
  readonly device: DeviceFacts;
  /** How many earlier frames were dropped to keep the trace within `maxFrames`. */
  readonly framesDropped: number;
  /** The frames, oldest first. Of a long time between plays, only the last few are kept. */
  readonly frames: readonly TraceFrame[];
  /** The director's options that affect its picture times. */
  readonly options: Pick<DirectorOptions, 'displayLead' | 'audioTimeout' | 'waitForAudio'>;
  /** The capabilities of the clock source, such as whether it can loop or seek. Absent for a director with no audio. */
  readonly clock?: TraceClock;
  /** Where a replay starts. */
  readonly start: TraceStart;
}
