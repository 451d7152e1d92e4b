import type { CompiledRtpc, CompiledStem, DilationSegment, PcmAudio } from '../../core/index.js';
import type { ParamOutput } from './rtpc-controls.js';

/** A file whose samples come a page at a time, as they are asked for. */
export interface StreamShape {
  readonly sampleRate: number;
  /** 1 or 2. */
  readonly channelCount: number;
  /** In frames. */
  readonly length: number;
}

/** What was found ahead of play in a file, or in one page of a stream. */
export interface Analysis {
  /** The frames of the file at which attacks start, in order. */
  readonly attacks: readonly number[];
  /** The attacks that are left when the whole file loops. Only a file that is cut out of a low tone has this. */
  readonly loopAttacks?: readonly number[];
  /** The steadiness of each cell. */
  readonly steadiness: Uint8Array;
}

/** All that the renderer needs, as plain data that can be posted to the audio thread. */
export interface Soundtrack {
  /** In story seconds. */
  readonly duration: number;
  readonly segments: readonly DilationSegment[];
  readonly hasWaits: boolean;
  readonly stems: readonly CompiledStem[];
  readonly rtpcs: readonly CompiledRtpc[];
  /** The AudioParams that have an output, in the order of those outputs. */
  readonly params: readonly ParamOutput[];
  /** Mono or stereo, by `src`. A clip whose file is not here is silent. */
  readonly sources: ReadonlyMap<string, PcmAudio | StreamShape>;
}

/** The switches of one stem. */
export interface Switches {
  readonly mute: boolean;
  readonly solo: boolean;
}

/** As on a desk: a solo silences every stem that is not solo, and a mute wins over a solo. */
export function isAudible(stem: Switches, all: readonly Switches[]): boolean {
  return !stem.mute && (stem.solo || !all.some((other) => other.solo));
}

export function filesPlayedBy(stems: readonly CompiledStem[]): Set<string> {
  return new Set(stems.flatMap(({ clips }) => clips.map(({ src }) => src)));
}
