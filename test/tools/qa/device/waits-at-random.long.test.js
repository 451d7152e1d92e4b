import fc from 'fast-check';
import { createMixer } from 'twopop/audio';
import { expect, test } from 'vitest';
import { rig, timelineOf } from '../../../support/play.js';
import { waitTrack } from '../../../support/scripts.js';
import { clockFile, TestDevice } from '../../../support/virtual-device.js';

const RUNS = Math.ceil(Number(process.env.TWOPOP_PLAYTHROUGHS ?? 300) / 3);
const CLOCK = clockFile(5);
const tenths = (min, max) => fc.integer({ min, max }).map((count) => count / 10);

const plays = fc.record({
  latency: fc.constantFrom(0.02, 0.06, 0.25),
  waits: fc.array(fc.record({ gap: tenths(0, 6), length: fc.oneof(fc.constant(0), tenths(2, 5)) }), {
    minLength: 1,
    maxLength: 3,
  }),
  slow: fc.record({ from: tenths(0, 20), speed: fc.constantFrom(0.3, 1, 2) }),
  acts: fc.array(
    fc.record({
      afterMs: fc.integer({ min: 0, max: 700 }),
      kind: fc.constantFrom('release', 'release', 'early', 'pause', 'hitch', 'dilate', 'seek', 'reload'),
      amount: tenths(1, 30),
    }),
    { maxLength: 10, size: 'max' },
  ),
});

test(
  'whatever the game does around waits, the picture stays on its sound, and neither passes one that is held',
  async () => {
    const seen = { held: 0, onSound: 0, frames: 0 };
    await fc.assert(
      fc.asyncProperty(plays, async ({ latency, waits: spacing, slow, acts }) => {
        let end = 0;
        const waits = spacing.map(({ gap, length }, index) => ({
          name: `w${index}`,
          at: end + gap,
          to: (end += gap + length),
        }));
        const timeline = timelineOf({
          duration: 3.5,
          dilation: [{ from: slow.from, to: slow.from + 0.5, speed: slow.speed }],
          tracks: [{ type: 'audio', mode: 'varispeed', clips: [{ src: 'clock', at: 0 }] }, waitTrack(...waits)],
        });
        const device = new TestDevice({ latency });
        const audio = createMixer({ context: device.context, load: () => CLOCK, limiter: false });
        await audio.preload(timeline);
        const play = rig(timeline, { audio }, device);
        const { director } = play;
        let current;
        director.wait$.subscribe((wait) => (current = wait));

        /** The waits that hold, by this test's own account. */
        let holding = waits;
        const early = new Set();
        let unsettledUntil = 0;
        const step = (ms = 1000 / 60) => {
          const { storyTime, state, driver } = play.step(ms);
          const limit = holding.find((wait) => !early.has(wait.name))?.to ?? Infinity;
          expect(storyTime).toBeLessThanOrEqual(limit + 1e-9);
          if (state === 'finished' || device.nowMs < unsettledUntil) return;
          // The filter of a varispeed stem rings at the seam of a range.
          const isAtEdge =
            storyTime > 3.45 || waits.some(({ at, to }) => [at, to].some((time) => Math.abs(storyTime - time) < 0.05));
          if (state === 'waiting') expect(device.sample).toBe(0);
          else if (!isAtEdge && driver === 'audio') expect(Math.abs(device.sample - storyTime)).toBeLessThan(0.003);
          seen.held += state === 'waiting';
          seen.onSound += driver === 'audio';
          seen.frames++;
        };
        const release = () => {
          holding = holding.filter((wait) => wait.name !== current?.name);
          director.release();
        };

        play.start();
        unsettledUntil = device.nowMs + 1000 * latency + 50;
        for (const { afterMs, kind, amount } of acts) {
          for (let ms = 0; ms < afterMs; ms += 17) step();
          if (director.state === 'finished') break;
          if (kind === 'hitch') step(amount * 1000);
          else if (kind === 'dilate') director.setDilation(Math.max(0.5, amount), { ramp: 0.2 });
          else if (kind === 'release') release();
          else if (kind === 'early') {
            early.add(waits.at(-1).name);
            director.release(waits.at(-1).name);
          } else if (kind === 'pause') {
            director.pause();
            play.run(amount / 10);
            director.resume();
          } else if (kind === 'reload') director.restore(director.save());
          else {
            director.seek(amount + 0.05);
            holding = waits.filter((wait) => wait.to > amount + 0.05);
          }
          if (kind !== 'hitch' && kind !== 'dilate') unsettledUntil = device.nowMs + 1000 * latency + 80;
          if (director.state !== 'finished') step();
        }
        for (let frame = 0; director.state !== 'finished'; frame++) {
          expect(frame).toBeLessThan(3000);
          if (current) release();
          unsettledUntil = Infinity;
          step();
        }
        expect(play.warnings).toEqual([]);
      }),
      { seed: 11, numRuns: RUNS },
    );
    expect(seen.held).toBeGreaterThan(10 * RUNS);
    expect(seen.onSound / seen.frames).toBeGreaterThan(0.995);
  },
  600 * RUNS,
);
