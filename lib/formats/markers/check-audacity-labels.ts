/** Audacity labels are read by column position. These checks refuse a table that only looks like labels. */
import { refuse } from '../format-error.js';
import type { ImportOptions } from '../import-options.js';
import { quoteShort } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import type { Cell } from './parse-numbers.js';
import type { Row } from './read-csv-rows.js';

const START = /^(start|begin|onset|from|in|time)/i;
const LENGTH = /^(duration|length|dur(?![a-z]))/i;
const OTHER_UNIT = /(?<![a-z])(ms|msecs?|milli[a-z]*|samples?|frames?|min(ute)?s?)(?![a-z])/i;
const NUMBER_FIRST = /^\d+([.,:]\d+)*[\t;,|]/;
/** Matches a name that starts with further columns of numbers, or that contains two timecodes. */
const MORE_TIMES =
  /^-?\d+\.\d+[\t;,|]|^(-?\d[\d.:]*[\s;,|]+)-?\d+[.:]\d|^(-?\d[\d.]*[\s;,|]+){2}-?\d|\b\d\d([:;]\d\d){3}\W{1,9}\d\d([:;]\d\d){3}/;
/** Audacity writes every time with six decimals. */
const SIX_DECIMALS = /^-?\d+[.,]\d{6}$/;
/** Fewer rows than this show no pattern. */
const FEWEST_ROWS = 3;
/** A larger whole number is more likely milliseconds than seconds. */
const MOST_WHOLE_SECONDS = 999;
const RETITLE = 'Title the columns "Name", "Start" and "End" or "Length", and they are read in any order.';

export interface Label {
  readonly name: string;
  readonly start: Cell;
  readonly end: Cell;
}

/**
 * Throws if the column titles show that the rows are not labels in seconds. `header` is the row above the first label.
 */
export function checkHeader(header: Row): void {
  const titles = header.cells.map((cell) => cell.trim()).filter(Boolean);
  const [first = '', second = ''] = titles;
  if (titles.length < 2) return;
  if (LENGTH.test(second) || (START.test(second) && !START.test(first)))
    refuse(`The second column of labels is their end, but here it is ${quoteShort(second)}. ${RETITLE}`, header);
  const counted = [first, second].find((title) => OTHER_UNIT.test(title));
  if (counted !== undefined && START.test(first))
    refuse(`Labels are in seconds, but a column here is ${quoteShort(counted)}. Convert the times to seconds.`, header);
}

/**
 * Throws if the first two columns do not look like start and end times in seconds. `otherRows` has the line numbers of
 * the rows with no time that come after the first label.
 */
export function checkTimes(
  labels: readonly Label[],
  otherRows: readonly number[],
  { timeUnit }: ImportOptions,
  remarks: Remarks,
): void {
  const [first] = labels;
  const isFromAudacity = labels.every(({ start, end }) => SIX_DECIMALS.test(start.text) && SIX_DECIMALS.test(end.text));
  if (!first || isFromAudacity || timeUnit === 'seconds') return;
  if (areNumbered(labels))
    refuse(
      `The first column seems to number the rows, and labels start with their time. Remove it or, if it is times, set ${remarks.option('timeUnit')} to seconds.`,
      first.start,
    );

  const cells = labels.flatMap(({ start, end }) => [start, end]);
  const large = cells.find(({ text }) => Number(text) > MOST_WHOLE_SECONDS);
  if (large && cells.every(({ text }) => /^\d+$/.test(text)))
    refuse(
      `The time ${quoteShort(large.text)} is a whole number, as all here are, so it may be milliseconds or samples. Convert the times to seconds or, if they are seconds, set ${remarks.option('timeUnit')} to that.`,
      large,
    );

  const sign = findOtherFormat(labels, otherRows);
  if (sign)
    refuse(
      `This does not seem to be a list of labels, because ${sign}. Write each row as a start and an end in seconds and a name or, if the rows are that, set ${remarks.option('timeUnit')} to seconds.`,
      first.start,
    );
}

/** Whether the first column counts the rows, and what follows is a time of its own rather than the end of a label. */
function areNumbered(labels: readonly Label[]): boolean {
  const from = labels[0]!.start.text;
  if (!/^[01]$/.test(from) || labels.some(({ start }, index) => start.text !== String(Number(from) + index)))
    return false;
  if (labels.every(({ name }) => NUMBER_FIRST.test(name)) || labels.every(({ end }) => end.text.includes(':')))
    return true;
  return labels.length > 1 && isMost(labels, (label) => lengthOf(label) < 0 || lengthOf(label) > 1);
}

/** Describes a sign that the rows belong to another format, whose lines happen to start with numbers. */
function findOtherFormat(labels: readonly Label[], otherRows: readonly number[]): string | undefined {
  const code = labels.flatMap(({ start, end }) => [start, end]).find(({ text }) => /^0\d\d+$/.test(text));
  if (code) return `${quoteShort(code.text)} is written as a serial number, not as a time`;
  if (isMost(labels, ({ name }) => MORE_TIMES.test(name))) return 'its rows have more columns of times or numbers';
  if (labels.length > 1 && isMost(labels, (label) => lengthOf(label) < 0))
    return 'most of its rows would end before they start';
  for (const [column, place] of [
    ['start', 'first'],
    ['end', 'second'],
  ] as const) {
    const { text } = labels[0]![column];
    if (labels.length >= FEWEST_ROWS && /^\d+$/.test(text) && labels.every((label) => label[column].text === text))
      return `its ${place} column is ${quoteShort(text)} in every row`;
  }
  if (otherRows.length >= Math.max(FEWEST_ROWS, labels.length))
    return `half of its rows or more have no time, as on line ${otherRows[0]!}`;
  return undefined;
}

function isMost(labels: readonly Label[], test: (label: Label) => boolean): boolean {
  return 2 * labels.filter(test).length > labels.length;
}

/** The length in seconds, or NaN unless both times are plain numbers. */
function lengthOf({ start, end }: Label): number {
  return Number(end.text.replace(',', '.')) - Number(start.text.replace(',', '.'));
}
