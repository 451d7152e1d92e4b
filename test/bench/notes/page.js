import { edgesOf, openRampBand, perform, worstMs } from '../../adapters/tone/band.js';
import { openMixer, script } from '../../adapters/tone/rig.js';

function stall(seconds) {
  for (const until = performance.now() + seconds * 1000; performance.now() < until;);
}

/** Plays twelve notes on each of four instruments in real time, and measures their edges against the mixer's clicks. */
globalThis.measure = async (first) => {
  const { director, heard } = await openRampBand(await openMixer(first, { limiter: true }));
  const steps = script(
    [0.2, () => stall(0.3)],
    [0.55, () => director.setDilation(2, { ramp: 0.2 })],
    [0.8, () => director.setDilation(0.8)],
  );
  await perform(director, steps);
  const { clicks, played } = await heard();
  return Math.max(...played.map(([, notes]) => worstMs(edgesOf(notes), clicks))).toFixed(2);
};
