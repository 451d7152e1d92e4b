/** Returns an option's value, or throws an error that gives its valid range. */
export function checkRange(name: string, value: number, least: number, most: number, unit: string): number {
  if (Number.isFinite(value) && value >= least && value <= most) return value;
  const range = most === Infinity ? `${least} or more` : `from ${least} to ${most}`;
  throw new RangeError(`${name} must be ${range} ${unit}, but it is ${String(value)}.`);
}
