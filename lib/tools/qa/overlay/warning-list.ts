import type { Subscription } from 'rxjs';
import type { Warning } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';
import { make } from './dom.js';

const MOST_SHOWN = 5;
/** Warnings with these codes describe a temporary state of a play, so they are shown only while they are active. */
const STATE_CODES = /^(audio-(?!restarted)|autoplay-blocked|no-position|no-update|not-looped)/;

/**
 * Lists the warnings that are true now, and then the other warnings of the latest play. Warnings about the document,
 * its files and its targets stay after that play too, so that a tester has time to read them.
 */
export class WarningList {
  readonly element = make('ul', { id: 'warnings', ariaLabel: 'Warnings' });
  #active: readonly Warning[] = [];
  /** The messages that stay until the next play, the newest first. */
  #kept: readonly string[] = [];

  /** Shows a director's warnings, until the subscription ends. */
  watch(director: Director): Subscription {
    const subscription = director.activeWarnings$.subscribe((active) => {
      const ended = director.status.play ? this.#active.map(({ message }) => message) : [];
      const isOver = (message: string): boolean =>
        ended.includes(message) && !active.some((warning) => warning.message === message);
      this.#active = active;
      this.#show(this.#kept.filter((message) => !isOver(message)));
    });
    this.#show([...new Set([...director.activeWarnings.filter(isKept).map(({ message }) => message), ...this.#kept])]);
    const onWarning = (warning: Warning): void => {
      if (isKept(warning)) this.#show([warning.message, ...this.#kept.filter((other) => other !== warning.message)]);
    };
    subscription.add(director.observe({ onPlay: () => this.#show([]), onWarning }));
    return subscription;
  }

  #show(kept: readonly string[]): void {
    // The list is limited, because a handler may throw an error with a different message in every frame.
    this.#kept = kept.slice(0, MOST_SHOWN);
    const messages = [...new Set([...this.#active.map(({ message }) => message), ...this.#kept])];
    const lines = messages.slice(0, MOST_SHOWN);
    if (messages.length > MOST_SHOWN) lines.push('There are more warnings than fit here.');
    this.element.replaceChildren(...lines.map((line) => make('li', {}, line)));
  }
}

function isKept({ code }: Warning): boolean {
  return !STATE_CODES.test(code);
}
