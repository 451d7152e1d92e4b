import { BehaviorSubject, type Observable } from 'rxjs';

/** A number that emits when it changes. A handler may set it again, and every handler still ends on the true value. */
export class LatestValue {
  readonly observable: Observable<number>;
  readonly #subject: BehaviorSubject<number>;
  #isEmitting = false;

  constructor(public value: number) {
    this.#subject = new BehaviorSubject(value);
    this.observable = this.#subject.asObservable();
  }

  set(value: number): void {
    this.value = value;
    if (this.#isEmitting) return;
    this.#isEmitting = true;
    while (this.#subject.value !== this.value) this.#subject.next(this.value);
    this.#isEmitting = false;
  }

  close(): void {
    this.#subject.complete();
  }
}
