import { DEEPEST_NESTING, MOST_TEXT_BYTES, MOST_VALUES } from '../limits.js';

export const TOO_LARGE = `It is larger than the limit of ${MOST_TEXT_BYTES / 2 ** 20} MB. Check that it is the right file, or split the cinematic.`;

/** Finds where a JSON text goes past a limit, if it does. This runs before parsing, and allocates nothing. */
export function findExcess(text: string): { readonly offset: number; readonly message: string } | undefined {
  if (text.length > MOST_TEXT_BYTES) return { offset: 0, message: TOO_LARGE };
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === '/') at = endOfComment(text, at);
    else if (character === ']' || character === '}') depth = Math.max(0, depth - 1);
    else if (character === '[' || character === '{' || character === ',') {
      if (character !== ',' && ++depth > DEEPEST_NESTING) {
        const message = `Lists and objects are nested deeper here than the limit of ${DEEPEST_NESTING}. Look for a missing ] or }.`;
        return { offset: at, message };
      }
      if (++values > MOST_VALUES)
        return {
          offset: at,
          message: `It has more values than the limit of ${MOST_VALUES}. Thin out its keys, or split it.`,
        };
    }
  }
  return undefined;
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"' && !isLineEnd(text[at])) at += text[at] === '\\' ? 2 : 1;
  return at;
}

function endOfComment(text: string, start: number): number {
  if (text[start + 1] === '*') return text.indexOf('*/', start + 2) + 1 || text.length;
  let at = start;
  if (text[start + 1] === '/') while (at < text.length && !isLineEnd(text[at])) at++;
  return at;
}

function isLineEnd(character: string | undefined): boolean {
  return character === '\n' || character === '\r';
}
