import type {
  AudioClip,
  AudioTrack,
  CompiledRtpc,
  CompiledStem,
  DilationSegment,
  PcmAudio,
  Timeline,
  VoiceShift,
} from '../../core/index.js';
import type { ParamOutput } from './rtpc-controls.js';

/** The format and the length of a file whose samples are fetched a page at a time. */
export interface SourceInfo {
  readonly sampleRate: number;
  /** 1 or 2. */
  readonly channelCount: number;
  /** In frames. */
  readonly length: number;
}

/** The results of analysing a file, or one page of a stream, for the stretcher. */
export interface Analysis {
  /** The frames of the file at which attacks start, in order. */
  readonly attacks: Float64Array;
  /** The attacks that remain when the whole file loops. Only a seamless loop of a low tone has this field. */
  readonly loopAttacks?: Float64Array;
  /** The `Steadiness` of each cell of `cellFrames` frames. */
  readonly steadiness: Uint8Array;
}

/** Some seconds of a file. */
export interface FilePart {
  readonly src: string;
  readonly from: number;
  readonly to: number;
}

/** A stem as the audio thread has it. Sound that carries on finds its way into another play by `name`. */
export interface ScoreStem extends CompiledStem, Pick<AudioTrack, 'name'> {
  readonly duck?: AudioTrack['duck'];
}

/** What plays when: the part of a soundtrack that depends on the path through the timeline's branches. */
export interface Score {
  /** In seconds of the path's time. */
  readonly duration: number;
  readonly segments: readonly DilationSegment[];
  readonly stems: readonly ScoreStem[];
  readonly rtpcs: readonly CompiledRtpc[];
  /** What the answers to the question at the end of the path would play first. */
  readonly openings?: readonly FilePart[];
}

/** All that the renderer needs, as plain data that can be posted to the audio thread. */
export interface Soundtrack extends Score {
  /** The files that any path may play. By default, those of the stems. */
  readonly playable?: ReadonlySet<string>;
  /** The AudioParams that have an output, in the order of those outputs. */
  readonly params: readonly ParamOutput[];
  /** Mono or stereo, by `src`. A clip whose file is not here is silent. */
  readonly sources: ReadonlyMap<string, PcmAudio | SourceInfo>;
}

/** What the renderer needs of a timeline, with no files and no AudioParams yet. */
export function toSoundtrack({ duration, map, rtpcs }: Timeline, tracks: Timeline['audio']): Soundtrack {
  const stems = tracks.map(({ name, content, mode, carryOn, duck, clips }) => ({
    name,
    content,
    mode,
    carryOn,
    duck,
    clips: clips.map(toRenderedClip),
  }));
  return { duration, segments: map.segments, stems, rtpcs, params: [], sources: new Map() };
}

/** A clip with a voice shift plays a shifted copy of a part of its file, so its source and its offset change. */
function toRenderedClip(clip: AudioClip): AudioClip {
  const { voiceShift: shift, offset } = clip;
  return shift ? { ...clip, src: sourceOf(clip), offset: offset - shift.from * shift.lengthFactor } : clip;
}

/** The key of a clip's samples in `Soundtrack.sources`. A URL has no line break, so the keys cannot collide. */
export function sourceOf({ src, voiceShift }: AudioClip): string {
  return voiceShift ? `${src}\n${voiceShiftKey(voiceShift)}` : src;
}

export function voiceShiftKey({ pitchSemitones, lengthFactor, from, to }: VoiceShift): string {
  return [pitchSemitones, lengthFactor, from, to].join();
}

/** The mute and solo switches of one stem. */
export interface MuteAndSolo {
  readonly mute: boolean;
  readonly solo: boolean;
}

/** A solo silences every stem that is not solo, and a mute wins over a solo. */
export function isAudible(stem: MuteAndSolo, all: readonly MuteAndSolo[]): boolean {
  return !stem.mute && (stem.solo || !all.some((other) => other.solo));
}

export function filesPlayedBy(stems: readonly CompiledStem[]): Set<string> {
  return new Set(stems.flatMap(({ clips }) => clips.map(({ src }) => src)));
}
