/** Tells whether a recording holds one unbroken sine tone. */

/** An error below this share of the tone's amplitude (-60 dB) is not heard. One lost sample of a tone is far above it. */
export const UNBROKEN = 0.001;

/**
 * Measures the `seconds` that follow the first sound in `signal`. A sine of `hz` is fitted to their first tenth of a
 * second, and continued. `error` is the recording's largest distance from that sine, as a share of the sine's
 * amplitude, and `errorAt` is its time. A gap, a click, a dip and a slip of the phase all show in it, and so does a
 * recording that ends early. `onset` is the frame of the first sound.
 */
export function measureTone(signal, { hz, seconds, sampleRate = 48000 }) {
  const onset = signal.findIndex((sample) => sample !== 0);
  if (onset < 0) throw new Error('The recording is silent.');
  // The first 10 ms may hold a fade-in.
  const first = onset + Math.round(0.01 * sampleRate);
  const fitted = Math.round((Math.round(0.1 * hz) * sampleRate) / hz);
  const phase = (frame) => (2 * Math.PI * hz * (frame - first)) / sampleRate;
  let [sine, cosine] = [0, 0];
  for (let frame = first; frame < first + fitted; frame++) {
    sine += (2 * signal[frame] * Math.sin(phase(frame))) / fitted;
    cosine += (2 * signal[frame] * Math.cos(phase(frame))) / fitted;
  }
  const amplitude = Math.hypot(sine, cosine);
  let worst = { error: 0, errorAt: 0 };
  for (let frame = first; frame < onset + seconds * sampleRate; frame++) {
    const expected = sine * Math.sin(phase(frame)) + cosine * Math.cos(phase(frame));
    const error = Math.abs((signal[frame] ?? 0) - expected) / amplitude;
    if (!(error <= worst.error)) worst = { error, errorAt: (frame - onset) / sampleRate };
  }
  return { ...worst, amplitude, onset };
}

/** Keeps the main thread busy, so that it draws no frame and takes no message. */
export function blockMainThread(ms) {
  for (const end = performance.now() + ms; performance.now() < end;);
}
