import type { Remarks } from '../remarks.js';
import { checkLength } from '../text/lines.js';
import { unescapeSrt } from './escapes.js';
import { POSITIONS, STYLING, type Subtitle } from './subtitle.js';

/** Turns character references, such as `&amp;`, into their characters. */
type Decode = (text: string) => string;

/** Ends a line of WebVTT that would otherwise be blank, and so end its cue, or would lose its last spaces. */
export const EMPTY_SPAN = '<c></c>';

const VOICE = /^<v(?:\.[^\s>]*)?[ \t\n\f]([^>]*)/;
/** In WebVTT, every `<` starts a tag. */
const VTT_MARKUP = /<c><\/c>|<[^>]*>?/g;
/** Matches only the tags that players know, since `<sigh>` and `a < b > c` are text. */
const SRT_MARKUP =
  /<\/?(?:[ibus]|em|strong|ruby|rt|br ?\/?|c(?:\.[\w.-]+)?|(?:font|span|v)(?:[\s.][^<>]*)?) ?>|<\d[\d:]+\.\d{3}>|\{\\[^{}]*\}|\{\/?[ibu]\}|\{[ycfsp]:[^\s{}]*\}/gi;

/** Returns a function that takes the markup out of a cue's text. */
export async function loadMarkupReader(
  file: string,
  format: 'srt' | 'vtt',
  remarks: Remarks,
): Promise<(markup: string, line: number) => Pick<Subtitle, 'speaker' | 'text'>> {
  // The table of character references is large, so it loads only for a file that has one.
  const entities = /&[#a-z]/i.test(file) ? await import('entities') : undefined;
  // SRT is decoded strictly, so that "salt&notes" does not get a "¬".
  const decode: Decode = (text) => entities?.[format === 'vtt' ? 'decodeHTML' : 'decodeHTMLStrict'](text) ?? text;
  const [pattern, lossOf, textOf] =
    format === 'vtt' ? [VTT_MARKUP, lossOfVtt, textOfVtt] : [SRT_MARKUP, lossOfSrt, textOfSrt];

  return (markup, line) => {
    checkLength(markup.length, 'cue', line);
    const tags = markup.match(pattern) ?? [];
    for (const loss of new Set(tags.map(lossOf))) if (loss) remarks.add(loss, line);
    const voices = tags.flatMap(
      (tag) =>
        VOICE.exec(tag)?.[1]
          ?.replace(/[ \t\n\f]+/g, ' ')
          .trim() || [],
    );
    const [speaker, second] = new Set(voices.map(decode));
    if (second) remarks.add('A cue has several voices. All of its text is given to the first.', line);
    return { speaker, text: textOf(markup, decode) };
  };
}

function textOfVtt(markup: string, decode: Decode): string {
  return markup.split(VTT_MARKUP).map(decode).join('');
}

/** The remark on what is lost with a tag, if anything is. */
function lossOfVtt(tag: string): string | undefined {
  if (tag === EMPTY_SPAN || /^<(\/(v|[cibu]|lang|ruby|rt|font)>|v[\s>])/.test(tag)) return undefined;
  if (/^<([vcibu]|lang|font)[\s.>]/.test(tag)) return STYLING;
  if (/^<(ruby|rt)[\s.>]/.test(tag)) return 'Ruby text is kept in line with the text that it annotates.';
  if (/^<\d[\d:]+\.\d{3}>/.test(tag)) return 'The times of single words within a cue are left out.';
  return 'What follows a "<" is left out as an unknown tag, as it is in a browser. If it is text, write "&lt;".';
}

function textOfSrt(markup: string, decode: Decode): string {
  const plain = markup.replace(SRT_MARKUP, (tag) => (/^<\/?br/i.test(tag) ? '\n' : ''));
  // Files made from ASS keep its line break and its hard space, and players honour them.
  const lines = plain.replaceAll('\\h', '\xa0').split(/\n|\\N/);
  return unescapeSrt(
    decode(
      lines
        .map((line) => line.trim())
        .join('\n')
        .trim(),
    ),
  );
}

function lossOfSrt(tag: string): string | undefined {
  if (/^<\/?br/i.test(tag) || VOICE.test(tag) || tag === '</v>') return undefined;
  return /^\{\\(an?\d|pos)/.test(tag) ? POSITIONS : STYLING;
}
