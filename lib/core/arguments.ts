/** Checks a time that the game passes in. Throws for NaN, the infinities and anything that is not a number. */
export function checkFinite(value: number, name: string): number {
  if (!Number.isFinite(value)) throw new RangeError(`${name} must be a finite number, but it is ${String(value)}.`);
  return value;
}

/** Whether a value is an object that is not a list. */
export function isRecord(input: unknown): input is Record<string, unknown> {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}

export function checkSeconds(seconds: number, name: string): number {
  if (checkFinite(seconds, name) < 0) throw new RangeError(`${name} must be 0 or more seconds, but it is ${seconds}.`);
  return seconds;
}
