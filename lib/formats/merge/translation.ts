import { EPSILON } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { tidy, type Track } from '../importer.js';
import { mention, mentionAll } from '../mention.js';
import { fieldOf, fieldsOf, numberOf, textOf } from './json-editor.js';
import { isSameLanguage } from './languages.js';
import { fitOf, type Matches, matchIds, matchTimes, type Spoken } from './match-lines.js';
import type { Merging, WrittenLine } from './merging.js';

type DialogueTrack = Extract<Track, { type: 'dialogue' }>;
type TimedLine = WrittenLine & Spoken;

interface Cue extends Spoken {
  readonly text: string;
}

/** Times that are closer than this many seconds, a frame or two, are the same to a reader. */
const SAME_TIME = 0.05;
/** Past these, cues with no line are only counted. */
const MOST_CUES_QUOTED = 20;

/** For a document with no lines to translate: the same track, with its text marked as being in `language`. */
export function inOwnLanguage(track: DialogueTrack, language: string, { editor }: Merging): DialogueTrack {
  if (isSameLanguage(textOf(fieldOf(editor.root, 'language')), language)) return track;
  const lines = track.lines.map((line) =>
    typeof line.text === 'string' ? { ...line, text: { [language]: line.text } } : line,
  );
  return { ...track, lines };
}

/** Makes imported subtitles the text in `language` of the lines that have their ids, or are said at the same time. */
export function mergeTranslation(imported: readonly DialogueTrack[], language: string, merging: Merging): void {
  const { options, remarks } = merging;
  const cues = imported.flatMap((track) => cuesOf(track, language));
  const { matched, unmatched } = match(cues, merging);
  if (matched.size === 0 && cues.length > 0) {
    throw new FormatError(
      `No subtitle is at the time of a line of the document. Shift them with ${remarks.option('at')}, or leave out ${remarks.option('language')} to add them as a track.`,
    );
  }

  const outcomes = [...matched].map(([line, own]) => {
    const text = own.map((cue) => cue.text).join(' ');
    return { label: line.label, outcome: writeText(line, text, language, merging) };
  });
  const replaced = outcomes.filter(({ outcome }) => outcome === 'replaced').map(({ label }) => label);
  if (replaced.length > 0 && !options.replace) {
    throw new FormatError(
      `The document has different text in "${language}" for ${mentionAll(replaced)}. Set ${remarks.option('replace')} to overwrite it.`,
    );
  }
  if (replaced.length > 0) remarks.add(`The text in "${language}" is replaced for ${mentionAll(replaced)}.`);
  if (outcomes.every(({ outcome }) => outcome === 'unchanged'))
    remarks.add(`Already in the document, and left unchanged: the text in "${language}".`);
  remarkOnMatches(matched, language, merging);

  for (const { at, text } of unmatched.slice(0, MOST_CUES_QUOTED))
    remarks.add(
      `The subtitle at ${tidy(at)} s is left out, because no line is said then: ${mention(text)}. Add a line for it.`,
    );
  if (unmatched.length > MOST_CUES_QUOTED)
    remarks.add(
      `${unmatched.length - MOST_CUES_QUOTED} more subtitles are left out, because no line is said at their time.`,
    );
}

/** Subtitles are exported in running time and typed in story time, so it takes whichever fits the lines better. */
function match(cues: readonly Cue[], merging: Merging): Matches<TimedLine, Cue> {
  const { remarks } = merging;
  const { storyTime, unmeasured = [] } = merging.options;
  const lines = merging.lines.flatMap((line) => withTimes(line, merging));
  const attempt = (timed: readonly Cue[]): Matches<TimedLine, Cue> => {
    const byId = matchIds(lines, timed);
    if (byId || unmeasured.length === 0) return byId ?? matchTimes(lines, timed);
    throw new FormatError(
      `Subtitles go to lines by their times, which are not known without the audio: ${mentionAll(unmeasured)}. Restore it, or give each subtitle the id of its line.`,
    );
  };
  const asStory = attempt(cues);
  if (!storyTime) return asStory;
  const asRunning = attempt(cues.map((cue) => ({ ...cue, at: storyTime(cue.at), end: storyTime(cue.end) })));
  if (fitOf(asRunning) <= fitOf(asStory) + EPSILON) return asStory;
  merging.remarks.add(
    `The subtitles fit the lines best in running time, and are read so. To choose, use ${remarks.option('time')}.`,
  );
  return asRunning;
}

function cuesOf(track: DialogueTrack, language: string): Cue[] {
  return track.lines.map(({ id, speaker = track.speaker, text, ...times }) => {
    const at = Number(times.at);
    const end = times.to === undefined ? at + Number(times.duration ?? 0) : Number(times.to);
    const texts = typeof text === 'string' ? [[language, text] as const] : Object.entries(text);
    return {
      id,
      speaker,
      at,
      end,
      text: (texts.find(([tag]) => isSameLanguage(tag, language)) ?? texts[0])?.[1] ?? '',
    };
  });
}

/** Nothing, for a line whose times are not known. */
function withTimes(line: WrittenLine, { options }: Merging): TimedLine[] {
  const compiled = options.lineTimes?.(line.trackIndex, line.lineIndex);
  if (compiled) return [{ ...line, at: compiled.at, end: compiled.end }];
  const [at = NaN, duration = NaN, end = at + duration] = ['at', 'duration', 'to'].map((name) =>
    numberOf(fieldOf(line.node, name)),
  );
  return Number.isFinite(at + end) ? [{ ...line, at, end }] : [];
}

function writeText(
  line: WrittenLine,
  text: string,
  language: string,
  { editor }: Merging,
): 'added' | 'replaced' | 'unchanged' {
  const written = fieldOf(line.node, 'text');
  if (written?.type !== 'string' && written?.type !== 'object')
    throw new FormatError(`The line ${mention(line.label)} has no "text" to translate. Write what is said there.`);

  let old;
  if (written.type === 'object') {
    old = [...fieldsOf(written)].find(([tag]) => isSameLanguage(tag, language))?.[1];
    if (!old) editor.addField(written, language, text);
  } else {
    const original = textOf(fieldOf(editor.root, 'language'));
    if (original === undefined) {
      throw new FormatError(
        'The document does not say which language its lines are in. Add a field such as "language": "en" to it.',
      );
    }
    if (isSameLanguage(original, language)) old = written;
    else editor.wrap(written, original, language, text);
  }
  if (!old) return 'added';
  if (textOf(old) === text) return 'unchanged';
  editor.replace(old, text);
  return 'replaced';
}

function remarkOnMatches(matched: ReadonlyMap<TimedLine, Cue[]>, language: string, { lines, remarks }: Merging): void {
  const remark = (test: (line: TimedLine, cues: Cue[]) => boolean, word: (labels: string) => string): void => {
    const labels = [...matched].filter(([line, cues]) => test(line, cues)).map(([{ label }]) => label);
    if (labels.length > 0) remarks.add(word(mentionAll(labels)));
  };
  remark(
    (_, cues) => cues.length > 1,
    (labels) => `Several subtitles are joined into one text for ${labels}.`,
  );
  remark(
    ({ at, end }, cues) => Math.max(Math.abs(cues[0]!.at - at), Math.abs(cues.at(-1)!.end - end)) > SAME_TIME,
    (labels) => `The subtitles have other times than ${labels}. The lines keep their own.`,
  );
  remark(
    ({ speaker }, cues) => cues.some((cue) => cue.speaker !== undefined && cue.speaker !== speaker),
    (labels) =>
      `The subtitles name another speaker for ${labels}. The lines keep their own: translate names in "speakers".`,
  );

  const translated = new Set([...matched.keys()].map(({ node }) => node));
  const passed = lines.filter(({ node }) => !translated.has(node)).map(({ label }) => label);
  if (passed.length > 0) remarks.add(`No subtitle in "${language}" goes with ${mentionAll(passed)}.`);
}
