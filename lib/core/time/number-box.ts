/**
 * A number that functions convert in place. A JavaScript engine allocates every fractional number that crosses a call
 * which it did not inline, and the audio thread must not allocate; so there, times travel in one of these. The methods
 * named `to...` take one, and those that return a number are the same thing for everyone else.
 */
export class NumberBox {
  value = 0.5;

  /** For code that may allocate. */
  load(value: number): this {
    this.value = value;
    return this;
  }
}
