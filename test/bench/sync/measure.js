// From a recording to flash minus beep. Times are in seconds unless named Ms.
import { BEEP_LEVEL } from './conditions.js';

const LIT = 128;
/** Sound after this much quiet is a new beep. */
const QUIET = 0.1;
/** Above the jitter of the recorder's timestamps, and below one buffer of any browser. */
const GLITCH_MS = 4;

/** When each lamp came on: half-way between the last grab that shows it dark and the next. Undefined if it never did. */
export function findFlashes(grabs, count) {
  return Array.from({ length: count }, (_, lamp) => {
    const isDark = ({ pixels }) => pixels[Math.floor(((lamp + 0.5) * pixels.length) / count)] < LIT;
    const last = grabs.findLastIndex(isDark);
    return grabs[last] && grabs[last + 1] && (grabs[last].time + grabs[last + 1].time) / 2;
  });
}

/** When each beep first reached half its level. */
export function findBeeps(sound) {
  const onsets = [];
  let lastLoud = -Infinity;
  for (const { time, rate, samples } of sound) {
    samples.forEach((sample, i) => {
      if (Math.abs(sample) < BEEP_LEVEL / 2) return;
      if (time + i / rate - lastLoud > QUIET) onsets.push(time + i / rate);
      lastLoud = time + i / rate;
    });
  }
  return onsets;
}

/** What is wrong with the sound of a take, if anything. The flashes have no say, so a bad result is never retaken. */
export function findGlitch(beeps, expected) {
  if (beeps.length !== expected.length) return `${beeps.length} beeps of ${expected.length}`;
  const slipsMs = beeps.slice(1).map((time, i) => 1000 * Math.abs(time - beeps[i] - (expected[i + 1] - expected[i])));
  const worstMs = Math.max(...slipsMs);
  return worstMs > GLITCH_MS ? `a gap is off by ${worstMs.toFixed(0)} ms` : undefined;
}

function quantile(sorted, share) {
  const place = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

/** Flash minus beep over a take; above 0, the picture is late. With a beep lost or added, none can be paired. */
export function compare(flashes, beeps) {
  if (flashes.length !== beeps.length) return { pairs: 0 };
  const errors = flashes.flatMap((flash, i) => (flash === undefined ? [] : 1000 * (flash - beeps[i])));
  if (errors.length === 0) return { pairs: 0 };
  errors.sort((a, b) => a - b);
  const [p10Ms, medianMs, p90Ms] = [0.1, 0.5, 0.9].map((share) => quantile(errors, share));
  const worstMs = -errors[0] > errors.at(-1) ? errors[0] : errors.at(-1);
  return { pairs: errors.length, medianMs, p10Ms, p90Ms, worstMs };
}
