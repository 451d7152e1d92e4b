const FULL_SCALE_SECONDS = 32;
/** Keeps time 0 apart from silence. */
const PEDESTAL = 1 / 32;

/** A sound whose every sample is its own time. It survives resampling and a browser's stretcher, to within a grain. */
export const timeSignal = (seconds, sampleRate = 48000) => ({
  sampleRate,
  channels: [new Float32Array(seconds * sampleRate).map((_, i) => PEDESTAL + i / sampleRate / FULL_SCALE_SECONDS)],
});

/** The time that a sample of that sound tells; undefined for silence. */
export const timeOfSample = (sample) => (sample > PEDESTAL / 2 ? (sample - PEDESTAL) * FULL_SCALE_SECONDS : undefined);
