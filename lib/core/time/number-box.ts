/**
 * A mutable number that functions convert in place. A JavaScript engine allocates memory for each fractional number
 * that is passed to or returned from a call which it has not inlined. The audio thread and the frame loop must not
 * allocate, so they pass times in a box. Methods named `to...` take a box, and most have a twin that takes and returns
 * a plain number.
 */
export class NumberBox {
  /** It starts as a fraction, so that the engine stores the field as a floating-point number from the start. */
  value = 0.5;

  /** Sets the value. The call itself may allocate, so code that must not allocate assigns `value` instead. */
  load(value: number): this {
    this.value = value;
    return this;
  }
}
