import { type CinematicDocument, filesToMeasure } from '../../../compiler/index.js';
import type { DialogueTrack } from '../../../core/index.js';
import {
  adaptImport,
  type AdaptOptions,
  findTwin,
  mergeDocument,
  type MergeOptions,
  namesInTracks,
  type Remarks,
  withLineIds,
  withMarkersOnFrames,
  withoutFileLengths,
} from '../../../formats/index.js';
import { Cinematic } from '../document/cinematic.js';
import type { Progress } from '../progress.js';
import type { Report, Reported } from '../report.js';

const ABSOLUTE = /^(\/|[a-z][a-z\d+.-]*:)/i;

export interface MergeFlags extends Pick<MergeOptions, 'replace' | 'line'>, Omit<AdaptOptions, 'storyTime'> {
  /** The kind of the import's times. */
  readonly time?: 'story' | 'running';
}

interface Merged {
  readonly text: string;
  /** The import, as it went in. */
  readonly document: CinematicDocument;
  /** The audio files that the text names. */
  readonly sources: readonly string[];
  /** Whether it names any from its own folder. */
  readonly hasRelativeSources: boolean;
}

/** A document with an import in it, or why not. The faults that it has already are let be, but the import may add none. */
export function mergeInto(
  file: { readonly path: string; readonly text: string },
  imported: CinematicDocument,
  flags: MergeFlags,
  remarks: Remarks,
  progress: Progress,
): Promise<Merged | Report> {
  const { replace, line, language, at, time } = flags;
  return Cinematic.use(file, {}, progress, async (before) => {
    const timeline = await before.compile({});
    if (!timeline) return before.refusal('changed');
    // With a duration, only the times of lines depend on a file's length.
    const unmeasured = filesToMeasure({ ...before.document!, duration: 0 }, undefined).filter(
      (src) => !before.recordings.fileOf(src),
    );
    if (time === 'running' && unmeasured.length > 0) return before.refusal('changed');

    const storyTime = (runningTime: number): number => timeline.storyTime(runningTime);
    const onFrames = withMarkersOnFrames(imported, timeline.fps);
    const moved = adaptImport(onFrames, { ...flags, ...(time === 'running' && { storyTime }) }, remarks);
    // A translation adds no lines, and an id that was made up for a subtitle must not match it to a line.
    const isTranslation = language !== undefined && timeline.lines.length > 0;
    const adapted = isTranslation ? moved : withIdsBeside(before.document!, moved);
    const lineTimes: MergeOptions['lineTimes'] = (track, index) =>
      (timeline.tracks[track]?.compiled as Partial<DialogueTrack> | undefined)?.spokenLines?.[index]?.line;
    const options = { replace, line, language, lineTimes, unmeasured, isPlaced: at !== undefined };
    const text = await mergeDocument(file.text, adapted, time ? options : { ...options, storyTime }, remarks);
    const known = new Set(faultsOf(before.problems()).map(({ path }) => path));

    const after = await before.revised(text);
    await after.compile({});
    const added = faultsOf(after.problems()).filter(({ path }) => !known.has(path));
    const hasRelativeSources = after.sources.some(({ name }) => !ABSOLUTE.test(name));
    if (added.length === 0)
      return { text, document: withoutFileLengths(adapted), sources: after.inputs.slice(1), hasRelativeSources };
    // Their lines are those of a text that nobody can open.
    const problems = added.map((fault) => ({ ...fault, line: undefined, column: undefined }));
    return { ok: false, problems, closingLine: `${file.path} was not changed, because the import would break it.` };
  });
}

/** Gives imported lines ids that the document does not use. Lines that it has already keep the ids that they have there. */
function withIdsBeside({ tracks: written = [] }: CinematicDocument, imported: CinematicDocument): CinematicDocument {
  const tracks = imported.tracks?.flatMap((track) => {
    if (track.type !== 'dialogue') return [track];
    const twin = findTwin(track, written);
    if (twin) return [twin];
    // The track of the same name is the one that this would replace.
    const others = written.filter((each) => each.type !== 'dialogue' || !track.name || each.name !== track.name);
    return withLineIds([track], namesInTracks(others));
  });
  return { ...imported, tracks };
}

function faultsOf(problems: readonly Reported[]): Reported[] {
  return problems.filter(({ code }) => code === 'invalid');
}
