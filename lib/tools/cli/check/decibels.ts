/** To a tenth of a decibel; undefined for silence, which JSON has no number for. */
export function tenths(decibels: number): number | undefined {
  return Number.isFinite(decibels) ? Math.round(decibels * 10) / 10 + 0 : undefined;
}

export function decibelsOf(gain: number): number {
  return 20 * Math.log10(gain);
}
