import { type Fields, listAt, revise, textAt } from '../../compiler/index.js';
import { EPSILON, isRecord } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { endOf, type Timed } from '../retime-tracks.js';
import { roundTime, type Track } from '../importer.js';
import { quoteShort, quoteList } from '../quote-for-messages.js';
import { isSameLanguage } from './languages.js';
import { fitOf, type Matches, matchIds, matchTimes, type TimedText } from './match-subtitles-to-lines.js';
import type { DocumentLine, MergeContext } from './merge-context.js';

type DialogueTrack = Extract<Track, { type: 'dialogue' }>;
type TimedLine = DocumentLine & TimedText;
type Cue = TimedText & { readonly text: string };

/** A viewer cannot tell apart times that are closer than this many seconds, which is a frame or two. */
const SAME_TIME = 0.05;
/** At most this many unmatched subtitles are quoted in remarks. The rest are only counted. */
const MOST_CUES_QUOTED = 20;

/** Marks the text of a track as being in `language`, for a document that has no lines to translate. */
export function inOwnLanguage(track: DialogueTrack, language: string, document: Fields): DialogueTrack {
  if (isSameLanguage(textAt(document, 'language'), language)) return track;
  return { ...track, lines: track.lines.map((line) => ({ ...line, text: { [language]: line.text as string } })) };
}

/** Makes imported subtitles the text in `language` of the lines that have their ids, or are said at the same time. */
export function mergeTranslation(imported: readonly DialogueTrack[], language: string, context: MergeContext): Fields {
  const { document, lines, options, remarks } = context;
  // An importer writes times as seconds and text as a plain string.
  const cues = imported.flatMap(({ lines: subtitles, speaker }) =>
    subtitles.map((cue) => ({ speaker, ...cue, end: endOf(cue as Timed) }) as Cue),
  );
  const { matched, unmatched } = match(cues, context);
  if (matched.size === 0 && cues.length > 0) {
    throw new FormatError(
      `No subtitle is at the time of a line of the document. Shift them with ${remarks.option('at')}, or leave out ${remarks.option('language')} to add them as a track.`,
    );
  }

  const results = [...matched].map(([line, own]) => {
    const text = own.map((cue) => cue.text).join(' ');
    return { line, own, ...translate(line, text, language, document) };
  });
  type Result = (typeof results)[number];
  /** Lists the labels of the lines that pass `test`, for a message. The result is empty if none passes. */
  const linesThat = (test: (result: Result) => boolean): string =>
    quoteList(results.filter(test).map(({ line }) => line.label));

  const replaced = linesThat(({ isReplaced }) => isReplaced);
  if (replaced && !options.replace) {
    throw new FormatError(
      `The document has different text in "${language}" for ${replaced}. Set ${remarks.option('replace')} to overwrite it.`,
    );
  }
  if (replaced) remarks.add(`The text in "${language}" is replaced for ${replaced}.`);
  if (results.every(({ line, value }) => value === line.value))
    remarks.add(`Already in the document, and left unchanged: the text in "${language}".`);
  const joined = linesThat(({ own }) => own.length > 1);
  if (joined) remarks.add(`Several subtitles are joined into one text for ${joined}.`);
  const retimed = linesThat(
    ({ line, own }) => Math.max(Math.abs(own[0]!.at - line.at), Math.abs(own.at(-1)!.end - line.end)) > SAME_TIME,
  );
  if (retimed) remarks.add(`The subtitles have other times than ${retimed}. The lines keep their own.`);
  const recast = linesThat(({ line, own }) => own.some(({ speaker = line.speaker }) => speaker !== line.speaker));
  if (recast)
    remarks.add(
      `The subtitles name another speaker for ${recast}. The lines keep their own: translate names in "speakers".`,
    );

  const revised = new Map<unknown, Fields>(results.map(({ line, value }) => [line.value, value]));
  const untranslated = quoteList(lines.filter(({ value }) => !revised.has(value)).map(({ label }) => label));
  if (untranslated) remarks.add(`No subtitle in "${language}" goes with ${untranslated}.`);
  for (const { at, text } of unmatched.slice(0, MOST_CUES_QUOTED))
    remarks.add(
      `The subtitle at ${roundTime(at)} s is left out, because no line is said then: ${quoteShort(text)}. Add a line for it.`,
    );
  const unquoted = unmatched.length - MOST_CUES_QUOTED;
  if (unquoted > 0) remarks.add(`${unquoted} more subtitles are left out, because no line is said at their time.`);

  const tracks = listAt(document, ['tracks']).map((track) =>
    isRecord(track) && Array.isArray(track.lines)
      ? revise(track, { lines: track.lines.map((line: unknown) => revised.get(line) ?? line) })
      : track,
  );
  return revise(document, { tracks });
}

/**
 * Matches subtitles to lines, by id or else by time. Exported subtitles are in running time and hand-written ones in
 * story time, so both are tried and the better fit is used.
 */
function match(cues: readonly Cue[], { lines, options, remarks }: MergeContext): Matches<TimedLine, Cue> {
  const { storyTime, lineTimes, unmeasured = [] } = options;
  const timedLines = lines.flatMap((line) => {
    const written = line.value as unknown as Timed;
    const { at, end } = lineTimes?.(line.path[1], line.path[3]) ?? {
      at: written.at,
      end: written.to ?? written.at + written.duration!,
    };
    return Number.isFinite(at) && Number.isFinite(end) ? { ...line, at, end } : [];
  });
  const attempt = (timed: readonly Cue[]): Matches<TimedLine, Cue> => {
    const byId = matchIds(timedLines, timed);
    if (byId || unmeasured.length === 0) return byId ?? matchTimes(timedLines, timed);
    throw new FormatError(
      `Subtitles go to lines by their times, which are not known without the audio: ${quoteList(unmeasured)}. Restore it, or give each subtitle the id of its line.`,
    );
  };
  const asStory = attempt(cues);
  if (!storyTime) return asStory;
  const asRunning = attempt(cues.map((cue) => ({ ...cue, at: storyTime(cue.at), end: storyTime(cue.end) })));
  if (fitOf(asRunning) <= fitOf(asStory) + EPSILON) return asStory;
  remarks.add(
    `The subtitles fit the lines best in running time, and are read so. To choose, use ${remarks.option('time')}.`,
  );
  return asRunning;
}

/** Returns the line with `text` as its text in `language`. */
function translate(
  { value: line, label }: DocumentLine,
  text: string,
  language: string,
  document: Fields,
): { value: Fields; isReplaced: boolean } {
  const original = textAt(document, 'language');
  if (typeof line.text !== 'string' && !isRecord(line.text))
    throw new FormatError(`The line ${quoteShort(label)} has no "text" to translate. Write what is said there.`);
  if (typeof line.text === 'string' && original === undefined) {
    throw new FormatError(
      'The document does not say which language its lines are in. Add a field such as "language": "en" to it.',
    );
  }
  const texts = isRecord(line.text) ? line.text : { [original!]: line.text };
  const tag = Object.keys(texts).find((each) => isSameLanguage(each, language));
  const staysPlain = tag !== undefined && texts !== line.text;
  const value = revise(line, { text: staysPlain ? text : revise(texts, { [tag ?? language]: text }) });
  return { value, isReplaced: tag !== undefined && value !== line };
}
