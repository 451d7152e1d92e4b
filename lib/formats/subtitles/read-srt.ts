import { FormatError } from '../format-error.js';
import { checkCount } from '../importer.js';
import { mention } from '../mention.js';
import type { Remarks } from '../remarks.js';
import { firstLines } from '../text/lines.js';
import { loadDecoder, readSrtMarkup } from './markup.js';
import { checkCueLength, joinCueText, POSITIONS, type Subtitle, subtitleLines } from './subtitle.js';
import { looksLikeTiming, parseLooseTiming, type Timing } from './timing.js';

const COUNTER = /^\s*#?(\d{1,9})[.)]?\s*$/;
const HOW_TO_WRITE = 'Write them as 00:00:01,500 --> 00:00:03,000.';

/** The name of a marker may have an arrow in it, but no row of a list starts with a time and an arrow. */
export function isSrt(text: string): boolean {
  return firstLines(text).some((line) => /^\s*(\d+\s+)?-?\d+:[\d:;,. ]+[-–—→]/.test(line) && looksLikeTiming(line));
}

/** Goes by the lines with times, since counters and blank lines are often missing or out of place. */
export async function readSrtCues(file: string, remarks: Remarks): Promise<Subtitle[]> {
  const lines = subtitleLines(file);
  const starts = findTimingLines(lines);
  const [first] = starts;
  if (first === undefined) throw new FormatError(`No line has the times of a cue. ${HOW_TO_WRITE}`);

  const title = lines.findIndex((text, index) => index >= first || (text.trim() !== '' && !COUNTER.test(text)));
  if (title < first) remarks.add('Text before the first cue is left out.', title + 1);

  const decode = await loadDecoder(file, 'srt');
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
      ...readSrtMarkup(joinCueText(text, line), line, decode, remarks),
    });
  });
  if (cues.length > 0) return cues;
  throw new FormatError(`The times ${mention(lines[first]!)} cannot be read. ${HOW_TO_WRITE}`, { line: first + 1 });
}

function findTimingLines(lines: readonly string[]): number[] {
  const found: number[] = [];
  let characters = 0;
  lines.forEach((text, index) => {
    // Under a counter that starts a block, an arrow or a time is sign enough, however mangled the rest.
    const isInPlace =
      /-->|^\s*\d+:\d\d:\d\d/.test(text) && COUNTER.test(lines[index - 1] ?? '') && isBlank(lines[index - 2] ?? '');
    if (isInPlace || looksLikeTiming(text)) {
      checkCount(found.push(index), 'cues');
      characters = 0;
    } else checkCueLength((characters += text.length), (found.at(-1) ?? 0) + 1);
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
  if (timing?.settings) {
    remarks.add(
      /^(X1|align|line|position|size):/i.test(timing.settings)
        ? POSITIONS
        : 'Text on the line of the times is left out.',
      line,
    );
  }
  return timing;
}

/** Whether the last thing between two lines of times is the counter of the second, and not a number that is said. */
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
