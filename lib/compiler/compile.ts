import { DocumentError, EPSILON, type Warning } from '../core/index.js';
import { animationTrack } from './tracks/animation.js';
import { audioTrack, type AudioTrack } from './tracks/audio.js';
import { cameraTrack } from './tracks/camera.js';
import type { AnimationSource } from '../runtime/posing/clip-choice.js';
import { ClipLengths } from './clip-lengths.js';
import { type BuiltInTrack, byTime, Compilation, round, type Setting } from './compilation.js';
import { type Cue, cueTrack } from './tracks/cue.js';
import { checkSpeeches, type Dialogue, dialogueTrack } from './tracks/dialogue.js';
import { compileDilation } from './dilation.js';
import { LanguageChoice } from './languages.js';
import { markerTrack } from './tracks/marker.js';
import { findMouthFiles, mouthTrack } from './tracks/mouth.js';
import { noteTrack } from './tracks/note.js';
import { compileRtpcs, rtpcTrack } from './rtpcs.js';
import { BUILT_IN_TRACKS, type CinematicDocument } from './schema.js';
import { checkPlacedNames, compileZones } from './spatial.js';
import { checkFinite, type CompiledTrack, type Timeline } from '../runtime/timeline/timeline.js';
import type { StoredBy, TrackType } from './track-type.js';
import { validateDocument } from './validate.js';
import { orderWaits, waitTrack } from './tracks/wait.js';

/** Settings for {@link compileTimeline}. All are optional. */
export interface CompileOptions<Types extends readonly TrackType[] = readonly TrackType[]> {
  /** The language that is spoken, such as `de` or `pt-BR`. By default, the document's. */
  readonly language?: string;
  /** The language of the lines' text. By default, the one that is spoken. */
  readonly subtitleLanguage?: string;
  /** The length of audio files in seconds, by `src`, where a time depends on it. 0 stands for a file that is missing. */
  readonly audioLengths?: Readonly<Record<string, number>>;
  /**
   * Animation clips, such as `gltf.animations`, where the timeline's length depends on theirs. The list may also hold
   * whole models, such as `[knight, archer]`, which tells apart clips that have one name.
   */
  readonly animations?: readonly AnimationSource[];
  /** The game's own kinds of track. */
  readonly trackTypes?: Types;
}

/**
 * Checks a document and compiles it. The document is left as it is.
 *
 * @throws {@link DocumentError} with the path, the value and the fix of each fault.
 */
export function compileTimeline<const Types extends readonly TrackType[] = []>(
  document: CinematicDocument<StoredBy<Types>>,
  options: CompileOptions<Types> = {},
): Timeline {
  return compileValid(validateDocument(document, options.trackTypes), options, (src) => src);
}

/** `address` gives what a `src` is loaded by. */
export function compileValid(
  document: CinematicDocument,
  options: CompileOptions,
  address: Setting['address'],
): Timeline {
  const compilation = new Compilation(settingOf(document, options, address));
  const tracks = compileTracks(document, options.trackTypes ?? [], compilation);
  const { map } = compilation;
  const all = <Compiled>(kind: {
    readonly type: string;
    readonly compile: (track: never, context: never) => Compiled;
  }): Compiled[] => tracks.filter(({ type }) => type === kind).map(({ compiled }) => compiled as Compiled);

  const dialogue = all(dialogueTrack);
  const speeches = dialogue.flatMap((track) => track.speeches).sort((a, b) => a.line.at - b.line.at);
  const audio = tracks.flatMap(({ type, compiled }) => {
    if (type === audioTrack) return compiled as AudioTrack;
    return type === dialogueTrack ? ((compiled as Dialogue).stem ?? []) : [];
  });
  const rtpcs = compileRtpcs(document.rtpcs ?? [], all(rtpcTrack), audio, dialogue, compilation);
  const zones = compileZones(document.reverbZones ?? [], compilation);
  const mouthFiles = findMouthFiles(all(mouthTrack), speeches, audio, compilation);
  const duration = compilation.duration(document.duration);
  const waits = orderWaits(all(waitTrack).flat(), duration, compilation);
  checkSpeeches(speeches, duration, compilation);
  checkPlacedNames(audio, compilation);
  checkCuesReached(tracks, duration, compilation);
  if (compilation.hasProblems) throw new DocumentError(compilation.problems);

  const warningPaths = compilation.warnings;
  const authoredCues = all(cueTrack).flat();
  const isReached = ({ at }: { readonly at: number }): boolean => at <= duration + EPSILON;
  return {
    name: document.name,
    fps: document.fps,
    duration,
    runningTime: (storyTime) => map.runningTime(checkFinite(storyTime, 'A story time')),
    storyTime: (runningTime) => map.storyTime(checkFinite(runningTime, 'A running time')),
    dilationAt: (storyTime) => map.dilationAt(checkFinite(storyTime, 'A story time')),
    cues: byTime(authoredCues.filter(isReached)),
    lines: speeches.map(({ line }) => line),
    markers: byTime(all(markerTrack).flat()),
    waits: waits.filter(isReached),
    warnings: [...languageWarnings(compilation.setting, options, speeches.length > 0), ...warningPaths.keys()],
    warningPaths,
    map,
    tracks,
    audio,
    rtpcs,
    zones,
    speeches,
    mouthFiles,
    levels: new Map(),
    authored: {
      cues: authoredCues,
      lines: dialogue.flatMap((track) => track.speeches.map(({ line }) => line)),
      waits: [...waits].sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)),
      landmarks: compilation.landmarks,
    },
    notes: byTime(all(noteTrack).flat()),
    animations: all(animationTrack),
    knowsAnimations: options.animations !== undefined,
    cuts: byTime(all(cameraTrack).flat()),
  };
}

/** Names come first, since any time may use one, and then the dilation, which some tracks are laid out by. */
function compileTracks(
  document: CinematicDocument,
  ownTypes: readonly TrackType[],
  compilation: Compilation,
): CompiledTrack[] {
  const types = new Map<string, BuiltInTrack<unknown, unknown>>(
    [...BUILT_IN_TRACKS, ...ownTypes].map((type) => [type.type, type]),
  );
  const each = <Result>(work: (type: BuiltInTrack<unknown, unknown>, track: unknown) => Result): Result[] => {
    const results = (document.tracks ?? []).map((track, index) => {
      compilation.place = ['tracks', index];
      return work(types.get(track.type)!, track);
    });
    compilation.place = [];
    return results;
  };
  // A marker may go by the recording that its line plays.
  for (const named of [dialogueTrack, markerTrack])
    each((type, track) => type === named && type.declare?.(track, compilation));
  compilation.map = compileDilation(document.dilation ?? [], compilation);
  return each((type, track) => {
    const own = ownTypes.find((other) => other === type);
    return { type, compiled: own ? own.compile(track, compilation.context) : type.compile(track, compilation) };
  });
}

function settingOf(document: CinematicDocument, options: CompileOptions, address: Setting['address']): Setting {
  const { language, subtitleLanguage = language, audioLengths = {}, animations = [] } = options;
  const text = new LanguageChoice('text', subtitleLanguage, document.language);
  return {
    fps: document.fps,
    metresPerUnit: document.metresPerUnit ?? 1,
    hasDuration: document.duration !== undefined,
    voice: new LanguageChoice('audio', language, document.language),
    text,
    speakerNames: new Map(
      Object.entries(document.speakers ?? {}).map(([id, name]) => [id.normalize(), text.pick<string>(name).value]),
    ),
    audioLengths: toLengths(Object.entries(audioLengths)),
    animationLengths: new ClipLengths(animations),
    address,
  };
}

function toLengths(entries: readonly (readonly [string, number])[]): Map<string, number> {
  return new Map(entries.map(([name, length]) => [name, checkFinite(length, `The length of "${name}"`)]));
}

function languageWarnings({ voice, text }: Setting, options: CompileOptions, hasLines: boolean): Warning[] {
  const warnings = [...voice.warnings, ...text.warnings];
  if (warnings.length > 0 || text.isOffered || !hasLines) return warnings;
  const message = `The document has no text in "${(options.subtitleLanguage ?? options.language)!}", so its lines are as they were written. Translate them, or name their language in its "language".`;
  return [{ code: 'missing-language', message }];
}

function checkCuesReached(tracks: readonly CompiledTrack[], duration: number, compilation: Compilation): void {
  tracks.forEach(({ type, compiled }, track) => {
    if (type !== cueTrack) return;
    (compiled as Cue[]).forEach(({ name, at }, index) => {
      if (!(at > duration + EPSILON)) return;
      const message = `The cue "${name}" at ${round(at)} s never fires, because the timeline ends at ${round(duration)} s. Move it, or raise "duration".`;
      compilation.warn('unreachable-cue', message, ['tracks', track, 'cues', index, 'at']);
    });
  });
}
