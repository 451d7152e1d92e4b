import {
  type CinematicDocument,
  type Fields,
  filesToMeasure,
  parseLenientJson,
  recordsAt,
  shotClipsOf,
} from '../../../compiler/index.js';
import type { DialogueTrack } from '../../../core/index.js';
import {
  adaptImport,
  type AdaptOptions,
  type DecodedText,
  decodeText,
  findEqualTrack,
  mergeImport,
  type MergeOptions,
  namesInTracks,
  type Remarks,
  DocumentSource,
  withLineAndShotIds,
  withMarkersOnFrames,
  withoutFileLength,
} from '../../../formats/index.js';
import { Cinematic } from '../document/open-and-compile.js';
import { Failure } from '../failure.js';
import { isSameFile } from '../files/compare-paths.js';
import { readWhole } from '../files/input-file.js';
import type { Progress } from '../progress.js';
import type { Report } from '../report.js';

const ABSOLUTE_SRC = /^(\/|[a-z][a-z\d+.-]*:)/i;

export interface MergeFlags extends Pick<MergeOptions, 'replace' | 'line'>, Omit<AdaptOptions, 'storyTime'> {
  /** The kind of time that the import is in. */
  readonly time?: 'story' | 'running';
  readonly output?: string;
}

export interface ImportResult {
  /** The imported tracks as they are saved. */
  readonly document: CinematicDocument;
  /** The text to print or write, or undefined if the file to write is unchanged. */
  readonly text: string | undefined;
  /** The further files that must not be overwritten. */
  readonly inputs: readonly string[];
  readonly hasRelativeSources?: boolean;
}

/** Merges an import into the document at `path`. Returns a failure report instead if that would add a new error. */
export async function mergeInto(
  path: string,
  imported: CinematicDocument,
  flags: MergeFlags,
  remarks: Remarks,
  progress: Progress,
): Promise<ImportResult | Report> {
  const { replace, line, language, at, time, output } = flags;
  const old = await decodeText(await readWhole(path));
  const oldText = old.text;
  return Cinematic.use({ path, text: oldText }, {}, progress, async (before) => {
    const timeline = await before.compile({});
    if (!timeline) return before.failureReport('changed');
    const [main, ...shots] = before.files;
    // Once the document has a duration, only the times of lines depend on the length of a file.
    const unmeasured = filesToMeasure([{ ...main!, needsLength: false }, ...shots], undefined).filter(
      (src) => !before.recordings.fileOf(src),
    );
    const lacksShot = before.problems().some(({ code }) => code === 'missing-shot');
    if (time === 'running' && (unmeasured.length > 0 || lacksShot)) return before.failureReport('changed');

    const storyTime = (runningTime: number): number => timeline.storyTime(runningTime);
    const onFrames = withMarkersOnFrames(imported, timeline.fps);
    const moved = adaptImport(onFrames, { ...flags, ...(time === 'running' && { storyTime }) }, remarks);
    // The import is compared with the document as it is written. `before.document` has a placeholder for a missing shot.
    const source = DocumentSource.of(parseLenientJson(oldText, path), oldText);
    // A translation adds no lines, so it gets no ids. A generated id could match a subtitle to the wrong line.
    const adapted = language !== undefined && timeline.lines.length > 0 ? moved : withFreeIds(moved, source.document);
    const lineTimes: MergeOptions['lineTimes'] = (track, index) =>
      (timeline.tracks[track]?.compiled as Partial<DialogueTrack> | undefined)?.spokenLines?.[index]?.line;
    const options = { replace, line, language, lineTimes, unmeasured, isPlaced: at !== undefined };
    const { text } = source.with(
      mergeImport(source.document, adapted, time ? options : { ...options, storyTime }, remarks),
    );

    const errorsOf = (cinematic: Cinematic): Report['problems'] =>
      cinematic.problems().filter(({ code }) => code === 'invalid');
    const known = new Set(errorsOf(before).map(({ file, path }) => String([file, path])));
    const after = await before.revised(text);
    if (output === undefined && after.shots.inputs.some((shot) => isSameFile(shot, path)))
      throw new Failure(`${path} is a shot of the import, and cannot contain itself. Merge into another document.`);
    await after.compile({});
    const added = errorsOf(after).filter(({ file, path }) => !known.has(String([file, path])));
    if (added.length > 0) {
      // The lines and columns refer to a text that is never saved.
      const problems = added.map((error) => ({ ...error, line: undefined, column: undefined }));
      return { ok: false, problems, closingLine: `${path} was not changed, because the import would break it.` };
    }
    return {
      document: { ...adapted, tracks: adapted.tracks?.map(withoutFileLength) },
      text: text === oldText && output === undefined ? undefined : byteOrderMarkOf(old, remarks) + text,
      // The first input is the document itself.
      inputs: after.inputs.slice(output === undefined ? 1 : 0),
      hasRelativeSources: [
        ...after.sources.map(({ name }) => name),
        ...shotClipsOf(parseLenientJson(text, path)).map(({ src }) => src),
      ].some((src) => !ABSOLUTE_SRC.test(src)),
    };
  });
}

/** Gives imported lines and shots ids that the document does not use. A track that the document has already keeps its ids. */
function withFreeIds(imported: CinematicDocument, document: Fields): CinematicDocument {
  const existing = recordsAt(document, ['tracks']) as NonNullable<CinematicDocument['tracks']>;
  const tracks = imported.tracks?.flatMap((track) => {
    if (track.type !== 'dialogue' && track.type !== 'sequence') return track;
    // The ids in a track of the same name are free, because the import would replace that track.
    const others = existing.filter((each) => each.type !== track.type || !track.name || each.name !== track.name);
    const beside = imported.tracks!.filter((each) => each !== track);
    return findEqualTrack(track, existing) ?? withLineAndShotIds([track], namesInTracks([...others, ...beside]));
  });
  return { ...imported, tracks };
}

/** A document keeps its byte-order mark, but is always saved as UTF-8, which can hold whatever was imported. */
function byteOrderMarkOf({ encoding, hasByteOrderMark }: DecodedText, remarks: Remarks): string {
  if (encoding !== 'utf-8') remarks.add('The document was in another encoding, and is saved as UTF-8.');
  return encoding === 'utf-8' && hasByteOrderMark ? '\ufeff' : '';
}
