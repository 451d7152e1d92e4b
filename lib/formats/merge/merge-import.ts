import { type CinematicDocument, fieldOf, type Fields, revise, reviseAt } from '../../compiler/index.js';
import { EPSILON, frameRate, isAbsolute, parseTime } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { roundTime, type Track } from '../importer.js';
import { fingerprint } from '../json/pair-items.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import { canBeInRunningTime, lastTimeOf, withoutFileLength } from './apply-import-options.js';
import { fileNameOf, withTake } from './set-line-recording.js';
import { checkLanguage, linesOf, lineWithId, type MergeContext, type MergeOptions } from './merge-context.js';
import { mergeTracks } from './merge-tracks.js';
import { inOwnLanguage, mergeTranslation } from './merge-translation.js';
import { mergeVisemes } from './merge-visemes.js';

/** The fields of an import that need no remark, or that have a remark of their own. */
const HANDLED_FIELDS = new Set(['$schema', 'version', 'name', 'tracks', 'fps', 'duration']);

/**
 * Returns the document with an import added. The result shares every object that is unchanged.
 *
 * @throws {@link FormatError} if the import would overwrite something without `replace`, or its place is not clear.
 */
export function mergeImport(
  document: Fields,
  imported: CinematicDocument,
  options: MergeOptions,
  remarks: Remarks,
): Fields {
  const { language, line, storyTime } = options;
  checkLanguage(language, remarks);
  if (document.tracks !== undefined && !Array.isArray(document.tracks))
    throw new FormatError('The "tracks" of the document to merge into are not a list. Write them in square brackets.');
  const context: MergeContext = { document, lines: linesOf(document), options, remarks };

  let merged = document;
  let tracks: readonly Track[] = imported.tracks ?? [];
  const [mouth, secondMouth] = tracks.filter((track) => track.type === 'mouth').filter(({ keys }) => keys);
  const subtitles = tracks.filter((track) => track.type === 'dialogue');
  const [take] = tracks.flatMap((track) => (track.type === 'audio' ? track.clips : []));
  // A clip with an offset is part of an edit, and not a recording.
  if (take && take.offset === undefined && line !== undefined) {
    merged = mergeTake(take.src, line, context);
    if (tracks.length > 1) remarks.add('The markers in the file are left out, because it is the recording of a line.');
    tracks = [];
  } else if (mouth && !secondMouth && subtitles.length === 0) {
    // Shapes that come with lines stay a track, because those lines may replace the line that the shapes would go into.
    const withShapes = mergeVisemes(mouth, context);
    if (withShapes) [merged, tracks] = [withShapes, tracks.filter((track) => track !== mouth)];
  } else if (line !== undefined) {
    throw new FormatError(
      `Only the mouth shapes of one recording, or the recording itself, can go into a line. Leave out ${remarks.option('line')}.`,
    );
  } else if (language !== undefined && subtitles.length > 0 && context.lines.length > 0) {
    merged = mergeTranslation(subtitles, language, context);
    tracks = tracks.filter((track) => track.type !== 'dialogue');
  } else if (language !== undefined) {
    tracks = tracks.map((track) => (track.type === 'dialogue' ? inOwnLanguage(track, language, document) : track));
  }
  merged = mergeTracks(merged, tracks.map(withoutFileLength), context);

  const lastTime = lastTimeOf(tracks);
  remarkOnSettings(imported, lastTime, context);
  if (storyTime && tracks.every(canBeInRunningTime) && Math.abs(storyTime(lastTime) - lastTime) >= EPSILON) {
    remarks.add(
      `The document has dilation, and the times are taken as story time. If they were placed against a render, set ${remarks.option('time')} to running.`,
    );
  }
  return merged;
}

/** Makes an audio file the recording of a line. */
function mergeTake(src: string, id: string, context: MergeContext): Fields {
  const { document, options, remarks } = context;
  const line = lineWithId(id, context);
  const take = withTake(document, line.value, { src, name: fileNameOf(src), language: options.language });
  for (const remark of take.remarks) remarks.add(remark);
  if (take.replaced === src) {
    remarks.add(`Already in the document, and left unchanged: ${quoteShort(src)} in the line ${quoteShort(id)}.`);
  } else if (take.replaced !== undefined && !options.replace) {
    throw new FormatError(
      `The line ${quoteShort(id)} has the recording ${quoteShort(take.replaced)}. Set ${remarks.option('replace')} to use this one instead, or ${remarks.option('language')} if it is in another language.`,
    );
  }
  return revise(reviseAt(document, line.path, take.value), { language: take.documentLanguage ?? document.language });
}

/** The document keeps its own settings, so each setting of the import that differs gets a remark. */
function remarkOnSettings(imported: CinematicDocument, lastTime: number, context: MergeContext): void {
  const { document, options, remarks } = context;
  const fps = typeof document.fps === 'number' ? document.fps : undefined;
  if (imported.fps !== undefined && imported.fps !== fps) {
    const own = fps === undefined ? 'still has no "fps"' : `keeps its "fps" of ${fps}`;
    remarks.add(
      `The import has ${imported.fps} frames a second, and the document ${own}. Imported times are in seconds, so they hold.`,
    );
  }

  const duration = secondsOf(document.duration, fps);
  if (lastTime > duration + EPSILON) {
    remarks.add(
      `The import goes on until ${roundTime(lastTime)} s, but the document ends at ${roundTime(duration)} s. Raise its "duration" to play all of it.`,
    );
  } else if (typeof imported.duration === 'number' && !(Math.abs(imported.duration - duration) < EPSILON)) {
    const own = 'duration' in document ? 'keeps its own "duration"' : 'still ends with the last thing in it';
    remarks.add(`The import lasts ${imported.duration} s, and the document ${own}.`);
  }

  for (const [name, value] of Object.entries<unknown>(imported)) {
    if (value === undefined || HANDLED_FIELDS.has(name) || (name === 'language' && options.language)) continue;
    if (fingerprint(fieldOf(document, name)) !== fingerprint(value))
      remarks.add(`The import's "${name}" is left out. If you want it, import the file by itself and copy it over.`);
  }
}

/** Returns NaN for a time that is missing, or is relative to a line or a marker. */
function secondsOf(time: unknown, fps: number | undefined): number {
  if (typeof time !== 'string' || !isAbsolute(time)) return typeof time === 'number' ? time : NaN;
  const parsed = parseTime(time, fps === undefined ? undefined : frameRate(fps));
  return 'seconds' in parsed ? parsed.seconds : NaN;
}
