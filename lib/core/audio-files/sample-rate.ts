export const LOWEST_SAMPLE_RATE = 1000;
export const HIGHEST_SAMPLE_RATE = 768000;

export function checkSampleRate(sampleRate: number): void {
  if (sampleRate >= LOWEST_SAMPLE_RATE && sampleRate <= HIGHEST_SAMPLE_RATE) return;
  throw new RangeError(
    `A sample rate must be from ${LOWEST_SAMPLE_RATE} to ${HIGHEST_SAMPLE_RATE} Hz, but it is ${String(sampleRate)}`,
  );
}
