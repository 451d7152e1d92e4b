import type { Outcome } from './frame.js';

/** The promise that `play()` returns. It records whether any code waits for it, since that code may start another play. */
export class OutcomePromise extends Promise<Outcome> {
  /** Set by `await`, `then`, `catch`, `finally`, `Promise.all` and the like, which all call `then` on a subclass of Promise. */
  isAwaited = false;

  /** The promises that `then` returns are plain ones. */
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  override then<Fulfilled = Outcome, Rejected = never>(
    onFulfilled?: ((outcome: Outcome) => Fulfilled | PromiseLike<Fulfilled>) | null,
    onRejected?: ((reason: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<Fulfilled | Rejected> {
    this.isAwaited = true;
    return super.then(onFulfilled, onRejected);
  }
}
