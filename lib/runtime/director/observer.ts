/** What a tool can watch and read of a director. */
import type { Diagnostic, StoryRange, WarningCode } from '../../core/index.js';
import type { FollowerView, Playback } from '../clocks/clock-source.js';
import type { Path } from '../paths/path.js';
import type { Snapshot } from '../saving/snapshot-format.js';
import type { CueEvent } from './cue-cursor.js';
import type { Frame, Outcome } from './frame.js';
import type { Turn } from './play/play-queue.js';
import type { ChoiceEvent } from './questions.js';

/** A call of one of a director's methods, or an assignment to its `loop`, as data. */
export type DirectorCommand =
  | {
      /** A method that takes no arguments. */
      readonly name: 'pause' | 'resume' | 'skip' | 'skipLine' | 'stop';
    }
  | {
      /** The method. */
      readonly name: 'play';
      /** The choices that were given in advance, if any. */
      readonly choices?: readonly string[];
      /** Set if the play waits for the end of another director's play. `onTurn` reports that end. */
      readonly isQueued?: boolean;
    }
  | {
      /** The method. */
      readonly name: 'choose';
      /** The name of the choice. */
      readonly choice: string;
    }
  | {
      /** The method. */
      readonly name: 'hideChoice' | 'showChoice';
      /** The name of the choice. */
      readonly choice: string;
      /** The name of the wait, if one was given. */
      readonly wait?: string;
    }
  | {
      /** The method. */
      readonly name: 'seek';
      /** The story time to seek to. */
      readonly seconds: number;
    }
  | {
      /** The method. */
      readonly name: 'release';
      /** The name of the wait, if one was given. */
      readonly wait?: string;
    }
  | {
      /** The method. */
      readonly name: 'setDilation';
      /** The live dilation as it was given, which may be out of range. */
      readonly value: number;
      /** The length of the ramp, in real seconds. */
      readonly ramp: number;
    }
  | {
      /** The property. */
      readonly name: 'loop';
      /** The value that is assigned. */
      readonly loop: boolean | StoryRange;
    }
  | {
      /** The method. */
      readonly name: 'restore';
      /** The snapshot to restore. */
      readonly snapshot: Snapshot;
    };

/** What a clock source answered when the director polled it. */
export interface ClockAnswer extends Pick<Playback, 'status' | 'rewound' | 'liveDilation'> {
  /** The story time being heard, if that is known. A source that takes jumps by itself gives the path's time. */
  readonly position?: number;
  /** The display lead that the director asked for, in seconds. */
  readonly lead: number;
}

/** The callbacks of `Director.observe`. All are optional. One that throws causes a `handler-failed` warning. */
export interface DirectorObserver {
  /** A command is about to be carried out. A command whose arguments are invalid throws, and is not reported. */
  onCommand?(command: DirectorCommand): void;
  /** A play has opened its sound, and has not started it yet. This happens again when a new timeline changes the sound. */
  onPlay?(playback: PlaybackInfo | undefined): void;
  /** A queued play is about to start. If the play before it has finished, an update follows at once. */
  onTurn?(turn: Turn): void;
  /** An update is about to start, with this timestamp. */
  onUpdate?(nowMs: number): void;
  /** The update has polled the clock source. */
  onPoll?(answer: ClockAnswer): void;
  /** The update has moved the picture, and has not posed it or run any of the game's handlers yet. */
  onMove?(): void;
  /** The update is over, and all of the game's handlers have run. */
  onFrame?(frame: Frame): void;
  /** A warning is about to go to `warning$`, or to the console if that has no subscriber. */
  onWarning?(warning: Diagnostic<WarningCode>): void;
  /** The director has been disposed of. */
  onDispose?(): void;
}

/** What the sound of a play can do. */
export type PlaybackInfo = Pick<Playback, 'wraps' | 'seeks' | 'stops' | 'positionIsProof' | 'isExport'>;

/** The details of a director that tools need, at one moment. */
export interface DirectorStatus {
  /** The cue whose handlers are running. */
  readonly cue: CueEvent | undefined;
  /** The choice whose handlers are running. */
  readonly choice: ChoiceEvent | undefined;
  /** Whether the handlers of `wait$` are running. */
  readonly isAnnouncingWait: boolean;
  /** The way through the timeline's branches that the choices so far have made. */
  readonly path: Path;
  /** The position in the path's time, which counts on through each jump. With no branches, it is the story time. */
  readonly pathTime: number;
  /** The display's refresh interval as the director has measured it, in seconds. */
  readonly refreshInterval: number;
  /** The total running time by which loops and repeating waits have jumped back so far. */
  readonly rewound: number;
  /** The play that is under way, which may be paused. */
  readonly play: PlayStatus | undefined;
}

/** The details of a play that is under way. */
export interface PlayStatus {
  /** The promise that `play()` returned. */
  readonly outcome: Promise<Outcome>;
  /** Its sound. A director with no clock source has none. */
  readonly playback: PlaybackInfo | undefined;
  /** Whether the play still waits for the end of another. It may be paused as well. */
  readonly isQueued: boolean;
  /** Whether the sound takes jumps by itself. If not, it is sent to each with a seek. */
  readonly takesJumps: boolean;
  /** The factor that the play contributes to the time scale. */
  readonly lease: number;
  /** The live dilation that the play is heading for (`target`), and the real seconds until it gets there (`ramp`). */
  readonly dilation: Readonly<Record<'target' | 'ramp', number>>;
  /** How the picture follows the sound. A QA trace records this, so that a replay can start in the middle of a play. */
  readonly follower: Pick<FollowerView, 'phase'> & {
    /** The total running time by which loops have jumped back since the sound was last moved. */
    readonly rewound: number;
    /** The timestamp that the next frame counts from. It is undefined just after a start or a seek. */
    readonly pageMs: number | undefined;
  };
}
