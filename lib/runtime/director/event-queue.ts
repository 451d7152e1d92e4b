import { Observable, type Observer, Subject, type Subscription } from 'rxjs';

/** Passes a handler's exception to `onThrow`. RxJS would rethrow it from a timer, which ends a Node process. */
class GuardedObservable<Value> extends Observable<Value> {
  constructor(
    events: Observable<Value>,
    private readonly onThrow: (cause: unknown, value: Value) => void,
  ) {
    super((subscriber) => events.subscribe(subscriber));
  }

  override subscribe(
    handler?: Partial<Observer<Value>> | ((value: Value) => void) | null,
    error?: ((error: unknown) => void) | null,
    complete?: (() => void) | null,
  ): Subscription {
    // An RxJS operator's subscriber catches its own errors. Pass it on unwrapped, or it could not unsubscribe.
    if (handler && 'closed' in handler) return super.subscribe(handler);
    const observer = handler && typeof handler === 'object' ? handler : { next: handler, error, complete };
    return super.subscribe({
      next: (value) => {
        try {
          observer.next?.(value);
        } catch (cause) {
          this.onThrow(cause, value);
        }
      },
      complete: () => observer.complete?.(),
    });
  }
}

/**
 * Holds events until the director is in a consistent state. A handler may then call any command, and the queued events
 * are still delivered once and in order.
 */
export class EventQueue<Value> {
  readonly observable: Observable<Value>;
  /** The event whose handlers are running. */
  current: Value | undefined;

  readonly #subject = new Subject<Value>();
  readonly #queue: (Value | undefined)[] = [];
  #count = 0;
  #isClosing = false;

  /** `onDeliver` is given each event just before the subscribers are. */
  constructor(
    onThrow?: (cause: unknown, value: Value) => void,
    private readonly onDeliver?: (value: Value, hasSubscribers: boolean) => void,
  ) {
    this.observable = onThrow ? new GuardedObservable(this.#subject, onThrow) : this.#subject.asObservable();
  }

  /** The events whose handlers have yet to start. */
  get undelivered(): Value[] {
    return this.#queue.filter((value) => value !== undefined);
  }

  add(value: Value): void {
    this.#queue[this.#count++] = value;
  }

  deliver(): void {
    if (this.current !== undefined) return;
    for (let i = 0; i < this.#count; i++) {
      this.current = this.#queue[i];
      this.#queue[i] = undefined;
      this.onDeliver?.(this.current!, this.#subject.observed);
      // RxJS allocates in `next`, even when nobody has subscribed.
      if (this.#subject.observed) this.#subject.next(this.current!);
    }
    this.#count = 0;
    this.current = undefined;
    if (this.#isClosing) this.#subject.complete();
  }

  /** Delivers the queued events, and completes the observable. */
  close(): void {
    this.#isClosing = true;
    this.deliver();
  }
}
