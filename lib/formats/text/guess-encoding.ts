import { decodeText, isEncoding } from './decode-text.js';
import { countMatches } from './lines.js';

/** The guess is made from this many bytes, starting a little before the first byte that is not ASCII. */
const SAMPLE = { bytes: 16384, lead: 1024 };
const WESTERN = 'windows-1252';
/** These are tried after chardet's guesses, since it names few for a short text. */
const OTHER_CODE_PAGES = ['windows-1250', 'windows-1251', 'windows-1256', 'ibm866', 'shift_jis', 'gb18030'];
/** With fewer bytes, or a smaller lead in its confidence out of 100, chardet takes Western text for Turkish or Czech. */
const FEWEST_BYTES_TO_OVERRULE = 200;
const LEAST_LEAD_TO_OVERRULE = 8;
/** Matches what is common in text that is read in the wrong code page, and rare in the right one. */
const ODDITIES = new RegExp(
  [
    // Controls, box drawing, and signs that nobody types.
    /[\x80-\x9f\ufffd\p{Co}\uff61-\uff9f\u2200-\u25ff‡‰ﬁﬂ⁄ˆ˜ˇ˘˛˝¸¨¯¤¦ƒ]/u,
    // A capital inside a word.
    /(?<=\p{Ll})(?![A-Z])\p{Lu}/u,
    // A sign inside a word.
    /(?<=\p{L})(?![’‘´–—…·\xa0\xad])[\x80-\xbf×÷\u200e-\u21ff](?=\p{L})|[¹³¼¾±](?=\p{L})|(?<=\p{L})[¹¼¾±¿¡]/u,
    // A run of accented letters.
    /(?<=[À-ž]{3})[À-ž]/u,
    // Two scripts in a word.
    /(?<=[a-z])(?!\p{sc=Latin})\p{L}|(?!\p{sc=Latin})\p{L}(?=[a-z])/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

/** Picks the code page in which the text looks least odd. chardet alone misreads short files and Mac Roman. */
export async function guessEncoding(bytes: Uint8Array): Promise<string> {
  const sample = sampleWords(bytes);
  // A few damaged bytes do not turn UTF-8 into a code page.
  const asUtf8 = decodeText(sample, 'utf-8');
  if (countMatches(asUtf8, /[\x80-\ufffc]/) > 2 * countMatches(asUtf8, /\ufffd/)) return 'utf-8';
  const candidates = await findCandidates(sample);
  const oddness = candidates.map((encoding) => decodeText(sample, encoding).match(ODDITIES)?.length ?? 0);
  return candidates[oddness.indexOf(Math.min(...oddness))]!;
}

/** Leaves out times and counters, which would outweigh the words in chardet's statistics, and a cut last line. */
function sampleWords(bytes: Uint8Array): Uint8Array {
  let first = 0;
  while (bytes[first]! < 0x80) first++;
  const start = Math.max(0, first - SAMPLE.lead);
  const end = start + SAMPLE.bytes;
  const words = String.fromCharCode(...bytes.subarray(start, end))
    .replace(/\n[^\n]*$/, (last) => (bytes.length > end && last.length < 1000 ? '' : last))
    .replace(/[\d\s:;,.>-]{3,}/g, ' ');
  return Uint8Array.from(words, (character) => character.charCodeAt(0));
}

/** The first candidate wins a tie. That is Windows-1252, unless chardet has a long text and a clear favourite. */
async function findCandidates(sample: Uint8Array): Promise<string[]> {
  const { analyse } = await import('chardet');
  const matches = analyse(sample).filter(({ name }) => !/^(UTF|ASCII|ISO-2022)/.test(name) && isEncoding(name));
  const guesses = matches.map(({ name }) => new TextDecoder(name).encoding);
  const lead = (matches[0]?.confidence ?? 0) - (matches[guesses.indexOf(WESTERN)]?.confidence ?? 0);
  const leading =
    sample.length >= FEWEST_BYTES_TO_OVERRULE && lead >= LEAST_LEAD_TO_OVERRULE ? guesses.slice(0, 1) : [];
  return [...new Set([...leading, WESTERN, 'macintosh', ...guesses, ...OTHER_CODE_PAGES])].filter(isEncoding);
}
