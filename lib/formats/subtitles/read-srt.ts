import { FormatError } from '../format-error.js';
import { checkCount, type Importer } from '../importer.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import { checkLength, firstLines } from '../text/split-lines.js';
import { looksLikeTiming, parseLooseTiming, type Timing } from './parse-timing.js';
import { loadMarkupReader } from './strip-markup.js';
import { POSITIONS, type Subtitle, subtitleLines, toDialogue } from './to-dialogue-track.js';

const COUNTER = /^\s*#?(\d{1,9})[.)]?\s*$/;
const HOW_TO_WRITE = 'Write them as 00:00:01,500 --> 00:00:03,000.';

export const srtImporter: Importer<string> = {
  format: 'srt',
  // The name of a marker may contain an arrow, but no row of a list starts with a time and an arrow.
  recognises: (text) =>
    firstLines(text).some((line) => /^\s*(\d+\s+)?-?\d+:[\d:;,. ]+[-–—→]/.test(line) && looksLikeTiming(line)),
  read: async (text, options, remarks) => toDialogue(await readSrtCues(text, remarks), options, remarks),
};

/** Finds cues by their lines of times, since counters and blank lines are often missing or out of place. */
async function readSrtCues(file: string, remarks: Remarks): Promise<Subtitle[]> {
  const lines = subtitleLines(file);
  const starts = findTimingLines(lines);
  const [first] = starts;
  if (first === undefined) throw new FormatError(`No line has the times of a cue. ${HOW_TO_WRITE}`);

  const title = lines.findIndex((text, index) => index >= first || (text.trim() !== '' && !COUNTER.test(text)));
  if (title < first) remarks.add('Text before the first cue is left out.', title + 1);

  const readMarkup = await loadMarkupReader(file, 'srt', remarks);
  const cues: Subtitle[] = [];
  let counter = counterIn(withoutBlankEnds(lines.slice(0, first)).at(-1));
  starts.forEach((index, order) => {
    const line = index + 1;
    const below = lines.slice(index + 1, starts[order + 1]);
    const body = withoutBlankEnds(below);
    const isLast = order === starts.length - 1;
    counter = endsInCounter(below, counter, isLast) ? counterIn(body.pop()) : undefined;
    if (isLast && counter !== undefined) remarks.add('The file ends with the number of a cue that is missing.', line);

    const timing = readTiming(lines[index]!, line, remarks);
    if (!timing) return;
    const text = withoutBlankEnds(body);
    if (text.some(isBlank)) remarks.add('Text after a blank line is taken as part of the cue above it.', line);
    cues.push({
      line,
      start: timing.start,
      end: timing.end,
      ...readMarkup(text.join('\n').replaceAll('\0', ''), line),
    });
  });
  if (cues.length > 0) return cues;
  throw new FormatError(`The times ${quoteShort(lines[first]!)} cannot be read. ${HOW_TO_WRITE}`, { line: first + 1 });
}

function findTimingLines(lines: readonly string[]): number[] {
  const found: number[] = [];
  let characters = 0;
  lines.forEach((text, index) => {
    // Below a counter that starts a block, any arrow or time marks a cue, even if the rest of the line is damaged.
    const isInPlace =
      /-->|^\s*\d+:\d\d:\d\d/.test(text) && COUNTER.test(lines[index - 1] ?? '') && isBlank(lines[index - 2] ?? '');
    if (isInPlace || looksLikeTiming(text)) {
      checkCount(found.push(index), 'cues');
      characters = 0;
    } else checkLength((characters += text.length), 'cue', (found.at(-1) ?? 0) + 1);
  });
  return found;
}

function readTiming(text: string, line: number, remarks: Remarks): Timing | undefined {
  const timing = parseLooseTiming(text);
  if (!timing) remarks.add(`A cue whose times cannot be read is left out. ${HOW_TO_WRITE}`, line);
  if (timing?.hasOddFraction)
    remarks.add(
      'A fraction without three digits is read as a decimal: ",5" is half a second, and ",1000" a whole one.',
      line,
    );
  if (/^(X1|align|line|position|size):/i.test(timing?.settings ?? '')) remarks.add(POSITIONS, line);
  else if (timing?.settings) remarks.add('Text on the line of the times is left out.', line);
  return timing;
}

/** Whether a number just above a cue's times is the counter of that cue, rather than text of the cue before. */
function endsInCounter(below: readonly string[], previous: number | undefined, isLast: boolean): boolean {
  let last = below.length - 1;
  while (last >= 0 && isBlank(below[last]!)) last--;
  const counter = counterIn(below[last]);
  if (counter === undefined) return false;
  const follows = previous !== undefined && counter === previous + 1;
  const startsBlock = last > 0 && isBlank(below[last - 1]!);
  const touchesTimes = !isLast && last === below.length - 1;
  if (touchesTimes) return startsBlock || follows || (previous !== undefined && last > 0);
  return startsBlock && follows && (!isLast || below.slice(0, last).some((line) => !isBlank(line)));
}

function counterIn(line = ''): number | undefined {
  const digits = COUNTER.exec(line)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function isBlank(line: string): boolean {
  return line.trim() === '';
}

function withoutBlankEnds(lines: readonly string[]): string[] {
  let [from, to] = [0, lines.length];
  while (from < to && isBlank(lines[from]!)) from++;
  while (from < to && isBlank(lines[to - 1]!)) to--;
  return lines.slice(from, to);
}
