import {
  type AudioTrack,
  type CompiledTrack,
  type Diagnostic,
  type DialogueTrack,
  DocumentError,
  EPSILON,
  type Marker,
  type Timeline,
  TIMELINE_LAYOUT,
  timelineFrom,
  type WarningCode,
} from '../core/index.js';
import { Compilation } from './compilation.js';
import { compileDilation } from './dilation.js';
import type { CompileOptions } from './options.js';
import { BUILT_IN_TRACKS, type CinematicDocument } from './schema.js';
import { compileRtpcs } from './sound/rtpcs.js';
import { checkPlacedNames, compileZones } from './sound/spatial.js';
import { checkStemCount } from './sound/stem.js';
import { byTime } from './times.js';
import type { StoredBy, TrackType } from './track-type.js';
import { animationTrack } from './tracks/animation.js';
import { audioTrack } from './tracks/audio.js';
import { cameraTrack } from './tracks/camera.js';
import { checkCuesReached, cueTrack } from './tracks/cue.js';
import { checkSpokenLines, dialogueTrack } from './tracks/dialogue.js';
import { markerTrack } from './tracks/marker.js';
import { findMouthFiles, mouthTrack } from './tracks/mouth.js';
import { noteTrack } from './tracks/note.js';
import { rtpcTrack } from './tracks/rtpc.js';
import { orderWaits, waitTrack } from './tracks/wait.js';
import { validateDocument } from './validate.js';

/**
 * Checks a document and compiles it. The document is not changed.
 *
 * @throws {@link DocumentError} with the path, the value and the fix of each error.
 */
export function compileTimeline<const Types extends readonly TrackType[] = []>(
  document: CinematicDocument<StoredBy<Types>>,
  options: CompileOptions<Types> = {},
): Timeline {
  return compileValid(validateDocument(document, options.trackTypes), options, (src) => src);
}

/** Compiles a document that `validateDocument` has returned. `address` gives the address by which a `src` is loaded. */
export function compileValid(
  document: CinematicDocument,
  options: CompileOptions,
  address: (src: string) => string,
): Timeline {
  const { trackTypes = [] } = options;
  const compilation = new Compilation(document, options, address);
  const types = new Map([...BUILT_IN_TRACKS, ...trackTypes].map((type): [string, TrackType] => [type.type, type]));
  const forEachTrack = (work: (type: TrackType, track: unknown) => void): void => {
    document.tracks?.forEach((track, index) => {
      compilation.trackPath = ['tracks', index];
      work(types.get(track.type)!, track);
    });
    compilation.trackPath = [];
  };

  // Step 1: declare the names of lines and markers, since any time may refer to one. Lines come first, because a
  // marker's time may depend on the language of a line.
  for (const naming of types.values())
    if (naming.namedTimes)
      forEachTrack((type, track) => {
        if (type === naming) for (const named of type.namedTimes!(track, compilation)) compilation.declare(named);
      });

  // Step 2: compile the dilation, since some tracks are laid out in running time.
  const dilation = compileDilation(document.dilation ?? [], compilation);
  compilation.map = dilation.map;

  // Step 3: compile each track by itself. The named times of the game's own tracks become markers.
  const tracks: CompiledTrack[] = [];
  const ownMarkers: Marker[] = [];
  forEachTrack((type, track) => {
    tracks.push({ type: type.type, compiled: type.compile(track, compilation) });
    if (!trackTypes.includes(type)) return;
    for (const named of type.namedTimes?.(track, compilation) ?? []) ownMarkers.push(compilation.markerOf(named));
  });

  // Step 4: join the tracks, and check what depends on several of them.
  const all = <Compiled>(kind: { type: string; compile: (track: never, context: never) => Compiled }): Compiled[] =>
    tracks.filter(({ type }) => type === kind.type).map(({ compiled }) => compiled as Compiled);
  const dialogue = all(dialogueTrack);
  const spokenLines = dialogue.flatMap((track) => track.spokenLines).sort((a, b) => a.line.at - b.line.at);
  const stemOfTrack = tracks.map(stemOf);
  const audio = stemOfTrack.filter((stem) => stem !== undefined);
  checkStemCount(stemOfTrack, compilation);
  const rtpcs = compileRtpcs(document.rtpcs ?? [], all(rtpcTrack), audio, dialogue, compilation);
  const zones = compileZones(document.reverbZones ?? [], compilation);
  const mouthFiles = findMouthFiles(all(mouthTrack), spokenLines, audio, compilation);
  const duration = compilation.duration();
  const waits = orderWaits(all(waitTrack).flat(), duration, compilation);
  checkSpokenLines(spokenLines, duration, compilation);
  checkPlacedNames(audio, compilation);
  checkCuesReached(tracks, duration, compilation);
  const { errors } = compilation;
  if (errors.length > 0) throw new DocumentError(errors);

  const cues = all(cueTrack).flat();
  const markers = all(markerTrack);
  const isReached = ({ at }: { readonly at: number }): boolean => at <= duration + EPSILON;
  const data = {
    layout: TIMELINE_LAYOUT,
    name: document.name,
    fps: document.fps,
    duration,
    cues: byTime(cues.filter(isReached)),
    lines: spokenLines.map(({ line }) => line),
    markers: byTime([...markers.flatMap((track) => track.markers), ...ownMarkers]),
    waits: waits.filter(isReached),
    warnings: [...languageWarnings(compilation, options, spokenLines.length > 0), ...compilation.warnings],
    animations: all(animationTrack),
    cuts: byTime(all(cameraTrack).flat()),
    tracks,
    ownTypeNames: trackTypes.map(({ type }) => type).filter((name) => tracks.some(({ type }) => type === name)),
    dilation: dilation.map.segments,
    audio,
    rtpcs,
    zones,
    notes: byTime(all(noteTrack).flat()),
    spokenLines,
    mouthFiles,
    knowsAnimations: options.animations !== undefined,
    authored: {
      cues,
      lines: dialogue.flatMap((track) => track.spokenLines.map(({ line }) => line)),
      waits: [...waits].sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)),
      landmarks: [...dilation.landmarks, ...markers.flatMap((track) => track.landmarks)],
    },
  };
  return timelineFrom(data, { trackTypes });
}

function stemOf({ type, compiled }: CompiledTrack): AudioTrack | undefined {
  if (type === audioTrack.type) return compiled as AudioTrack;
  return type === dialogueTrack.type ? (compiled as DialogueTrack).stem : undefined;
}

function languageWarnings(
  { voice, text }: Compilation,
  options: CompileOptions,
  hasLines: boolean,
): Diagnostic<WarningCode>[] {
  const messages = [...voice.fallbackMessages, ...text.fallbackMessages];
  if (messages.length === 0 && !text.isOffered && hasLines)
    messages.push(
      `The document has no text in "${(options.subtitleLanguage ?? options.language)!}", so its lines are as they were written. Translate them, or name their language in its "language".`,
    );
  return messages.map((message) => ({ severity: 'warning', code: 'missing-language', message, path: [] }));
}
