/** Recognises formats that are not read, so that the error can name the format and say what to do. */
import { FormatError } from './format-error.js';
import { firstLines } from './text/split-lines.js';

export const WHAT_IS_READ =
  'The formats that are read are SRT, WebVTT, Audacity labels, markers from Reaper, Resolve, Premiere and Pro Tools, OpenTimelineIO, Rhubarb Lip Sync, Theatre.js state and audio files.';
const CONVERT = 'Save it as SRT or WebVTT in a subtitle editor';
const FFMPEG = `${CONVERT}, or run: ffmpeg -i FILE out.srt`;
const AS_LIST = 'Write the times and names as a list with the columns "Name" and "Start"';
const FROM_PROGRAM = 'Export from the program that has the times';

const BINARY_FORMATS: readonly (readonly [start: RegExp, what: string])[] = [
  [
    /^PK\cC\cD.{26}(content\.otio|version\.txt)/s,
    'an OpenTimelineIO bundle (.otioz). Unpack it as a zip archive, and import its content.otio',
  ],
  [/^PK\cC\cD/, 'a zip archive, or a workbook or document such as .xlsx. Unpack it, or save the sheet as CSV'],
  [/^\xd0\xcf\cQ\xe0/, 'an .xls workbook or another Office file. Save the sheet as CSV'],
  [/^SQLite format 3\0/, 'an Audacity project (.aup3) or another database. In Audacity, use File > Export Labels'],
  [/^%PDF-/, `a PDF. ${FROM_PROGRAM}`],
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*)/s, `an image. ${FROM_PROGRAM}`],
  [/^(\c_\x8b|7z\xbc\xaf|Rar!\cZ|\xfd7zXZ)/, 'a compressed archive. Unpack it'],
  [
    /^(RIF[FX]....(WAVE|AVI )|OggS\0|fLaC[\0\x80]|ID3[\cB-\cD]|\0...ftyp|\cZE\xdf\xa3)/s,
    'audio or video. Export its subtitles or markers',
  ],
];

const TEXT_FORMATS: readonly (readonly [start: RegExp, what: string, fix: string])[] = [
  [/^\[(Script Info|V4\+? Styles|Events)\]/i, 'ASS or SSA subtitles', FFMPEG],
  [/^<REAPER_PROJECT/, 'a Reaper project', 'In Reaper, open View > Region/Marker Manager, right-click and export'],
  [/^<.*audacityproject/s, 'an Audacity project', 'In Audacity, use File > Export Labels'],
  [/^<(.*<)?(\w+:)?tt[\s>]/s, 'TTML subtitles', CONVERT],
  [/^<SAMI>/i, 'SAMI subtitles', FFMPEG],
  [/^<(!doctype html|html)/i, 'a web page', 'If it was downloaded, save the raw file instead'],
  [/^<(.*<)?fcpxml[\s>]/s, 'FCPXML', 'Export the timeline as OpenTimelineIO, or as Final Cut Pro 7 XML'],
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
  [/^Heading\s*\nFIELD_DELIM/, 'an Avid log (ALE)', AS_LIST],
  [/^HIERARCHY\s+ROOT\b/, 'BVH motion capture', 'Convert it to glTF, and play it on an "animation" track'],
];

/** Only this much of a line is looked at, which keeps the patterns below quick. */
const LINE_LENGTH = 300;
/** An event of CMX 3600 has a number, a reel, a track and a transition, and then four timecodes. */
const EDL_EVENT = /^[\s"]*\d+[\s,;"][^a-z]*[a-z].*?([\s,;"]+\d\d?([:;.,]\d\d){2}[:;.,]\d{2,3}){4}/i;
const EDL_FRAME_MODE = /^[\s"]*FCM:\s*(NON[- ]?)?DROP/i;
const STARTS_AS_MARK = /^[\s[]*\{\s*"(time|type|start|end|value)"\s*:/;
const MARK_TYPE = /"type"\s*:\s*"(sentence|word|viseme|ssml)"/;

export function isEdlEvent(line: string): boolean {
  return EDL_EVENT.test(line.slice(0, LINE_LENGTH).replace(/\s+/g, ' '));
}

export function refuseBinaryFormats(bytes: Uint8Array): void {
  // The patterns match text that has one character for each byte.
  const head = String.fromCharCode(...bytes.subarray(0, 48));
  const found = BINARY_FORMATS.find(([start]) => start.test(head));
  if (found) throw new FormatError(`This is no text file, but ${found[1]}.`);
}

/** Throws if the text starts as an unsupported format does. `head` is the start of the text, without leading spaces. */
export function refuseFormatsByStart(head: string): void {
  const found = TEXT_FORMATS.find(([start]) => start.test(head));
  if (found) refuseFormat(found[1], found[2]);
}

/**
 * Throws for an EDL or for Amazon Polly's speech marks, which a single line can identify. The readers of marker lists
 * could mistake their lines for rows.
 */
export function refuseFormatsByLines(text: string): void {
  const lines = firstLines(text);
  if (lines.some((line) => isEdlEvent(line) || EDL_FRAME_MODE.test(line.slice(0, LINE_LENGTH)))) {
    refuseFormat(
      'an EDL (an edit decision list), from which only the markers of DaVinci Resolve can be read',
      'For markers, use Timeline Markers to EDL in Resolve. For cuts, export the edit as OpenTimelineIO',
    );
  }
  const isMark = (json: string): boolean =>
    STARTS_AS_MARK.test(json) && MARK_TYPE.test(json) && json.includes('"time"');
  // Speech marks may be in a list, or take several lines each. Other JSON that merely contains some is not refused.
  const whole = lines.join('');
  if (/^\s*[[{]/.test(whole) ? isMark(whole) : lines.some(isMark)) {
    refuseFormat(
      'a list of speech marks, as Amazon Polly writes them, which cannot be imported',
      'To use its visemes, write them as the "keys" of a "mouth" track, with the times in seconds',
    );
  }
}

function refuseFormat(what: string, fix: string): never {
  throw new FormatError(`This is ${what}. ${WHAT_IS_READ} ${fix}.`);
}
