/** What an A/B comparison finds, as `report.json` holds it. Times in milliseconds are real time. */
import type { InjectedStall } from '../faults/stalls.js';
import type { DeviceFacts, TraceWarning } from '../trace/trace-types.js';

/** How late a cue, or the start of a line, reached the screen. */
export interface AbLateness {
  /** The cue's name, or the line's text. */
  readonly name: string;
  /** The story time of the cue or the line. */
  readonly at: number;
  /** How long after its moment in the sound it was shown. Null if nothing was heard then. */
  readonly lateMs: number | null;
  /** The drift of the frame that showed it. The rest of its lateness is the wait for a frame. */
  readonly driftMs: number | null;
  /** That frame's time in the arm's own video. */
  readonly videoSeconds: number;
  /** Whether it was due during a stall, when no frame could be drawn to show it. */
  readonly inStall: boolean;
}

/** A part of the story that the picture played on frame time, because there was no sound. */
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
  /** The number of frames that were drawn during the play. */
  readonly frames: number;
  /** The median length of a frame. */
  readonly frameMs: number;
  /** The number of frames that are outside EBU R37 only because the game took too long to draw them. */
  readonly slowFrames: number;
  /** The number of frames that are not in the video, because the encoder was behind. */
  readonly droppedFrames: number;
  /** The frames that a stall delayed between their timestamp and the screen. */
  readonly heldFrames: {
    /** The number of such frames. */
    readonly count: number;
    /** The largest drift among them, or null if there are none. */
    readonly maxDriftMs: number | null;
  };
  /** The stalls that were measured, injected or not. Each is a start and an end, in seconds of the arm's video. */
  readonly stalls: readonly (readonly [from: number, to: number])[];
  /** Each cue that fired, in order. */
  readonly cues: readonly AbLateness[];
  /** Each line of dialogue that was played. */
  readonly lines: readonly AbLateness[];
  /** The parts that were played on frame time. Only the sync arm can have any. */
  readonly fallbacks: readonly AbFallback[];
  /** The warnings of the play. */
  readonly warnings: readonly TraceWarning[];
  /** For each frame but the held ones: its time in the arm's video, its picture time and its drift. */
  readonly drift: readonly (readonly [videoSeconds: number, pictureTime: number, driftMs: number | null])[];
}

/** Whether a timing bug lies in the sync, the audio, the game's speed or the assets. */
export interface AbVerdict {
  /**
   * - `holds`: in sync, every frame is within EBU R37, but for a few slow ones.
   * - `slow`: over 5% of the frames were posed correctly, but drawn too late.
   * - `drifts`: some frames were posed for the wrong time.
   * - `fallback`: the sound was lost for part of the play, or an audio file did not play.
   * - `no-sound`: there was never any sound to follow.
   * - `void`: the run was interfered with, and says nothing about sync.
   */
  readonly kind: 'holds' | 'slow' | 'drifts' | 'fallback' | 'no-sound' | 'void';
  /** The verdict in one sentence. */
  readonly headline: string;
  /** The figures, and where to look. */
  readonly text: string;
}

/** What disturbed an A/B, and so made its result void (invalid). */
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
  /** The version of this format. */
  readonly version: number;
  /** The name of the document. */
  readonly name: string | null;
  /** When the report was made, in ISO 8601. */
  readonly date: string;
  /** The result in plain words. */
  readonly verdict: AbVerdict;
  /** Null unless the run is void. The figures of both plays are then null or empty. */
  readonly interference: AbInterference | null;
  /** The choices that both plays took, in order. */
  readonly choices: readonly string[];
  /** The seed of the stalls. */
  readonly seed: number;
  /** The stalls that were injected, which are the same in both arms. */
  readonly stalls: readonly InjectedStall[];
  /** The machine that the report was made on. */
  readonly device: DeviceFacts;
  /** The play in which the picture followed the sound. */
  readonly sync: ArmReport;
  /** The play in which the picture ran on plain game time. */
  readonly bypass: ArmReport;
}
