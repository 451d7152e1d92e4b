import {
  type Branches,
  type Diagnostic,
  DocumentError,
  EPSILON,
  pathOfFile,
  type Timeline,
  TIMELINE_LAYOUT,
  timelineFrom,
  type WarningCode,
} from '../core/index.js';
import { checkBranches, type Described } from './branches/check-branches.js';
import { checkJumps, forksOf, orderWaits } from './branches/join-branches.js';
import { edgesIn } from './branches/resolve-exits.js';
import { Compilation } from './compilation.js';
import { compileContents } from './compile-contents.js';
import { CompilerRun, warningAt } from './compiler-run.js';
import type { Contents } from './contents.js';
import type { CompileOptions } from './options.js';
import type { CinematicDocument } from './schema.js';
import { type DocumentFile, gatherShots } from './shots/gather-shots.js';
import { shareStems, shareZones } from './shots/share-stems.js';
import { compileRtpcs } from './sound/rtpcs.js';
import { checkPlacedNames, checkZoneCount } from './sound/spatial.js';
import { checkStemCount } from './sound/stem.js';
import { byTime, compareTimes } from './times.js';
import type { StoredBy, TrackType } from './track-type.js';
import { checkSpokenLines } from './tracks/dialogue.js';
import { findMouthFiles } from './tracks/mouth.js';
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

/**
 * Compiles a document that `validateDocument` has returned. `address` gives the address by which a `src` is loaded. The
 * `src` that it gets is relative to the main document, even if a shot has it.
 */
export function compileValid(
  document: CinematicDocument,
  options: CompileOptions,
  address: (src: string) => string,
  files = gatherShots(document, options),
): Timeline {
  const { trackTypes = [] } = options;
  const run = new CompilerRun(document, options, address);
  const compiled = new Map<DocumentFile, Contents>();
  const compilationOf = (file: DocumentFile): Compilation =>
    new Compilation(file, run, (src) => contentsOf(file.shots.get(src)!));
  const contentsOf = (file: DocumentFile): Contents => {
    if (!compiled.has(file)) compiled.set(file, compileContents(file.document, compilationOf(file), trackTypes));
    return compiled.get(file)!;
  };
  const compilation = compilationOf(files[0]!);
  const contents = compileContents(document, compilation, trackTypes);
  const { duration, map, posed } = contents;

  // Join the tracks of all documents, and check what depends on several of them.
  const compare = contents.shots.length > 0 ? compareTimes : (a: number, b: number): number => a - b;
  const allWaits = orderWaits(contents.waits, compare, duration, compilation);
  const waits = allWaits.filter(({ isTrimmed }) => !isTrimmed);
  const forks = forksOf(waits, checkJumps(contents.jumps, waits, compilation), duration);
  const { stems, stemOf } = shareStems(contents.stems, map, forks.length > 0);
  const audio = stems.map(({ stem }) => stem);
  const dialogue = contents.dialogue.map((track) => ({ ...track, stem: track.stem && stemOf.get(track.stem) }));
  const spokenLines = dialogue.flatMap((track) => track.spokenLines).sort((a, b) => a.line.at - b.line.at);
  const zones = shareZones(contents.zones);
  checkStemCount(stems, compilation);
  checkZoneCount(zones, compilation);
  const rtpcs = compileRtpcs(contents, { audio, dialogue, hasBranches: forks.length > 0 }, compilation);
  const mouthFiles = findMouthFiles(contents, spokenLines, audio, compilation);
  checkSpokenLines(spokenLines, duration, forks, compilation);
  checkPlacedNames(audio, compilation);
  if (run.errors.length > 0) throw new DocumentError(run.errors);
  if (forks.length > 0) checkBranches(forks, () => describe(contents), duration, compilation);

  const cues = contents.cues
    .filter(({ cue, isTrimmed }) => !isTrimmed && cue.at <= duration + EPSILON)
    .sort((a, b) => compare(a.cue.at, b.cue.at) || edgesIn(a.order) - edgesIn(b.order));
  const branches: Branches = {
    forks: forks.map(({ at, order, wait, exits }) => ({ at, order, wait, exits })),
    cueOrders: cues.map(({ order }) => order),
    waitOrders: waits.map(({ order }) => order),
  };
  const data = {
    layout: TIMELINE_LAYOUT,
    name: document.name,
    fps: document.fps,
    duration,
    cues: cues.map(({ cue }) => cue),
    lines: spokenLines.map(({ line }) => line),
    markers: byTime(contents.markers),
    waits: waits.map(({ wait }) => wait),
    shots: byTime(contents.shots),
    warnings: [...languageWarnings(run, options, spokenLines.length > 0), ...run.warnings],
    animations: contents.animations,
    cuts: contents.cuts.sort((a, b) => compare(a.at, b.at)),
    tracks: contents.tracks,
    posed,
    branches: forks.length > 0 ? branches : undefined,
    ownTypeNames: trackTypes.map(({ type }) => type).filter((name) => posed.some(({ type }) => type === name)),
    dilation: map.segments,
    audio,
    rtpcs,
    zones,
    notes: byTime(contents.notes),
    spokenLines,
    mouthFiles,
    knowsAnimations: options.animations !== undefined,
    authored: {
      cues: contents.cues.map(({ cue }) => cue),
      lines: contents.lines,
      waits: allWaits.map(({ wait }) => wait).sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)),
      landmarks: contents.landmarks,
    },
  };
  return timelineFrom(data, { trackTypes });
}

/** What a designer would miss in a branch that never plays, the easiest to recognise first. */
function describe({ shots, lines, markers, cues, waits, stems, cuts }: Contents): Described[] {
  const item = (at: number, kind: string, name: unknown, order?: number): Described => ({
    at,
    order,
    description: `the ${kind} "${String(name)}"`,
  });
  return [
    ...shots.map(({ at, id, src }) => item(at, 'shot', id ?? src)),
    ...markers.map(({ at, name }) => item(at, 'branch', name)),
    ...lines.map(({ at, id, text }) => item(at, 'line', id ?? text.slice(0, 30))),
    ...cues.flatMap(({ cue, order, isTrimmed }) =>
      isTrimmed || order < 0 ? [] : item(cue.at, 'cue', cue.name, order),
    ),
    ...waits.flatMap(({ wait, order, isTrimmed }) =>
      isTrimmed || order < 0 ? [] : item(wait.at, 'wait', wait.name, order),
    ),
    ...stems.flatMap(({ stem }) =>
      stem.mode === 'realtime' ? [] : stem.clips.map(({ at, src }) => item(at, 'clip', src)),
    ),
    ...cuts.map(({ at, camera }) => item(at, 'cut to', camera)),
  ];
}

function languageWarnings(
  { languages }: CompilerRun,
  options: CompileOptions,
  hasLines: boolean,
): Diagnostic<WarningCode>[] {
  const messages = languages.flatMap(({ file, voice, text }) =>
    [...voice.fallbackMessages, ...text.fallbackMessages].map((message) => ({ file, message })),
  );
  if (messages.length === 0 && !languages.some(({ text }) => text.isOffered) && hasLines) {
    const message = `The document has no text in "${(options.subtitleLanguage ?? options.language)!}", so its lines are as they were written. Translate them, or name their language in its "language".`;
    messages.push({ file: undefined, message });
  }
  return messages.map(({ file, message }) => warningAt(pathOfFile(file), 'missing-language', message));
}
