/** Labels are read by position. These refuse a table that only looks like them. */
import { FormatError } from '../format-error.js';
import type { ImportOptions } from '../import-options.js';
import { mention } from '../mention.js';
import type { Cell } from './numbers.js';
import type { Row } from './table.js';

const START = /^(start|begin|onset|from|in|time)/i;
const LENGTH = /^(duration|length|dur(?![a-z]))/i;
const OTHER_UNIT = /(?<![a-z])(ms|msecs?|milli[a-z]*|samples?|frames?|min(ute)?s?)(?![a-z])/i;
const NUMBER_FIRST = /^\d+([.,:]\d+)*[\t;,|]/;
/** Whole seconds past this are rarer than milliseconds. */
const MOST_WHOLE_SECONDS = 999;
const RETITLE = 'Title the columns "Name", "Start" and "End" or "Length", and they are read in any order.';

export interface Label {
  readonly name: string;
  readonly start: Cell;
  readonly end: Cell;
}

/** `header` is the row above the first label. */
export function checkHeader(header: Row): void {
  const titles = header.cells.map((cell) => cell.trim()).filter(Boolean);
  const [first = '', second = ''] = titles;
  const refuse = (reason: string): never => {
    throw new FormatError(reason, { line: header.line });
  };
  if (titles.length < 2) return;
  if (LENGTH.test(second) || (START.test(second) && !START.test(first)))
    refuse(`The second column of labels is their end, but here it is ${mention(second)}. ${RETITLE}`);
  const counted = [first, second].find((title) => OTHER_UNIT.test(title));
  if (counted !== undefined && START.test(first))
    refuse(`Labels are in seconds, but a column here is ${mention(counted)}. Convert the times to seconds.`);
}

export function checkTimes(labels: readonly Label[], { timeUnit }: ImportOptions): void {
  const [first] = labels;
  if (!first) return;
  const areNumbered = labels.every(
    ({ start, name }, index) =>
      /^[01]$/.test(first.start.text) &&
      start.text === String(Number(first.start.text) + index) &&
      NUMBER_FIRST.test(name),
  );
  if (areNumbered && timeUnit !== 'seconds') {
    throw new FormatError(
      'The first column seems to number the rows, and labels start with their time. Remove it or, if it is times, set the option "timeUnit" to seconds.',
      { line: first.start.line },
    );
  }

  const cells = labels.flatMap(({ start, end }) => [start, end]);
  const large = cells.find(({ text }) => Number(text) > MOST_WHOLE_SECONDS);
  if (large && timeUnit !== 'seconds' && cells.every(({ text }) => /^\d+$/.test(text))) {
    throw new FormatError(
      `The time ${mention(large.text)} is a whole number, as all here are, so it may be milliseconds or samples. Convert the times to seconds or, if they are seconds, set the option "timeUnit" to that.`,
      { line: large.line },
    );
  }
}
