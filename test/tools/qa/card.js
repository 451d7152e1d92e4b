/** Documents that flash and beep, and how a video of one is judged. */

/** 1 kHz for 50 ms. */
export const BEEP = {
  sampleRate: 48000,
  channels: [Float32Array.from({ length: 2400 }, (_, i) => 0.5 * Math.sin((2 * Math.PI * i) / 48))],
};

export const MARKUP = '</td></bdi><img src=x onerror="window.injected=1"><script>window.injected=1</script> &amp; \'"';

export const beepTrack = (times, mode = 'trigger') => ({
  type: 'audio',
  name: 'beeps',
  mode,
  content: 'effects',
  clips: times.map((at) => ({ src: 'beep.wav', at })),
});

export const flashTrack = (times, length = 0.15) => ({
  type: 'property',
  target: 'card.flash',
  keys: [
    [0, 0],
    ...times.flatMap((at) => [
      [at, 1],
      [at + length, 0],
    ]),
  ].map(([at, value]) => ({ at, value, ease: 'step' })),
});

/** A file's times are whole milliseconds, a beep takes a moment to reach its level, and a resampler delays it. */
export const SLACK_MS = 3;

/** For each beep, how many milliseconds later the nearest flash starts, and the length of the frame before that. */
export function offsets(flashes, beeps) {
  return beeps.map((beep) => {
    const [{ seconds, gap }] = flashes.toSorted((a, b) => Math.abs(a.seconds - beep) - Math.abs(b.seconds - beep));
    return { ms: (seconds - beep) * 1000, frameMs: gap * 1000 };
  });
}

/** Whether a flash that is due `expectedMs` after its beep came within one frame of that. */
export const isOnTime = ({ ms, frameMs }, expectedMs = 0) =>
  Math.abs(ms - expectedMs) <= Math.max(frameMs, 1000 / 60) + SLACK_MS;
