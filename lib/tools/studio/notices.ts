import { computed, effect, signal } from '@preact/signals';

/** Tells whether a message is still true. It is evaluated again whenever a signal that it reads changes. */
export type Condition = () => boolean;

interface Notice {
  readonly message: string;
  /** What the notice is about, such as `scene`, for {@link Notices.end}. */
  readonly key?: string;
  /** The notice is removed the first time that this returns false. */
  readonly holds?: Condition;
}

/** Messages that are shown until they stop being true, are dismissed, or make way for newer ones. */
export class Notices {
  readonly #shown = signal<readonly Notice[]>([]);
  readonly list = computed(() => this.#shown.value.map(({ message }) => message));
  readonly dispose = effect(() => this.#remove(({ holds }) => holds?.() === false, this.#shown.value));

  constructor(private readonly mostShown = 4) {}

  add(message: string, options?: Omit<Notice, 'message'>): void {
    const others = this.#shown.peek().filter((other) => other.message !== message);
    this.#shown.value = [...others, { message, ...options }].slice(-this.mostShown);
  }

  /** Removes all notices with a key. */
  end(key: string): void {
    this.#remove((notice) => notice.key === key);
  }

  dismiss(message: string): void {
    this.#remove((notice) => notice.message === message);
  }

  #remove(isOver: (notice: Notice) => boolean, shown = this.#shown.peek()): void {
    if (shown.some(isOver)) this.#shown.value = shown.filter((notice) => !isOver(notice));
  }
}
