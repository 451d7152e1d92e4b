/** What one document holds once its tracks are compiled and its shots are placed, before any of it is joined. */
import type {
  AnimationTrack,
  AudioTrack,
  CompiledTrack,
  Cue,
  Cut,
  DialogueTrack,
  DocumentPath,
  Landmark,
  Line,
  Marker,
  MouthTrack,
  Note,
  Place,
  PosedTrack,
  ReverbZone,
  Shot,
  ShotCurve,
  TimeMap,
  Wait,
} from '../core/index.js';
import type { ResolvedName } from './relative-times.js';
import type { DeclaredRtpc } from './sound/rtpc-schema.js';
import type { WrittenJump } from './tracks/jump.js';
import type { RtpcKeys } from './tracks/rtpc.js';

interface PlacedCue {
  readonly cue: Cue;
  readonly order: number;
  /** Whether a shot's trim has cut the cue off. */
  readonly isTrimmed?: boolean;
}

export interface PlacedWait {
  /** Its choices' `goTo` are set last of all, from `exits`. */
  readonly wait: Wait;
  /** The name by which a `goTo` means the wait, such as `s1/ask`. Undefined inside a shot that has no id. */
  readonly fullName: string | undefined;
  /** The order of the wait's end. */
  readonly order: number;
  /** Where each choice leads. Undefined for a choice that goes on from the wait. */
  readonly exits: readonly (Place | undefined)[];
  readonly path: DocumentPath;
  /** The wait's `at` and `to`, as the document writes them. */
  readonly times: readonly unknown[];
  /** Whether a shot's trim has cut the wait off. */
  readonly isTrimmed?: boolean;
}

export interface PlacedJump extends Place, Pick<WrittenJump, 'path' | 'time'> {
  readonly exit: Place;
}

export interface PlacedStem {
  readonly stem: AudioTrack;
  readonly path: DocumentPath;
  readonly isInShot?: boolean;
}

/**
 * Each list is in the documents' order. Cues, waits and `lines` include those that a trim has cut off, because a
 * snapshot counts them, and a longer take may bring them back.
 */
export interface Lists {
  readonly posed: PosedTrack[];
  readonly animations: AnimationTrack[];
  readonly cuts: Cut[];
  readonly cues: PlacedCue[];
  readonly waits: PlacedWait[];
  readonly jumps: PlacedJump[];
  readonly markers: Marker[];
  readonly landmarks: Landmark[];
  readonly notes: Note[];
  readonly shots: Shot[];
  readonly stems: PlacedStem[];
  readonly dialogue: DialogueTrack[];
  readonly lines: Line[];
  readonly mouths: MouthTrack[];
  readonly rtpcs: DeclaredRtpc[];
  readonly rtpcKeys: RtpcKeys[];
  readonly shotCurves: (ShotCurve & { readonly rtpc: string })[];
  readonly zones: ReverbZone[];
}

export interface Contents extends Lists {
  /** The document's own tracks, as their types compiled them. */
  readonly tracks: readonly CompiledTrack[];
  /** The document's `duration` if it `hasDuration`, or else the end of its last item. */
  readonly duration: number;
  readonly hasDuration: boolean;
  readonly map: TimeMap;
  /** The names that a parent's times can be relative to. */
  readonly names: readonly ResolvedName[];
}
