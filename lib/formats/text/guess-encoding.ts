import { decode, decoderFor } from './encodings.js';
import { countUpTo } from './lines.js';

/** What is judged: so many bytes, from a little before the first that is not ASCII. */
const SAMPLE = { bytes: 16384, lead: 1024 };
const WESTERN = 'windows-1252';
/** Tried after chardet's own guesses, since it names few for a short text. */
const OTHER_CODE_PAGES = ['windows-1250', 'windows-1251', 'windows-1256', 'ibm866', 'shift_jis', 'gb18030'];
/** With fewer bytes, or a smaller lead in its confidence out of 100, chardet takes Western text for Turkish or Czech. */
const FEWEST_BYTES_TO_OVERRULE = 200;
const LEAST_LEAD_TO_OVERRULE = 8;
/** What text in the wrong code page is full of, and text in the right one hardly has. */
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

/** For bytes that are not UTF-8 throughout: the encoding in which the text looks least odd. */
export async function guessEncoding(bytes: Uint8Array): Promise<string> {
  const sample = sampleWords(bytes);
  if (isDamagedUtf8(sample)) return 'utf-8';
  const candidates = await findCandidates(sample);
  const oddness = candidates.map((encoding) => decode(sample, encoding).match(ODDITIES)?.length ?? 0);
  return candidates[oddness.indexOf(Math.min(...oddness))] ?? WESTERN;
}

/** Without times and counters, which would drown the words in chardet's statistics, or a last line that is cut. */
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

function isDamagedUtf8(sample: Uint8Array): boolean {
  const text = decode(sample, 'utf-8');
  return countUpTo(Infinity, text, /[\x80-\ufffc]/) > 2 * countUpTo(Infinity, text, /\ufffd/);
}

/** In the order that breaks a tie: Western comes first, unless chardet has much to go by. */
async function findCandidates(sample: Uint8Array): Promise<string[]> {
  const { analyse } = await import('chardet');
  const matches = analyse(sample).flatMap(({ name, confidence }) => {
    const encoding = /^(UTF|ASCII|ISO-2022)/.test(name) ? undefined : decoderFor(name)?.encoding;
    return encoding ? { encoding, confidence } : [];
  });
  const guesses = matches.map(({ encoding }) => encoding);
  const lead = (matches[0]?.confidence ?? 0) - (matches[guesses.indexOf(WESTERN)]?.confidence ?? 0);
  const leading =
    sample.length >= FEWEST_BYTES_TO_OVERRULE && lead >= LEAST_LEAD_TO_OVERRULE ? guesses.slice(0, 1) : [];
  return [...new Set([...leading, WESTERN, 'macintosh', ...guesses, ...OTHER_CODE_PAGES])].filter(decoderFor);
}
