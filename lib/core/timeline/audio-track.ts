import type { DocumentPath } from '../diagnostics/diagnostic.js';
import type { StoryRange } from './excerpt.js';

/** One use of an audio file. Lengths are story seconds, or real seconds on a track that plays at normal speed. */
export interface CompiledClip {
  /** The address of the file. */
  readonly src: string;
  /** The story time at which the clip starts. On a track in the mode `realtime`, it is a running time. */
  readonly at: number;
  /** Undefined to play to the end of the file or, for a loop, to the end of the timeline. */
  readonly duration: number | undefined;
  /** The seconds of the file to skip. */
  readonly offset: number;
  /** The clip's gain plus its track's. */
  readonly gainDb: number;
  readonly fadeIn: number;
  readonly fadeOut: number;
  readonly fadeCurve: 'linear' | 'equal-power';
  /** The seconds of the file that repeat. */
  readonly loop: { readonly from: number; readonly to: number } | undefined;
  /** The attacks that the document marks, in seconds of the file. */
  readonly attacks: readonly number[];
  /** Whether the attacks that analysis finds in the file are used too. */
  readonly findAttacks: boolean;
  /** Set if the end of a shot or a jump has cut the clip. `at`, `offset` and `duration` describe what is left. */
  readonly trim?: ClipTrim;
  /** Set if the document gives the clip no `duration`, and it has one only to end where its timeline or shot ends. */
  readonly isOpenEnded?: boolean;
}

/** How a clip was cut. All four are lengths, like the clip's `duration`. */
interface ClipTrim {
  /** How much is cut off the start and the end. The clip's own fades still count from its original ends. */
  readonly head: number;
  readonly tail: number;
  /** Linear fades at the two cuts. */
  readonly fadeIn: number;
  readonly fadeOut: number;
}

/** The part of an audio track that the audio thread needs. */
export interface CompiledStem {
  /** A hint for the stretcher. */
  readonly content: 'speech' | 'music' | 'effects' | undefined;
  /** What the dilation does to the sound. */
  readonly mode: 'stretch' | 'varispeed' | 'trigger' | 'realtime';
  /** Whether the clips go on past the end of their shot, over jumps, and past the end of the timeline. */
  readonly carryOn?: boolean;
  readonly clips: readonly CompiledClip[];
}

/** A change of pitch and length that is made to a file before it plays. The clip's times refer to the changed file. */
export interface VoiceShift {
  readonly pitchSemitones: number;
  readonly lengthFactor: number;
  /** The range of the file that has to be changed, in seconds. */
  readonly from: number;
  readonly to: number;
}

export interface AudioClip extends CompiledClip {
  /** The place of the clip in its document. The clip of a dialogue line has none. */
  readonly path?: DocumentPath;
  /** Only a clip of a dialogue line can have one. */
  readonly voiceShift?: VoiceShift;
  /** How long the clip can last, if the length of its file is known. */
  readonly length?: number | undefined;
  /** The story time at which the clip ends, if the document ties its end to one. Only the compiler reads it. */
  readonly to?: number | undefined;
  /** For a clip in a shot: the story time at which the shot's sound ends, and the fade there. */
  readonly shotEnd?: { readonly at: number; readonly fade: number };
  /** If the clip is heard before or after its shot is seen: the range in which the shot is seen. */
  readonly picture?: StoryRange | undefined;
  /**
   * Set if shots give this stem several places: where the sound comes from while this is the stem's latest clip. With
   * null, it has no place.
   */
  readonly source?: ObjectOrPoint | null;
}

/** A compiled audio track, or the sound of a dialogue track. */
export interface AudioTrack extends CompiledStem {
  /** The name of the stem. */
  readonly name: string;
  readonly mute: boolean;
  readonly solo: boolean;
  /** Where the sound comes from, if the track has a position. */
  readonly space: StemSpace | undefined;
  readonly duck: Duck | undefined;
  /** In the document's order. */
  readonly clips: readonly AudioClip[];
}

/** How a stem is turned down under dialogue. The attack and the release are running time. */
export interface Duck {
  readonly depthDb: number;
  readonly attack: number;
  readonly release: number;
  /** The names of the dialogue tracks to duck under; undefined for all of them. */
  readonly under: readonly string[] | undefined;
  /** False for the default ducking of music, which ignores lines that have no recording. */
  readonly isExplicit: boolean;
  readonly path: DocumentPath;
}

/** An object's name, or a point in the world. */
export type ObjectOrPoint = string | readonly [number, number, number];

/** Where a stem's sound comes from. Distances are in the scene's units. */
export interface StemSpace {
  readonly source: ObjectOrPoint;
  /** The sound is at full level up to `near`, and gets no quieter past `far`. */
  readonly near: number;
  readonly far: number;
  readonly rolloff: number;
  readonly hrtf: boolean;
  readonly cone:
    { readonly innerDegrees: number; readonly outerDegrees: number; readonly outerGainDb: number } | undefined;
  readonly reverbDb: number;
  /** The place of the track in the document. */
  readonly path: DocumentPath;
}

/** A part of the scene in which sources reverberate. Distances are in the scene's units. */
export interface ReverbZone {
  /** Undefined for a zone that covers the whole scene. */
  readonly centre: ObjectOrPoint | undefined;
  /** A zone is a box with these half sizes, or a sphere with this radius. The unused one is zero. */
  readonly halfSize: readonly number[];
  readonly radius: number;
  /** The distance outside the zone over which the reverb fades away. */
  readonly blend: number;
  readonly decaySeconds: number;
  readonly damping: number;
  readonly gainDb: number;
  /** For a zone of a shot: the ranges in which it exists. */
  readonly during?: readonly StoryRange[] | undefined;
}

/** The name of the stem that all reverb zones play into. */
export const REVERB_STEM = 'reverb';

/** Whether a track in this mode plays its clips at normal speed, whatever the dilation. */
export function isInRealTime(mode: CompiledStem['mode'] | undefined): boolean {
  return mode === 'trigger' || mode === 'realtime';
}
