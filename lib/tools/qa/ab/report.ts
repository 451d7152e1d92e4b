/** What an A/B comparison finds, as `report.json` holds it. Times in milliseconds are real time. */
import type { InjectedStall } from '../faults/stalls.js';
import type { DeviceFacts, TraceWarning } from '../trace/trace.js';

/** How late a cue, or the start of a line, reached the screen. */
export interface AbLateness {
  /** The cue's name, or the line's text. */
  readonly name: string;
  /** Its story time. */
  readonly at: number;
  /** After its own moment in the sound. Null if nothing was heard then. */
  readonly lateMs: number | null;
  /** The drift of the frame that showed it. The rest of its lateness is the wait for a frame. */
  readonly driftMs: number | null;
  /** That frame's time in the arm's own video. */
  readonly videoSeconds: number;
  /** Whether it fell due during a stall, when no clock could have shown it. */
  readonly inStall: boolean;
}

/** A stretch that the picture played on frame time, for want of sound. */
export interface AbFallback {
  /** The story time at which it began. */
  readonly from: number;
  /** The story time at which it ended. */
  readonly to: number;
  /** The warning that explains it. */
  readonly cause: string;
}

/** One of the two plays. */
export interface ArmReport {
  /** The largest drift either way, without the `heldFrames`. Null if nothing was ever heard. */
  readonly maxDriftMs: number | null;
  /** Picture minus sound at the end: negative when the picture is late. */
  readonly endDriftMs: number | null;
  /** The share of frames, from 0 to 1, whose drift is within EBU R37. */
  readonly shareWithinR37: number | null;
  /** How many were drawn during the play. */
  readonly frames: number;
  /** Their median length. */
  readonly frameMs: number;
  /** Those that are outside EBU R37 only because the game took too long over them. */
  readonly slowFrames: number;
  /** Those that are not in the video, because the encoder was behind. */
  readonly droppedFrames: number;
  /** Those that a stall caught between their timestamp and the screen, and the largest drift among them. */
  readonly heldFrames: {
    /** How many. */
    readonly count: number;
    /** Null if there are none. */
    readonly maxDriftMs: number | null;
  };
  /** The gaps between frames that really happened, injected or not, from and to seconds of the arm's video. */
  readonly stalls: readonly (readonly [from: number, to: number])[];
  /** Each that fired, in order. */
  readonly cues: readonly AbLateness[];
  /** Each line of dialogue. */
  readonly lines: readonly AbLateness[];
  /** Only the sync arm can have any. */
  readonly fallbacks: readonly AbFallback[];
  /** All that came on `warning$`. */
  readonly warnings: readonly TraceWarning[];
  /** For each frame but the held ones: its time in the arm's video, its picture time and its drift. */
  readonly drift: readonly (readonly [videoSeconds: number, pictureTime: number, driftMs: number | null])[];
}

/** Whose bug it is. */
export interface AbVerdict {
  /**
   * - `holds`: in sync, every frame is within EBU R37, but for a few slow ones.
   * - `slow`: over a twentieth are slow.
   * - `drifts`: some were posed for the wrong time.
   * - `fallback`: the sound was lost for part of the play, or a file of it is missing.
   * - `no-sound`: there was never any to follow.
   * - `void`: the run was interfered with, and says nothing about sync.
   */
  readonly kind: 'holds' | 'slow' | 'drifts' | 'fallback' | 'no-sound' | 'void';
  /** One sentence. */
  readonly headline: string;
  /** The figures, and where to look. */
  readonly text: string;
}

/** Why a run is void. */
export interface AbInterference {
  /** A clause, such as "the cinematic was paused". */
  readonly reason: string;
  /** The play that was running or about to start. Null if the two plays were found to differ afterwards. */
  readonly play: 'sync' | 'bypass' | null;
  /** The story time that the picture was at. */
  readonly storyTime: number;
}

/** The result of playing a cinematic in sync and in bypass. */
export interface AbReport {
  /** Of this format. */
  readonly version: number;
  /** The document's. */
  readonly name: string | null;
  /** When it was made, in ISO 8601. */
  readonly date: string;
  /** In plain words. */
  readonly verdict: AbVerdict;
  /** Null unless the run is void. The figures of both plays are then null or empty. */
  readonly interference: AbInterference | null;
  /** That of the stalls. */
  readonly seed: number;
  /** Those that were injected, alike in both arms. */
  readonly stalls: readonly InjectedStall[];
  /** The machine. */
  readonly device: DeviceFacts;
  /** With the picture following the sound. */
  readonly sync: ArmReport;
  /** With the picture on plain game time. */
  readonly bypass: ArmReport;
}
