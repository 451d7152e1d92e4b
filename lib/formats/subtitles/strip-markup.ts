import type { Remarks } from '../remarks.js';
import { checkLength } from '../text/split-lines.js';
import { unescapeSrt } from './escape-text-and-ids.js';
import { POSITIONS, STYLING, type Subtitle } from './to-dialogue-track.js';

/** Turns character references, such as `&amp;`, into their characters. */
type Decode = (text: string) => string;

/**
 * An invisible tag to put at the end of a WebVTT line. It keeps an empty line from ending the cue, and keeps trailing
 * spaces from being removed.
 */
export const EMPTY_SPAN = '<c></c>';

const VOICE = /^<v(?:\.[^\s>]*)?[ \t\n\f]([^>]*)/;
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
  const [lossOf, textOf] = format === 'vtt' ? [lossOfVtt, textOfVtt] : [lossOfSrt, textOfSrt];

  return (markup, line) => {
    checkLength(markup.length, 'cue', line);
    const tags: string[] = [];
    const text = textOf(markup, decode, tags);
    const [losses, voices] = [new Set<string | undefined>(), new Set<string>()];
    for (const tag of tags) {
      losses.add(lossOf(tag));
      const voice = VOICE.exec(tag)?.[1]?.trim();
      if (voice) voices.add(decode(voice.replace(/[ \t\n\f]+/g, ' ')));
    }
    for (const loss of losses) if (loss) remarks.add(loss, line);
    if (voices.size > 1) remarks.add('A cue has several voices. All of its text is given to the first.', line);
    return { speaker: [...voices][0], text };
  };
}

/** Returns the text that a browser shows, in which every `<` starts a tag, and adds the tags to `tags`. */
function textOfVtt(markup: string, decode: Decode, tags: string[]): string {
  return markup.replace(/<c><\/c>|<[^>]*>?|[^<]+/g, (token) => {
    if (!token.startsWith('<')) return decode(token);
    tags.push(token);
    return '';
  });
}

/** The remark on what is lost with a tag, if anything is. */
function lossOfVtt(tag: string): string | undefined {
  if (tag === EMPTY_SPAN || /^<(\/(v|[cibu]|lang|ruby|rt|font)>|v[\s>])/.test(tag)) return undefined;
  if (/^<([vcibu]|lang|font)[\s.>]/.test(tag)) return STYLING;
  if (/^<(ruby|rt)[\s.>]/.test(tag)) return 'Ruby text is kept in line with the text that it annotates.';
  if (/^<\d[\d:]+\.\d{3}>/.test(tag)) return 'The times of single words within a cue are left out.';
  return 'What follows a "<" is left out as an unknown tag, as it is in a browser. If it is text, write "&lt;".';
}

function textOfSrt(markup: string, decode: Decode, tags: string[]): string {
  const plain = markup.replace(SRT_MARKUP, (tag) => {
    if (/^<\/?br/i.test(tag)) return '\n';
    tags.push(tag);
    return '';
  });
  // Files converted from ASS subtitles may still have its `\N` (line break) and `\h` (no-break space). Players obey
  // both.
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
  if (VOICE.test(tag) || tag === '</v>') return undefined;
  return /^\{\\(an?\d|pos)/.test(tag) ? POSITIONS : STYLING;
}
