import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { WarningCode } from '../diagnostics/warning.js';
import type { DilationSegment } from '../time/time-map.js';
import type { AudioTrack, ReverbZone } from './audio-track.js';
import type { Branches } from './branches.js';
import type { SpokenLine } from './dialogue-track.js';
import type { PosedTrack } from './excerpt.js';
import type { CompiledRtpc } from './rtpc.js';
import type { AnimationTrack, Cut } from './scene-tracks.js';
import type { Cue, Landmark, Line, Marker, Note, Shot, Wait } from './timed-items.js';

/** Raise this whenever the layout of {@link TimelineData} changes, so that data from another release is refused. */
export const TIMELINE_LAYOUT = 2;

/** One track of a document, as its type's `compile` returned it. */
export interface CompiledTrack {
  readonly type: string;
  readonly compiled: unknown;
}

/**
 * What the compiler makes of a document. It is plain data, which `structuredClone(timeline)` and `postMessage` copy
 * whole. It is a build product and not a stored format: the fields after `cuts` may change in any release.
 */
export interface TimelineData {
  /** The document's name. */
  readonly name: string | undefined;
  /** The document's frame rate, if it has one. */
  readonly fps: number | undefined;
  /** The length in story seconds. */
  readonly duration: number;
  /** Every cue, in order of time. */
  readonly cues: readonly Cue[];
  /** Every line of dialogue, in order of time. */
  readonly lines: readonly Line[];
  /** Every marker, in order of time. */
  readonly markers: readonly Marker[];
  /** Every wait, in order of time. */
  readonly waits: readonly Wait[];
  /** Every shot, at any depth, in order of time. */
  readonly shots: readonly Shot[];
  /** What was wrong with the document but left it playable. A director repeats these on `warning$`. */
  readonly warnings: readonly Diagnostic<WarningCode>[];
  /** The animation tracks, in the document's order. */
  readonly animations: readonly AnimationTrack[];
  /** The cuts of all camera tracks, in order of time. */
  readonly cuts: readonly Cut[];
  /** The version of this layout. */
  readonly layout: number;
  /** Every track of the main document, in its order. */
  readonly tracks: readonly CompiledTrack[];
  /** The property tracks, the mouths and the game's own tracks, with those of the shots, in the documents' order. */
  readonly posed: readonly PosedTrack[];
  /** Undefined if the timeline has no jumps and no choices. */
  readonly branches: Branches | undefined;
  /** The names of the game's own track types that the document uses. */
  readonly ownTypeNames: readonly string[];
  /** The authored dilation curve. */
  readonly dilation: readonly DilationSegment[];
  /** Every track that has sound. */
  readonly audio: readonly AudioTrack[];
  /** The declared and the built-in RTPCs. */
  readonly rtpcs: readonly CompiledRtpc[];
  /** The reverb zones. */
  readonly zones: readonly ReverbZone[];
  /** The notes of all note tracks, in order of time. */
  readonly notes: readonly Note[];
  /** Each of `lines` with its recordings. */
  readonly spokenLines: readonly SpokenLine[];
  /** The files whose level moves a mouth. */
  readonly mouthFiles: ReadonlySet<string>;
  /** Whether the document was compiled with the option `animations`. */
  readonly knowsAnimations: boolean;
  /** What a snapshot refers to. The order does not depend on the length of any recording. */
  readonly authored: {
    /** In the document's order, including the cues past the end. */
    readonly cues: readonly Cue[];
    /** In the document's order. */
    readonly lines: readonly Line[];
    /** In order of name, including the waits past the end. */
    readonly waits: readonly Wait[];
    /** The dilation spans and the markers that move with the dialogue. */
    readonly landmarks: readonly Landmark[];
  };
}
