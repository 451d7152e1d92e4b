import type { DocumentPath } from '../diagnostics/diagnostic.js';
import type { AudioClip, AudioTrack } from './audio-track.js';
import type { StoryRange } from './excerpt.js';
import type { Line } from './timed-items.js';

/** A compiled dialogue track. */
export interface DialogueTrack {
  readonly name: string;
  readonly spokenLines: readonly SpokenLine[];
  /** Undefined for a track that has only subtitles. */
  readonly stem: AudioTrack | undefined;
}

/** A line, together with what subtitles and mouths need to know about it. */
export interface SpokenLine {
  readonly line: Line;
  readonly path: DocumentPath;
  /** The line's recordings, placed in story time. */
  readonly clips: readonly SpokenClip[];
  /** The story time at which the recordings end. The line's `duration` does not change it. */
  readonly heardUntil: number;
  /** Whether the document gives the line a `duration` or a `to`. */
  readonly isTimed: boolean;
  /** If the line is heard before or after its shot is seen: the range in which the shot is seen. */
  readonly picture?: StoryRange | undefined;
  /** In the timeline of a path: the range that the line would have if no jump cut it short. */
  readonly whole?: StoryRange;
}

/** One recording of a line. */
export interface SpokenClip extends AudioClip {
  /** How long the clip lasts, if that is known. */
  readonly length: number | undefined;
  /** The clip's mouth shapes. Their times are in seconds of the file. */
  readonly visemes: Visemes | undefined;
}

/** Mouth shapes, each of which holds until the next. Before the first, the mouth is closed. */
export interface Visemes {
  readonly times: Float64Array;
  readonly names: readonly string[];
  /** How far each shape opens a jaw, from 0 to 1. */
  readonly openings: Float64Array;
  /** The names that belong to no known set of visemes. */
  readonly unknown: readonly string[];
}

/** One shape becomes the next over this many seconds, half before its key and half after. That is two frames of film. */
export const VISEME_BLEND_SECONDS = 0.08;

/** A compiled mouth track. It follows one of `speaker`, `stem` and `visemes`. */
export interface MouthTrack {
  readonly name?: string;
  readonly speaker?: string;
  readonly stem?: string;
  readonly visemes: Visemes | undefined;
  /** The jaw's property, and its values when the mouth is closed and wide open. */
  readonly target?: string;
  readonly closed?: number;
  readonly open?: number;
  /** The property that shows each viseme. */
  readonly shapes?: Readonly<Record<string, string>>;
  /** On a mouth with no jaw, the property of the widest shape. It stands in for any viseme that has no shape. */
  readonly fallbackShape: string | undefined;
  readonly path: DocumentPath;
}

/** How far a recording opens a mouth, from 0 to 1, at even steps from its start. */
export interface MouthLevels {
  readonly perSecond: number;
  /** NaN where a stream has not been read yet. */
  readonly openings: Float32Array;
  /** Asks for a part of a stream to be read next. */
  want?(time: number): void;
}

/** The lines that a speaker says. */
export function spokenBy(speaker: string | undefined, speeches: readonly SpokenLine[]): SpokenLine[] {
  return speeches.filter(({ line }) => line.speaker?.normalize() === speaker?.normalize());
}
