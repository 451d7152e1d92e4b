import { BehaviorSubject, type Observable } from 'rxjs';

/** A value that is emitted when it changes. If a handler sets it again, every handler still gets the final value last. */
export class LatestValue<Value = number> {
  readonly observable: Observable<Value>;
  readonly #subject: BehaviorSubject<Value>;
  /** Whether its handlers are running. */
  isEmitting = false;
  #isClosing = false;

  constructor(public value: Value) {
    this.#subject = new BehaviorSubject(value);
    this.observable = this.#subject.asObservable();
  }

  set(value: Value): void {
    if (value === this.value) return;
    this.value = value;
    if (this.isEmitting) return;
    this.isEmitting = true;
    while (this.#subject.value !== this.value) this.#subject.next(this.value);
    this.isEmitting = false;
    if (this.#isClosing) this.#subject.complete();
  }

  /** Completes the observable. If a handler calls this, the last value is emitted first. */
  close(): void {
    this.#isClosing = true;
    if (!this.isEmitting) this.#subject.complete();
  }
}
