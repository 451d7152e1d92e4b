import type { Loop, TimeMap, Warning } from '../../core/index.js';

/** How to read a play position. */
export interface PlayPositionOptions {
  /** Whether to fill in the time since the device last reported. True by default. */
  readonly extrapolate?: boolean;
  /** The page time to answer for, in milliseconds. By default, and for a time a second or more away, now. */
  readonly atMs?: number;
  /** How many real seconds after that to look, such as the time that a frame takes to reach the screen. */
  readonly lead?: number;
}

/** The frame that a director polls for: its timestamp, and the display lead in seconds. */
export type Poll = Required<Pick<PlayPositionOptions, 'atMs' | 'lead'>>;

/** As much of a timeline as every clock source needs. A director passes the whole. */
interface Timed {
  readonly map: TimeMap;
}

/**
 * Something that plays a soundtrack and can tell where it is. `createMixer`, `mediaClock` and `polledClock` each make
 * one. It has hidden members, so make your own with `polledClock`.
 */
export interface ClockSource {
  /**
   * The player's calibration: how many seconds later the sound is heard than its device says, from -1 to 1. Raise it
   * if the picture comes first. It can be set during play.
   */
  audioOffset: number;
  /** The story time being heard, or undefined when that is not known. Asking changes nothing in the play. */
  getSourcePlayPosition(playingId: number | undefined, options?: PlayPositionOptions): number | undefined;
  /** Says where the sounds of a play are, after each pose. What that is, is between stages and mixers. @internal */
  place?(playingId: number | undefined, spatialScene: object): void;
  /** Starts loading, ahead of play. @internal */
  prepare?(timeline: Timed): void;
  /** Sets up one play of a timeline, paused at `runningTime`. It replaces `before`, if that has `takeOver`. @internal */
  open(timeline: Timed, runningTime: number, warn: (warning: Warning) => void, before?: Playback): Playback;
}

/** The length of a frame. It is passed as an object, because the engine allocates a fractional argument. */
export interface FrameLength {
  readonly seconds: number;
}

/**
 * - `open`: nothing is known beyond the position.
 * - `pending`: sound is on its way, loading or already sent to the device.
 * - `delayed`: it plays on, but its position stands still while a longer way to the ear fills.
 * - `failed`: sound is known not to be coming for now.
 * - `lost`: nor will waiting bring it.
 * - `ready`: it is detached, or its join has gone stale, and it could join the picture now.
 */
export type PlaybackStatus = 'open' | 'pending' | 'delayed' | 'failed' | 'lost' | 'ready';

/** One play of one soundtrack. Its fields describe the instant of the last poll; its times are running time. */
export interface Playback {
  readonly id: number;
  readonly status: PlaybackStatus;
  /** The running time that loops have taken back since the last seek or join. */
  readonly rewound: number;
  readonly liveDilation: number;
  /** Whether it wraps at the end of a loop by itself. If not, it is sent back with a seek. */
  readonly wraps: boolean;
  /** False for a source that cannot be sent anywhere. */
  readonly seeks?: boolean;
  /** Whether it stands still at a wait by itself. If not, it is paused when the picture gets there. */
  readonly stops?: boolean;
  /** Whether a position proves that a join is being heard. If not, the position has to move first. */
  readonly positionIsProof?: boolean;
  /** What is wrong with the sound that it is playing, for as long as that lasts. */
  readonly caveat?: Warning | undefined;
  /** Moves on to a frame, updates the fields above, and gives the story time heard then. Only the director calls it. */
  poll(frame: Poll): number | undefined;
  /** The best account of why the position is missing or standing still. It is called each frame of a fault. */
  explain(): Warning;
  /** The known reason why it would make no sound if it were played now. During a pause, this is called in place of `poll`. */
  findFault?(frame: FrameLength): Warning | undefined;
  play(): void;
  pause(): void;
  /** Positions from before a seek are never reported after it. */
  seek(runningTime: number): void;
  /** Sets what bars the way. Only a source that `stops` minds the running time `stop`. */
  setLoop(loop: Loop | undefined, stop: number): void;
  setDilation(dilation: number, rampSeconds: number): void;
  /** Only a source that maps RTPCs to its sound has this. Undefined gives one back to its keys. */
  setRtpc?(index: number, value: number | undefined): void;
  /** The picture is going on alone. Reports no position, and is silent if it can be, until `join`. */
  detach(): void;
  /** Plays on from wherever would have made `runningTime` heard at the page time `atMs`. */
  join(runningTime: number, atMs: number): void;
  /** Only a source that can change to another edition with no gap has this. It does so, with the commands given so far. */
  takeOver?(): void;
  close(): void;
}
