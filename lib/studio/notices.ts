import { signal } from '@preact/signals';

const MOST_SHOWN = 4;

/** Messages that stay on the page until they are dismissed. */
export class Notices {
  readonly list = signal<readonly string[]>([]);

  add(message: string): void {
    this.list.value = [...this.list.peek().filter((other) => other !== message), message].slice(-MOST_SHOWN);
  }

  dismiss(message: string): void {
    this.list.value = this.list.peek().filter((other) => other !== message);
  }
}
