/** The generated times are whole ticks. A tenth of a second is not exact in binary, so sums of them have rounding errors. */
export const TICKS_PER_SECOND = 10;
export const seconds = (ticks) => ticks / TICKS_PER_SECOND;
export const ticks = (time) => Math.round(time * TICKS_PER_SECOND);

/** Random values that depend only on a seed. */
export function randomOf(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const fraction = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
  const whole = (min, max) => min + Math.floor(fraction() * (max - min + 1));
  const list = (min, max, make) => Array.from({ length: whole(min, max) }, (_, index) => make(index));
  return {
    fraction,
    whole,
    list,
    chance: (share) => fraction() < share,
    pick: (...options) => options[whole(0, options.length - 1)],
    /** A time in seconds, from `min` to `max` ticks. */
    time: (min, max) => seconds(whole(min, max)),
    /** Up to `count` different times in order. */
    times: (count, min, max) => [...new Set(list(1, count, () => whole(min, max)))].sort((a, b) => a - b).map(seconds),
    shuffled: (items) =>
      items
        .map((item) => [fraction(), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
  };
}

/** Runs a check with the seeds from 0 on, and names the seed if it fails. Returns what the checks return. */
export async function forEachSeed(count, check) {
  const results = [];
  for (let seed = 0; seed < count; seed++) {
    try {
      results.push(await check(seed));
    } catch (error) {
      throw Object.assign(error, { message: `Seed ${seed}: ${error.message}` });
    }
  }
  return results;
}
