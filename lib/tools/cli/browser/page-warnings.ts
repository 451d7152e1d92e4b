import type { Page } from 'playwright-core';
import type { Code } from '../document/findings.js';
import { briefly } from './launch.js';

export interface PageWarning {
  readonly code: Code;
  readonly message: string;
}

/** The rest of a page's console is the game's own, or the browser's. */
const KNOWN_SOURCE = /^(twopop: |THREE\.|KTX2Loader)/;

/** Gathers the warnings of a play, each once: the director's, three.js's, and what the page throws. */
export class PageWarnings {
  readonly #byMessage = new Map<string, PageWarning>();

  get list(): PageWarning[] {
    return [...this.#byMessage.values()];
  }

  /** The director's own code replaces that of a copy on the console. */
  add({ code, message }: PageWarning): void {
    if (code !== 'console' || !this.#byMessage.has(message)) this.#byMessage.set(message, { code, message });
  }

  watch(page: Page): void {
    page.on('console', (entry) => {
      if (['warning', 'error'].includes(entry.type()) && KNOWN_SOURCE.test(entry.text()))
        this.add({ code: 'console', message: entry.text().replace(/^twopop: /, '') });
    });
    page.on('pageerror', (error) => this.add({ code: 'console', message: `The page threw: ${briefly(error)}.` }));
  }
}
