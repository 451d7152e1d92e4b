/** Where the command's text goes. */
export interface Terminal {
  /** Prints the result. */
  out(text: string): void;
  /** Prints diagnostics and progress. */
  err(text: string): void;
  /** The width of the screen that `err` writes to. It is undefined if `err` writes to a file or a pipe. */
  readonly columns: number | undefined;
  /** The time, in milliseconds. */
  now(): number;
}

/** Writes an amount with its noun, such as `1 track` or `2 tracks`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Lays rows out as an indented table. The last column is free text, and the others are aligned to the right. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]!
    .slice(0, -1)
    .map((_, at) => rows.reduce((widest, row) => Math.max(widest, row[at]!.length), 0));
  return rows.map((row) => `  ${row.map((cell, column) => cell.padStart(widths[column] ?? 0)).join('  ')}`);
}
