/** Text formats that are not read, but are recognised so that the refusal can name them. */
import { firstLines } from './text/lines.js';

export interface LookAlike {
  /** Completes "This is …". */
  readonly what: string;
  readonly fix: string;
}

const CONVERT = 'Save it as SRT or WebVTT in a subtitle editor';
const FFMPEG = `${CONVERT}, or run: ffmpeg -i FILE out.srt`;
const AS_LIST = 'Write the times and names as a list with the columns "Name" and "Start"';

/** By their first characters. */
const BY_START: readonly (readonly [start: RegExp, what: string, fix: string])[] = [
  [/^\[(Script Info|V4\+? Styles|Events)\]/i, 'ASS or SSA subtitles', FFMPEG],
  [/^<REAPER_PROJECT/, 'a Reaper project', 'In Reaper, open View > Region/Marker Manager, right-click and export'],
  [/^<.*audacityproject/s, 'an Audacity project', 'In Audacity, use File > Export Labels'],
  [/^<(.*<)?(\w+:)?tt[\s>]/s, 'TTML subtitles', CONVERT],
  [/^<SAMI>/i, 'SAMI subtitles', FFMPEG],
  [/^<(!doctype html|html)/i, 'a web page', 'If it was downloaded, save the raw file instead'],
  [/^<\?xml/, 'XML', 'Export from the program that made it in another format'],
  [/^\{\\rtf/, 'rich text (RTF)', 'Save it as plain text'],
  [/^\{\d+\}\{\d*\}/, 'MicroDVD subtitles', FFMPEG],
  [/^(\[INFORMATION\]|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+\n)/, 'SubViewer or SBV subtitles', FFMPEG],
  [/^\[(\d+:\d\d|ti:|ar:)/, 'LRC lyrics', FFMPEG],
  [/^Scenarist_SCC/, 'Scenarist captions', FFMPEG],
  [/^```\w*\n\s*[{[]/, 'JSON in a block of Markdown', 'Remove the lines of backticks'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer', 'Fetch the file itself with: git lfs pull'],
  [/^File type = "ooTextFile/, 'a Praat TextGrid or another Praat file', AS_LIST],
  [/^lipsync version \d/, 'a Papagayo project', 'Export it as a Moho switch file (.dat)'],
  [/^SESSION NAME:\t/, 'a Pro Tools session in text', AS_LIST],
  [/^Heading\s*\nFIELD_DELIM/, 'an Avid log (ALE)', AS_LIST],
  [/^HIERARCHY\s+ROOT\b/, 'BVH motion capture', 'Convert it to glTF, and play it on an "animation" track'],
];

const EDL: LookAlike = { what: 'an EDL (an edit decision list), which cannot be imported', fix: AS_LIST };
const SPEECH_MARKS: LookAlike = {
  what: 'a list of speech marks, as Amazon Polly writes them, which cannot be imported',
  fix: 'To use its visemes, write them as the "keys" of a "mouth" track, with the times in seconds',
};

/** Only this much of a line is looked at, which keeps the patterns below quick. */
const LINE_LENGTH = 300;
/** An event of CMX 3600 has a number, a reel, a track and a transition, and then four timecodes. */
const EDL_EVENT = /^[\s"]*\d+[\s,;"][^a-z]*[a-z].*?([\s,;"]+\d\d?([:;.,]\d\d){2}[:;.,]\d{2,3}){4}/i;
const EDL_FRAME_MODE = /^[\s"]*FCM:\s*(NON[- ]?)?DROP/i;
const STARTS_AS_MARK = /^[\s[]*\{\s*"(time|type|start|end|value)"\s*:/;
const MARK_TYPE = /"type"\s*:\s*"(sentence|word|viseme|ssml)"/;

/** `head` is the start of a text, without leading spaces. */
export function findLookAlike(head: string): LookAlike | undefined {
  const found = BY_START.find(([start]) => start.test(head));
  return found && { what: found[1], fix: found[2] };
}

/** Finds the formats that are known by any one of their lines. The readers of lists could take such lines for rows. */
export function findLookAlikeByLines(text: string): LookAlike | undefined {
  const lines = firstLines(text);
  const isEdlLine = (line: string): boolean => EDL_EVENT.test(line) || EDL_FRAME_MODE.test(line);
  if (lines.some((line) => isEdlLine(line.slice(0, LINE_LENGTH).replace(/\s+/g, ' ')))) return EDL;
  const isMark = (json: string): boolean =>
    STARTS_AS_MARK.test(json) && MARK_TYPE.test(json) && json.includes('"time"');
  // Marks may also have been put in a list, or spread over several lines each. Any other JSON may only contain some.
  const whole = lines.join('');
  return (/^\s*[[{]/.test(whole) ? isMark(whole) : lines.some(isMark)) ? SPEECH_MARKS : undefined;
}
