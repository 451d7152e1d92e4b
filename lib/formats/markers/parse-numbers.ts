import { FormatError } from '../format-error.js';
import { quoteShort } from '../quote-for-messages.js';

/** The text of a time in a list. */
export interface Cell {
  readonly text: string;
  readonly line: number;
}

/** The decimal mark that the numbers of a list show. It is undefined if they show none. */
export type DecimalMark = '.' | ',' | 'both' | undefined;

const PLAIN = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,3})?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3}){0,4}(?:(?!\1)([.,])\d+)?$/;
/** Matches a number such as `1,234`, whose mark may be a decimal mark or may group thousands. */
export const AMBIGUOUS_NUMBER = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const CLOCK = /^(-?)(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?|60[.,]0+)$/;

/** Trims a cell, and converts full-width digits and punctuation, which East Asian keyboards type, to ASCII. */
export function toCell(text: string, line: number): Cell {
  return { text: text.trim().replace(/[！-～]/g, (wide) => wide.normalize('NFKC')), line };
}

export function isNumber(text: string): boolean {
  return PLAIN.test(text) || GROUPED.test(text);
}

export function findDecimalMark(cells: readonly Cell[]): DecimalMark {
  const [mark, other] = new Set(
    cells.map(({ text }) => (AMBIGUOUS_NUMBER.test(text) ? undefined : markOf(text))).filter(Boolean),
  );
  return other ? 'both' : mark;
}

/** Whether a number is written without decimals, in a list with that decimal mark. */
export function isWhole(text: string, mark: DecimalMark): boolean {
  const own = markOf(text);
  if (AMBIGUOUS_NUMBER.test(text)) return mark !== undefined && mark !== 'both' && mark !== own;
  return own === undefined || !text.includes(own);
}

function markOf(text: string): DecimalMark {
  if (PLAIN.test(text)) return /[.,]/.exec(text)?.[0] as DecimalMark;
  const [, group, decimal] = GROUPED.exec(text) ?? [];
  return (decimal as DecimalMark) ?? (group === '.' ? ',' : group === ',' ? '.' : undefined);
}

/**
 * Parses a number. `mark` is the list's decimal mark, and matters only for an ambiguous number such as `1,234`. If
 * `mark` is `'none'`, the comma or point in that number separates thousands.
 */
export function toNumber({ text, line }: Cell, mark: DecimalMark | 'none'): number {
  let own = markOf(text);
  if (AMBIGUOUS_NUMBER.test(text) && mark !== undefined && mark !== own) {
    if (mark !== 'none') {
      const reason = `The time ${quoteShort(text)} may have a decimal mark or a mark for thousands, since other rows have another decimal mark. Write all times with the same one, and with none for thousands.`;
      throw new FormatError(reason, { line });
    }
    own = undefined;
  }
  return Number(text.replace(/[.,'’\s]/g, (found) => (found === own ? '.' : '')));
}

/** Parses minutes and seconds, with or without hours. */
export function parseClock(text: string): number | undefined {
  const [, sign, hours = '0', minutes, seconds] = CLOCK.exec(text) ?? [];
  if (seconds === undefined) return undefined;
  return (sign ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds.replace(',', '.')));
}
