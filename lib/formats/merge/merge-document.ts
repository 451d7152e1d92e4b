import type { Node } from 'jsonc-parser';
import { type CinematicDocument, MOST_TRACKS } from '../../compiler/index.js';
import { EPSILON, frameRate, isAbsolute, parseTime } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { tidy, type Track } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { canBeInRunningTime, lastTimeOf, withoutFileLengths } from './adapt.js';
import { fieldOf, itemsOf, JsonEditor, numberOf, textOf, valueOf } from './json-editor.js';
import { mergeTake } from './merge-take.js';
import { checkLanguage, fingerprint, linesOf, type MergeOptions, type Merging } from './merging.js';
import { mergeTracks } from './tracks.js';
import { inOwnLanguage, mergeTranslation } from './translation.js';
import { mergeVisemes } from './visemes.js';

/** The fields of an import that say nothing about its content, or that are dealt with by name. */
const ACCOUNTED_FOR = new Set(['$schema', 'version', 'name', 'tracks', 'fps', 'duration']);

/**
 * Adds what was imported to the text of a document, and leaves the rest of that as it is, comments and layout included.
 *
 * @throws {@link FormatError} where it would overwrite something without `replace`, or cannot tell what is meant.
 */
export async function mergeDocument(
  text: string,
  imported: CinematicDocument,
  options: MergeOptions,
  remarks: Remarks,
): Promise<string> {
  const { language, line } = options;
  checkLanguage(language, remarks);
  const editor = await JsonEditor.open(text);
  const list = fieldOf(editor.root, 'tracks');
  if (list && list.type !== 'array')
    throw new FormatError('The "tracks" of the document to merge into are not a list. Write them in square brackets.');
  const tracks = itemsOf(list);
  const merging: Merging = { editor, options, remarks, tracks, lines: linesOf(tracks) };

  let rest: readonly Track[] = imported.tracks ?? [];
  const [mouth, secondMouth] = rest.filter((track) => track.type === 'mouth').filter(({ keys }) => keys);
  const subtitles = rest.filter((track) => track.type === 'dialogue');
  const [take] = rest.flatMap((track) => (track.type === 'audio' ? track.clips : []));
  if (take && line !== undefined) {
    mergeTake(take.src, line, merging);
    if (rest.length > 1) remarks.add('The markers in the file are left out, because it is the recording of a line.');
    rest = [];
  } else if (mouth && !secondMouth && subtitles.length === 0) {
    // Not beside imported lines, which may replace the very line that the shapes would go into.
    if (mergeVisemes(mouth, merging)) rest = rest.filter((track) => track !== mouth);
  } else if (line !== undefined) {
    throw new FormatError(
      `Only the mouth shapes of one recording, or the recording itself, can go into a line. Leave out ${remarks.option('line')}.`,
    );
  }

  if (language !== undefined && subtitles.length > 0 && merging.lines.length > 0) {
    mergeTranslation(subtitles, language, merging);
    rest = rest.filter((track) => track.type !== 'dialogue');
  } else if (language !== undefined) {
    rest = rest.map((track) => (track.type === 'dialogue' ? inOwnLanguage(track, language, merging) : track));
  }

  const { tracks: saved = [] } = withoutFileLengths({ version: 1, tracks: [...rest] });
  if (tracks.length + mergeTracks(saved, merging) > MOST_TRACKS)
    throw new FormatError(`The document would have more than ${MOST_TRACKS} tracks. Import into another.`);
  remarkOnHead(imported, lastTimeOf(rest), merging);
  remarkOnDilation(rest, merging);
  return editor.result;
}

function remarkOnDilation(added: readonly Track[], { options, remarks }: Merging): void {
  const last = lastTimeOf(added);
  if (!added.every(canBeInRunningTime) || Math.abs((options.storyTime?.(last) ?? last) - last) < EPSILON) return;
  remarks.add(
    `The document has dilation, and the times are taken as story time. If they were placed against a render, set ${remarks.option('time')} to running.`,
  );
}

/** The document's own settings always win. */
function remarkOnHead(imported: CinematicDocument, lastTime: number, { editor, options, remarks }: Merging): void {
  const fps = numberOf(fieldOf(editor.root, 'fps'));
  if (imported.fps !== undefined && imported.fps !== fps) {
    const own = fps === undefined ? 'still has no "fps"' : `keeps its "fps" of ${fps}`;
    remarks.add(
      `The import has ${imported.fps} frames a second, and the document ${own}. Imported times are in seconds, so they hold.`,
    );
  }

  const written = fieldOf(editor.root, 'duration');
  const duration = secondsOf(written, fps);
  if (duration !== undefined && lastTime > duration + EPSILON) {
    remarks.add(
      `The import goes on until ${tidy(lastTime)} s, but the document ends at ${tidy(duration)} s. Raise its "duration" to play all of it.`,
    );
  } else if (typeof imported.duration === 'number' && !(Math.abs(imported.duration - (duration ?? NaN)) < EPSILON)) {
    const own = written ? 'keeps its own "duration"' : 'still ends with the last thing in it';
    remarks.add(`The import lasts ${imported.duration} s, and the document ${own}.`);
  }

  for (const [name, value] of Object.entries<unknown>(imported)) {
    if (value === undefined || ACCOUNTED_FOR.has(name) || (name === 'language' && options.language)) continue;
    const own = fieldOf(editor.root, name);
    if (!own || fingerprint(valueOf(own)) !== fingerprint(value))
      remarks.add(`The import's "${name}" is left out. If you want it, import the file by itself and copy it over.`);
  }
}

/** Undefined for a time that is given from a line or a marker. */
function secondsOf(time: Node | undefined, fps: number | undefined): number | undefined {
  const text = textOf(time);
  if (text === undefined || !isAbsolute(text)) return numberOf(time);
  const parsed = parseTime(text, fps === undefined ? undefined : frameRate(fps));
  return 'seconds' in parsed ? parsed.seconds : undefined;
}
