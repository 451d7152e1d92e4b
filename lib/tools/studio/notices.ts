import { computed, effect, signal } from '@preact/signals';

const MOST_SHOWN = 4;

/** Whether a message is still true. It is asked again whenever a signal that it has read changes. */
export type Condition = () => boolean;

/** What ends a notice before the user dismisses it. */
export interface NoticeLife {
  /** What the notice is about, such as `file:take.wav`. {@link Notices.end} ends all notices with a key. */
  readonly key?: string;
  /** The notice ends, for good, the first time that this is false. */
  readonly holds?: Condition;
}

interface Notice {
  readonly message: string;
  readonly key: string | undefined;
  stopWatching?: () => void;
}

/** Messages that stay on the page until they stop being true or are dismissed. */
export class Notices {
  readonly #shown = signal<readonly Notice[]>([]);
  readonly list = computed((): readonly string[] => this.#shown.value.map(({ message }) => message));

  add(message: string, { key, holds }: NoticeLife = {}): void {
    const notice: Notice = { message, key };
    this.#show([...this.#shown.peek().filter((other) => other.message !== message), notice].slice(-MOST_SHOWN));
    if (holds) notice.stopWatching = whenFalse(holds, () => this.#remove((other) => other === notice));
  }

  end(key: string): void {
    this.#remove((notice) => notice.key === key);
  }

  dismiss(message: string): void {
    this.#remove((notice) => notice.message === message);
  }

  dispose(): void {
    this.#show([]);
  }

  #remove(isOver: (notice: Notice) => boolean): void {
    const shown = this.#shown.peek();
    if (shown.some(isOver)) this.#show(shown.filter((notice) => !isOver(notice)));
  }

  #show(notices: readonly Notice[]): void {
    for (const notice of this.#shown.peek()) if (!notices.includes(notice)) notice.stopWatching?.();
    this.#shown.value = notices;
  }
}

/** Calls `end` once, as soon as a condition is false. Returns a function that stops watching. */
export function whenFalse(holds: Condition, end: () => void): () => void {
  let hasEnded = false;
  return effect(() => {
    if (hasEnded || holds()) return;
    hasEnded = true;
    end();
  });
}
