import { expect, test } from 'vitest';
import { edgesOf, openBand, perform, run, worstMs } from './band.js';
import { ON_A_BUSY_MACHINE, openMixer, script, stall } from './rig.js';

test.each(['Tone', 'the mixer'])(
  'on a context made by %s, notes start and end within 2 ms of their clicks, across a ramp, live dilation and a stall',
  ON_A_BUSY_MACHINE,
  async (first) => {
    const mixer = await openMixer(first, { limiter: true });
    const { director, heard, warnings } = await openBand(mixer, run(0, 12, 0.1), {
      duration: 1.2,
      dilation: [{ from: 0.13, to: 0.53, speed: 0.3, ramp: 0.15 }],
    });
    const steps = script(
      [0.2, () => stall(0.3)],
      [0.55, () => director.setDilation(2, { ramp: 0.2 })],
      [0.8, () => director.setDilation(0.8)],
    );
    await perform(director, steps);
    const { clicks, played } = await heard();

    expect([clicks.length, warnings]).toEqual([24, []]);
    for (const [name, notes] of played) {
      const starts = worstMs(
        notes.map(({ start }) => start),
        clicks.filter((_, index) => index % 2 === 0),
      );
      console.info(
        `${name}: starts within ${starts.toFixed(3)} ms, all edges ${worstMs(edgesOf(notes), clicks).toFixed(3)} ms`,
      );
      expect(worstMs(edgesOf(notes), clicks), name).toBeLessThan(2);
      expect(Math.max(...notes.map(({ peak }) => peak)), name).toBeLessThan(1.1);
    }
  },
);
