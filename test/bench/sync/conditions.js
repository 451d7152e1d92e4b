// What is played, and under what circumstances. Times are in seconds.

export const BEEPS = 20;
const BEEP_SECONDS = 0.02;
const BEEP_HZ = 1000;
export const BEEP_LEVEL = 0.5;
const TAIL = 0.3;

/** A whole number of 60 Hz frames plus the golden section of one, so that the beeps fall evenly across a frame. */
const gapOf = (frames) => (frames + (3 - Math.sqrt(5)) / 2) / 60;

/**
 * `stalls` gives the length of a blocked frame that follows a flash, by the flash's index. `switchAt` is when the
 * sound moves to another device. `firstBeep` and `gap` are in real time, whatever the dilation.
 *
 * Once a frame has come late, Chromium shows every frame one refresh later, until the page stops drawing. Left to
 * chance, that moves a take by 17 ms. So a take starts with a late frame, as a game that has loaded a scene does, or
 * with `startsIdle` from a break in the drawing. Then a frame is on this screen, which has no vsync, almost at once.
 */
export const CONDITIONS = {
  interactive: {},
  playback: { latencyHint: 'playback' },
  'hint-0.2': { latencyHint: 0.2 },
  stalls: { stalls: { 1: 0.1, 3: 0.5, 5: 0.25, 7: 0.8, 9: 0.15, 11: 0.4, 13: 0.2, 15: 0.6, 17: 0.3 } },
  'dilation-10': { dilation: 10, firstBeep: 1, gap: gapOf(48) },
  'device-change': { switchAt: 1, firstBeep: 3 },
  'from-idle': { startsIdle: true },
};

/** A condition with its defaults, its `duration` and the time of each beep. Those two are in story time. */
export function scoreOf(condition) {
  const { latencyHint = 'interactive', dilation = 1, stalls = {}, firstBeep = 0.5, gap = gapOf(18) } = condition;
  const times = [firstBeep];
  // The next beep waits out a stall, since no player can flash during one.
  while (times.length < BEEPS) times.push(times.at(-1) + gap + (stalls[times.length - 1] ?? 0));
  const beeps = times.map((time) => time / dilation);
  return { ...condition, latencyHint, dilation, stalls, beeps, duration: beeps.at(-1) + TAIL / dilation };
}

/** The one soundtrack that every player gets. Each beep starts at its peak, so that its onset is not in doubt. */
export function soundtrackOf({ beeps, duration }, rate) {
  const samples = new Float32Array(Math.ceil(duration * rate));
  const length = BEEP_SECONDS * rate;
  const beep = Float32Array.from(
    { length },
    (_, i) => BEEP_LEVEL * Math.cos((2 * Math.PI * BEEP_HZ * i) / rate) * Math.min(1, 4 * (1 - i / length)),
  );
  for (const time of beeps) samples.set(beep, Math.round(time * rate));
  return samples;
}
