import type { Remarks } from './remarks.js';

/** Throws a `RangeError` unless an option `isValid`. `wanted` says what would be. */
export function checkOption(name: string, value: unknown, isValid: boolean, wanted: string, remarks: Remarks): void {
  if (isValid) return;
  const given = typeof value === 'number' ? value : JSON.stringify(value);
  throw new RangeError(`The value of ${remarks.option(name)} must be ${wanted}, but it is ${given}.`);
}

export function checkOneOf(name: string, value: unknown, words: readonly unknown[], remarks: Remarks): void {
  checkOption(name, value, words.includes(value), `one of ${words.join(', ')}`, remarks);
}
