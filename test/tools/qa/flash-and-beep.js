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

/**
 * A third of a frame. A file's times are whole milliseconds, a beep takes a moment to reach its level, and the capture
 * and the mixer each estimate for themselves what is being heard.
 */
const SLACK_MS = 1000 / 180;

/** For each beep, how many milliseconds later the nearest flash starts. */
export function offsets(flashes, beeps) {
  return beeps.map((beep) => {
    const [{ seconds }] = flashes.toSorted((a, b) => Math.abs(a.seconds - beep) - Math.abs(b.seconds - beep));
    return { ms: (seconds - beep) * 1000 };
  });
}

/**
 * Judges the flashes of a capture by the trace of the same play. A frame that a busy machine draws late is stamped late,
 * and a flash can start only with a frame, so the trace says how long after its beep each flash must
 * start. A flash that fell between two frames must be missing. `cards` are the story times of the flashes, each with
 * the time in the video at which that story time is heard.
 */
export function judgeFlashes(flashes, cards, { frames }, { length = 0.15, runningTime = (time) => time } = {}) {
  const isLit = (frame, at) =>
    frame.pictureTime + 1e-9 >= at && runningTime(frame.pictureTime) < runningTime(at) + length;
  return cards.map(({ at, heardAt }) => {
    const index = frames.findIndex(({ pictureTime, state }) => state !== 'idle' && pictureTime + 1e-9 >= at);
    const { heardTime, driftMs, overdueMs = 0 } = frames[index];
    const lateMs = (runningTime(heardTime) - runningTime(at)) * 1000;
    const [{ ms }] = offsets(flashes, [heardAt + lateMs / 1000]);
    const starts = isLit(frames[index], at) && !cards.some((other) => isLit(frames[index - 1], other.at));
    return { at, lateMs, errorMs: ms, posedDriftMs: driftMs + overdueMs, isRight: starts === Math.abs(ms) <= SLACK_MS };
  });
}

/** The judged flashes that are not where the trace puts them, or whose frame was not posed for the sound being heard. */
export const outOfSync = (judged) =>
  judged.filter(({ isRight, posedDriftMs }) => !isRight || Math.abs(posedDriftMs) > 0.01);
