import type { Loop, Timeline, Warning } from '../../core/index.js';
import type { Path } from '../paths/path.js';

/** How to read a play position. */
export interface PlayPositionOptions {
  /** Whether to add the time since the device last reported. True by default. */
  readonly extrapolate?: boolean;
  /** The page time to answer for, in milliseconds. By default, and for a time a second or more away, now. */
  readonly atMs?: number;
  /** How many real seconds to look past `atMs`, such as the time that a frame takes to reach the screen. */
  readonly lead?: number;
}

/** The frame that a director polls for: its timestamp, and the seconds until it is on screen (the *display lead*). */
export type Poll = Required<Pick<PlayPositionOptions, 'atMs' | 'lead'>>;

/**
 * Plays a soundtrack and tells where it is. `createMixer` and `mediaClock` each make one. To make one of your own
 * engine, use `polledClock`. Only a director calls `place`, `prepare` and `open`.
 */
export interface ClockSource {
  /**
   * The player's calibration: how many seconds later the sound is heard than its device says, from -1 to 1. Raise it
   * if the picture comes first. It can be set during play.
   */
  audioOffset: number;
  /** The story time being heard, or undefined when that is not known. Asking changes nothing in the play. */
  getSourcePlayPosition(playingId: number | undefined, options?: PlayPositionOptions): number | undefined;
  /** Passes on the positions of the listener and the sounds, which the stage writes at each pose. */
  place?(playingId: number | undefined, spatialScene: object): void;
  /** Starts loading, ahead of play. */
  prepare?(timeline: Timeline): void;
  /** Sets up one play, paused at `runningTime`. `before` is the playback that it replaces through `takeOver`. */
  open(timeline: Timeline, runningTime: number, warn: (warning: Warning) => void, before?: Playback): Playback;
}

/**
 * Throws unless an `audioOffset` is from -1 to 1 seconds. After a seek, the picture waits only a limited time for the
 * sound, and a larger offset plus the device's latency would exceed that time.
 */
export function checkAudioOffset(seconds: number): number {
  if (typeof seconds === 'number' && Math.abs(seconds) <= 1) return seconds;
  throw new RangeError(
    `audioOffset must be from -1 to 1 seconds, but it is ${String(seconds)}. If that is milliseconds, divide it by 1000.`,
  );
}

/** The length of a frame. It is an object, because passing a fractional number to a function allocates memory. */
export interface FrameLength {
  /** In real seconds. */
  readonly seconds: number;
}

/**
 * - `open`: nothing is known except the position.
 * - `pending`: sound is on its way, either loading or already sent to the device.
 * - `delayed`: the sound plays on, but its position stands still because the latency has grown.
 * - `failed`: sound is known not to be coming for now.
 * - `lost`: sound is not coming, and waiting will not help.
 * - `ready`: the sound is detached, or its join is out of date, and it could join the picture now.
 */
export type PlaybackStatus = 'open' | 'pending' | 'delayed' | 'failed' | 'lost' | 'ready';

/** What a playback can read of the director's follower, so that it keeps no second copy of that state. */
export interface FollowerView {
  /** Whether the picture follows the sound, runs without it, or runs on while the sound is moved to it (a *join*). */
  readonly phase: 'following' | 'detached' | 'joining';
  /** Where the picture is. */
  readonly picture: Readonly<Record<'runningTime', number>>;
  /** The live dilation that the game wanted some real seconds ago. */
  dilationBefore(seconds: number): number;
}

/** One play of one soundtrack. The fields describe the instant of the last poll. Times are running time. */
export interface Playback {
  /** The director's `playingId`. */
  readonly id: number;
  /** What is known besides the position. */
  readonly status: PlaybackStatus;
  /** The total running time by which loops have jumped back since the last seek or join. */
  readonly rewound: number;
  /** The live dilation being heard. */
  readonly liveDilation: number;
  /** Whether the sound wraps at the end of a loop by itself. If not, the director sends it back with a seek. */
  readonly wraps: boolean;
  /** False for a source that cannot seek. */
  readonly seeks?: boolean;
  /** Whether the sound stands still at a wait by itself. If not, the director pauses it there. */
  readonly stops?: boolean;
  /** Whether the first position after a `join` proves that the sound is heard on time. If not, it must move first. */
  readonly positionIsProof?: boolean;
  /** Whether the engine is playing, although its sound may not have reached the ear yet. */
  readonly isRendering?: boolean;
  /** True for the silent clock of a video export. Adapters should make no sound, and give no warning of silence. */
  readonly isExport?: boolean;
  /** What is wrong with sound that is playing, for as long as that lasts. */
  readonly activeWarning?: Warning | undefined;
  /** Called before any other method, with the follower of this play. */
  attach?(follower: FollowerView): void;
  /** Moves on to a frame, updates the fields above, and returns the story time heard then. */
  poll(frame: Poll): number | undefined;
  /** The likeliest reason why the position is missing or standing still. It is called in each frame with no sound. */
  explain(): Warning;
  /** The known reason why playing now would make no sound. During a pause, this is called in place of `poll`. */
  explainPaused?(frame: FrameLength): Warning | undefined;
  /** Starts or resumes the sound. */
  play(): void;
  /** Pauses the sound. */
  pause(): void;
  /**
   * Jumps. A position from before a seek is never reported after the seek. A `crossfade`, in real seconds, is given for
   * a skip ahead within a play, through which sound that plays at normal speed should go on unbroken.
   */
  seek(runningTime: number, crossfade?: number): void;
  /**
   * For a source that takes jumps by itself. It is called before the sound starts if the timeline has branches, and
   * again whenever the path changes. From then on, all times in both directions are those of the path's timeline. Unless
   * a seek follows at once, the new path has the same past as the old one. A source without this gets a seek at each
   * jump.
   */
  setPath?(path: Path): void;
  /** Sets the next loop. For a source that `stops`, `stop` is the running time at which to stand still. */
  setLoop(loop: Loop | undefined, stop: number): void;
  /** Ramps the live dilation over some real seconds. A playback may read it from the follower instead. */
  setDilation?(dilation: number, rampSeconds: number): void;
  /** Overrides an RTPC. Undefined returns the RTPC to its keys. */
  setRtpc?(index: number, value: number | undefined): void;
  /** The picture is going on alone. Until `join`, the playback reports no position, and is silent if it can be. */
  detach(): void;
  /** Moves the sound to the picture: it plays on as if `runningTime` had been heard at the page time `atMs`. */
  join(runningTime: number, atMs: number): void;
  /** Replaces the playback that was passed to `open` as `before`, with no gap in the sound. */
  takeOver?(): void;
  /**
   * Is called in place of `play` while a play is queued. It holds the sound at `runningTime`, to start by itself when
   * `other` comes to its end. With undefined, or with a playback that it cannot follow, it only holds the sound.
   */
  playAfter?(other: Playback | undefined, runningTime: number): void;
  /** Is called when `other` of `playAfter` has finished. Returns whether the sound starts with no call of `play`. */
  confirmStart?(): boolean;
  /** Ends the play, and frees what it holds. With an `ending`, the sound of `carryOn` tracks may go on. */
  close(ending?: 'finished' | 'skipped'): void;
}
