/**
 * SRT text and WebVTT ids have no escapes: players show `&lt;` as it stands. Anything that would be taken for markup is
 * therefore broken up with a word joiner, which is invisible.
 */
import { looksLikeTiming } from './parse-timing.js';

const JOINER = '\u2060';

export function escapeSrt(text: string): string {
  const marks = text.includes('>') ? /<|--(?=>)/g : /<(?=[a-z/])/gi;
  return text
    .replace(marks, `$&${JOINER}`)
    .replace(/\{(?=\\|\/?[a-z][:}])|\\(?=[Nnh])|&(?=#?\w+;)/gi, `$&${JOINER}`)
    .split('\n')
    .map((line) => (looksLikeTiming(line) ? line.replaceAll(':', `${JOINER}:`) : line))
    .map((line) => (/^(\s|\d+$|$)/.test(line) ? JOINER + line : line))
    .map((line) => (/\s$/.test(line) ? line + JOINER : line))
    .join('\n');
}

export function unescapeSrt(text: string): string {
  return text.replaceAll(JOINER, '');
}

/**
 * Escapes a WebVTT cue id: arrows, line breaks, outer spaces, and a keyword such as NOTE at the start. Some players
 * skip a block that starts with a keyword.
 */
export function escapeId(id: string): string {
  return id
    .replaceAll('-->', `--${JOINER}>`)
    .replaceAll('\n', `${JOINER}␊`)
    .replaceAll('\r', `${JOINER}␍`)
    .replace(/^(?=NOTE|STYLE|REGION|WEBVTT|\s)|(?<=\s)$/g, JOINER);
}

export function unescapeId(id: string): string {
  return id.replaceAll(`${JOINER}␊`, '\n').replaceAll(`${JOINER}␍`, '\r').replaceAll(JOINER, '');
}
