import { printable } from '../../formats/index.js';
import type { Terminal } from './terminal.js';

/** Work that is over sooner than this shows nothing. A screen is redrawn often, and a log gets a line now and then. */
const ON_SCREEN = { firstMs: 500, everyMs: 100 };
const IN_A_LOG = { firstMs: 2000, everyMs: 5000 };
const CLEAR_LINE = '\r\x1b[K';

/** Says how far long work has got, on standard error. */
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

  /** `share` runs from 0 to 1, if it is known. */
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

  /** Before anything else is printed. */
  clear(): void {
    if (this.#isOnScreen) this.terminal.err(CLEAR_LINE);
    this.#isOnScreen = false;
  }
}
