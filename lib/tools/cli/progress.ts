import { printable } from '../../formats/index.js';
import type { Terminal } from './terminal.js';

/** When progress is first shown, and how often after that. A screen is redrawn often, and a log gets few lines. */
const ON_SCREEN = { firstMs: 500, everyMs: 100 };
const IN_A_LOG = { firstMs: 2000, everyMs: 5000 };
const CLEAR_LINE = '\r\x1b[K';

/** Shows the progress of long work on standard error. */
export class Progress {
  readonly #pace: typeof ON_SCREEN;
  #dueMs: number;
  #isOnScreen = false;

  constructor(
    private readonly terminal: Terminal,
    isQuiet: boolean,
  ) {
    this.#pace = terminal.columns === undefined ? IN_A_LOG : ON_SCREEN;
    this.#dueMs = isQuiet ? Infinity : terminal.now() + this.#pace.firstMs;
  }

  /** `share` is the part of the work that is done, from 0 to 1, if that is known. */
  show(work: string, share?: number): void {
    const { columns } = this.terminal;
    const nowMs = this.terminal.now();
    if (nowMs < this.#dueMs) return;
    this.#dueMs = nowMs + this.#pace.everyMs;
    const percent = share === undefined ? '' : `${Math.floor(100 * Math.min(1, share))} %`;
    const line = `${percent.padStart(5)} ${printable(work)}`;
    this.#isOnScreen = columns !== undefined;
    this.terminal.err(columns === undefined ? `${line}\n` : CLEAR_LINE + line.slice(0, columns - 1));
  }

  /** Removes the progress line. Call it before anything else is printed. */
  clear(): void {
    if (this.#isOnScreen) this.terminal.err(CLEAR_LINE);
    this.#isOnScreen = false;
  }
}
