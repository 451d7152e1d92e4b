/** Gives a line a recording, for the studio and for `twopop import`. */
import { type Fields, isByLanguage, isRelative, revise, reviseAt, valueAt } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { baseNameOf } from '../importer.js';
import { defaultLanguageOf, isSameLanguage, isVarietyOf, originalLanguageOf } from './languages.js';
import { sourcesIn } from './line-clips.js';

/** A recording for a line. */
export interface Take {
  readonly src: string;
  /**
   * The file's name. If the line's audio is a sentence (a list of clips), the take replaces the clip with this name.
   */
  readonly name: string;
  /** By default, the language that the document plays by default. */
  readonly language: string | undefined;
  /** The clip of a sentence to replace, if none has the take's name. */
  readonly clipIndex?: number;
}

export interface LineWithTake {
  readonly value: Fields;
  /** The `language` that the document needs in order to keep its default language, if it needs one. */
  readonly documentLanguage?: string;
  /** The `src` that the take replaces. */
  readonly replaced?: string;
  readonly remarks: readonly string[];
}

const ASSUMED_LANGUAGE = 'en';
/** The settings of a clip that belong to the voice and not to one file. */
const VOICE_SETTINGS = ['gainDb', 'pitchSemitones', 'lengthFactor'];

/**
 * Returns the line with a take. The take replaces only the recording in its own language, and keeps that clip's settings.
 *
 * @throws {@link FormatError} if the line is a sentence, and it is not clear which clip is meant.
 */
export function withTake(document: Fields, line: Fields, take: Take): LineWithTake {
  const { audio } = line;
  const original = (take.language === undefined ? defaultLanguageOf : originalLanguageOf)(document) ?? ASSUMED_LANGUAGE;
  const language = take.language ?? original;
  const isOriginal = isSameLanguage(language, original);
  const recordings = isByLanguage(audio) ? (audio as Fields) : audio === undefined ? {} : { [original]: audio };
  const tags = Object.keys(recordings);
  const general = tags.find((tag) => isVarietyOf(language, tag));
  const own = tags.find((tag) => isSameLanguage(tag, language)) ?? (isOriginal ? general : undefined);

  const removed = fixedEndOf(line);
  const end = ['duration', 'to'].find((field) => line[field] !== undefined && !removed.includes(field));
  const remarks = end
    ? [`The line's "${end}" fixes its end. Clear that to have the line last as long as its take.`]
    : [];
  const trimmed = revise(line, Object.fromEntries(removed.map((field) => [field, undefined])));
  if (own !== undefined) {
    const sentence = recordings[own];
    const index = Array.isArray(sentence) && sentence.length > 0 ? [clipIndexIn(sentence, take)] : [];
    const clip = valueAt(sentence, index);
    const path = ['audio', ...(isByLanguage(audio) ? [own] : []), ...index, ...(isRecord(clip) ? ['src'] : [])];
    const [replaced] = sourcesIn(clip);
    if (replaced !== take.src) remarks.unshift(...remarksOnSwap(clip));
    return { value: reviseAt(trimmed, path, take.src), replaced, remarks };
  }
  if (audio === undefined && isOriginal) return { value: revise(trimmed, { audio: take.src }), remarks };

  if (!isOriginal && !tags.some((tag) => isVarietyOf(original, tag) || isVarietyOf(tag, original)))
    remarks.push(
      `The line has no recording in "${original}" yet. Until it has one, "${original}" plays the "${tags[0] ?? language}" take, and lasts as long.`,
    );
  const keepsDefault = originalLanguageOf(document) !== undefined && isSameLanguage(tags[0] ?? language, original);
  const documentLanguage = document.language === undefined && !keepsDefault ? original : undefined;
  if (documentLanguage !== undefined)
    remarks.push(`The document did not name its own language, so its "language" is set to "${original}".`);
  const added = withVoiceOf(general === undefined ? undefined : recordings[general], take.src);
  return { value: revise(trimmed, { audio: revise(recordings, { [language]: added }) }), documentLanguage, remarks };
}

/**
 * The fields (`duration`, `to`) to remove when a line gets its first recording, because they only stood in for the
 * recording's length. An end that is relative to another line or a marker stays.
 */
export function fixedEndOf(line: Fields): string[] {
  if (sourcesIn(line.audio).length > 0) return [];
  return ['duration', 'to'].filter((field) => line[field] !== undefined && !isRelative(line[field]));
}

/** Remarks on the settings of a clip that were made for its old file. */
export function remarksOnSwap(clip: unknown): string[] {
  const fields = isRecord(clip) ? clip : {};
  const kept = ['offset', 'duration', 'to', 'attacks', 'visemes'].filter((field) => fields[field]);
  if (isRecord(fields.loop)) kept.push('loop');
  if (kept.length === 0) return [];
  return [`The clip keeps its ${kept.map((field) => `"${field}"`).join(', ')}. Check the fit to the new take.`];
}

/** The name of the file that a `src` leads to. */
export function fileNameOf(src: string): string {
  const name = baseNameOf(src.replace(/[?#].*/s, ''));
  try {
    return decodeURIComponent(name).normalize();
  } catch {
    return name.normalize(); // a "%" that starts no escape stands for itself
  }
}

function clipIndexIn(clips: readonly unknown[], { name, clipIndex }: Take): number {
  if (clips.length === 1) return 0;
  const namesakes = clips.flatMap((clip, index) =>
    sourcesIn(clip).some((src) => fileNameOf(src) === name.normalize()) ? [index] : [],
  );
  const index = namesakes.length === 1 ? namesakes[0] : clipIndex;
  if (index !== undefined && index < clips.length) return index;
  throw new FormatError(
    `The line is a sentence of ${clips.length} clips. Give the take the name of the file that it replaces, or in the studio drop it on that clip.`,
  );
}

/**
 * Makes a clip for `src` with the voice settings of `clip`. So a new take in `de-AT`, for example, keeps the gain and
 * pitch of the `de` clip that played in its place.
 */
function withVoiceOf(clip: unknown, src: string): unknown {
  const settings = Object.entries(isRecord(clip) ? clip : {}).filter(([field]) => VOICE_SETTINGS.includes(field));
  return settings.length > 0 ? { src, ...Object.fromEntries(settings) } : src;
}
