import { printable } from '../../formats/index.js';

/** Where the command's text goes. */
export interface Terminal {
  /** The result. */
  out(text: string): void;
  /** Problems and progress. */
  err(text: string): void;
  /** The width of the screen that `err` writes to; undefined if that is a file or a pipe. */
  readonly columns: number | undefined;
  /** In milliseconds. */
  now(): number;
}

export function printableJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).replace(/[^\n]+/g, printable)}\n`;
}

/** `1 track`, `2 tracks`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Rows in columns, indented. Numbers line up on the right, and the last column is free text. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]!.map((_, column) => rows.reduce((widest, row) => Math.max(widest, row[column]!.length), 0));
  return rows.map((row) => {
    const cells = row.map((cell, column) => (column < row.length - 1 ? cell.padStart(widths[column]!) : cell));
    return `  ${cells.join('  ')}`;
  });
}
