/** With a device's own latency on top, a larger offset would outlast the picture's wait for a seek to be heard. */
const LARGEST_OFFSET = 1;

/** Checks a value for `ClockSource.audioOffset`. */
export function checkAudioOffset(seconds: number): number {
  if (typeof seconds === 'number' && Math.abs(seconds) <= LARGEST_OFFSET) return seconds;
  throw new RangeError(
    `audioOffset must be from -1 to 1 seconds, but it is ${String(seconds)}. If that is milliseconds, divide it by 1000.`,
  );
}
