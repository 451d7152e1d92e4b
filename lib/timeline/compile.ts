import { EPSILON } from '../time/epsilon.js';
import { frameRate } from '../time/timecode.js';
import type { Warning } from '../time/warning.js';
import { type AnimationTrack, compileAnimationTrack } from './animation-track.js';
import { type AudioTrack, compileAudioTrack } from './audio-track.js';
import { compileCuts, type Cut } from './camera-track.js';
import { byTime, Compilation } from './compilation.js';
import { compileCues, type Cue } from './cue-track.js';
import { compileLines, type Line } from './dialogue-track.js';
import { compileDilation } from './dilation.js';
import { DocumentError } from './document-error.js';
import { compilePropertyTrack, type PropertyTrack } from './property-track.js';
import { compileRtpcs } from './rtpcs.js';
import type { CinematicDocument } from './schema.js';
import { checkFinite, type Timeline } from './timeline.js';
import { validateDocument } from './validate.js';

interface NamedClip {
  readonly name: string;
  readonly duration: number;
}

/** Measured lengths. They matter only when a document has no `duration` and a clip has none either. */
export interface CompileOptions {
  /** The length of audio files in seconds, by `src`. */
  readonly audioLengths?: Readonly<Record<string, number>>;
  /** Animation clips, such as `gltf.animations`. */
  readonly animations?: readonly NamedClip[];
}

/**
 * Checks a document and compiles it. The document is left as it is.
 *
 * @throws {@link DocumentError} with the path, the value and the fix of each fault.
 */
export function compileTimeline(document: CinematicDocument, options: CompileOptions = {}): Timeline {
  const valid = validateDocument(document);
  const audioLengths = toLengths(Object.entries(options.audioLengths ?? {}));
  const animationLengths = toLengths(options.animations?.map((clip) => [clip.name, clip.duration]) ?? []);
  const compilation = new Compilation(
    valid.fps === undefined ? undefined : frameRate(valid.fps),
    valid.duration !== undefined,
  );
  const map = compileDilation(valid.dilation ?? [], compilation);

  const audio: AudioTrack[] = [];
  const properties: (PropertyTrack | undefined)[] = [];
  const animations: AnimationTrack[] = [];
  const cuts: Cut[][] = [];
  const cues: Cue[][] = [];
  const lines: Line[][] = [];
  valid.tracks?.forEach((track, index) => {
    const path = ['tracks', index];
    if (track.type === 'audio') audio.push(compileAudioTrack(track, path, compilation, map, audioLengths));
    else if (track.type === 'property') properties.push(compilePropertyTrack(track, path, compilation));
    else if (track.type === 'animation')
      animations.push(compileAnimationTrack(track, path, compilation, animationLengths));
    else if (track.type === 'camera') cuts.push(compileCuts(track, path, compilation));
    else if (track.type === 'cue') cues.push(compileCues(track, path, compilation));
    else if (track.type === 'dialogue') lines.push(compileLines(track, path, compilation));
  });

  const rtpcs = compileRtpcs(valid, audio, compilation);
  const duration = compilation.seconds(valid.duration, [], 'duration') ?? compilation.end;
  if (compilation.problems.length > 0) throw new DocumentError(compilation.problems);

  const allCues = byTime(cues.flat());
  const isReached = (cue: Cue): boolean => cue.at <= duration + EPSILON;
  return {
    duration,
    runningTime: (storyTime) => map.runningTime(checkFinite(storyTime, 'A story time')),
    storyTime: (runningTime) => map.storyTime(checkFinite(runningTime, 'A running time')),
    dilationAt: (storyTime) => map.dilationAt(checkFinite(storyTime, 'A story time')),
    cues: allCues.filter(isReached),
    lines: byTime(lines.flat()),
    warnings: allCues.filter((cue) => !isReached(cue)).map((cue) => unreachable(cue, duration)),
    map,
    audio,
    rtpcs,
    properties: properties.filter((track) => track !== undefined),
    animations,
    cuts: byTime(cuts.flat()),
  };
}

function toLengths(entries: readonly (readonly [string, number])[]): Map<string, number> {
  return new Map(entries.map(([name, length]) => [name, checkFinite(length, `The length of "${name}"`)]));
}

function unreachable(cue: Cue, duration: number): Warning {
  const message = `The cue "${cue.name}" at ${cue.at} s never fires, because the timeline ends at ${duration} s. Move it, or raise "duration".`;
  return { code: 'unreachable-cue', message };
}
