import { describe, expect, test } from 'vitest';
import { largest } from '../../support/play.js';
import { dialogue } from '../../support/scripts.js';
import { audio, FADE, largestStep, listen, offClock, question, RATE, waits } from './branching.js';

const clock = { src: 'clock', at: 0 };
const STREAMED = { mixing: { streamAbove: 5 } };

/** Skips a line from about 0.5 s to 4 s, and plays on. Gives the frame of the skip. */
async function skipLine(track, options) {
  const play = await listen(
    { duration: 8, tracks: [track, dialogue([{ at: 0, duration: 4, text: 'Well.' }])] },
    options,
  );
  play.run(0.5);
  play.director.skipLine();
  const skipped = play.frame();
  play.run(2.5);
  expect(play.warnings).toEqual([]);
  return { output: play.output(), skipped };
}

test('skipLine takes a story-time stem to the end of the line', async () => {
  const { output, skipped } = await skipLine(audio('stretch', clock));
  expect(offClock(output, skipped + 40, skipped + RATE, 4.005)).toBeLessThan(1e-5);
  expect(largestStep(output)).toBeLessThan(3.6 / 40);
});

describe.each(['realtime', 'trigger'])('through skipLine, on a %s stem', (mode) => {
  test('what is sounding goes on unbroken', async () => {
    const { output } = await skipLine(audio(mode, clock));
    expect(offClock(output, 0, 2.5 * RATE, 0)).toBeLessThan(1e-5);
  });

  test('a later clip keeps its place in the story, and a skipped one is not heard', async () => {
    const { output, skipped } = await skipLine(audio(mode, { src: 'short', at: 2 }, { src: 'short', at: 5 }));
    expect([0, 1]).toContain(output.findIndex((sample) => sample !== 0) - skipped - RATE);
    expect(output.filter((sample) => sample !== 0)).toHaveLength(800);
  });

  test('music that starts in the skipped part fades in where it would be by then', async () => {
    const { output, skipped } = await skipLine(audio(mode, { src: 'clock', at: 3 }));
    expect(offClock(output, skipped + 40, skipped + RATE, 1.005)).toBeLessThan(2e-4);
    expect(largestStep(output)).toBeLessThan(1.1 / 40);
  });

  test('a loop that ends in the skipped part fades out', async () => {
    const { output, skipped } = await skipLine(audio(mode, { src: 'one', at: 0, loop: true, duration: 3 }));
    expect(output[skipped - 1]).toBe(1);
    expect(largest(output.slice(skipped + FADE))).toBe(0);
    expect(largestStep(output)).toBeLessThan(1.1 / 40);
  });
});

test("a realtime clip's fade-out keeps its place in the story through skipLine", async () => {
  const { output, skipped } = await skipLine(audio('realtime', { src: 'one', at: 0, loop: true, to: 6, fadeOut: 1 }));
  expect([0.9, 1.5, 2.01].map((time) => output[skipped + time * RATE])).toEqual([1, expect.closeTo(0.5, 2), 0]);
});

test.each([{}, STREAMED])(
  'music goes on through a skip to a far question, and its answer, with %j',
  async (options) => {
    const voice = audio('stretch', { src: 'other', at: 0, gainDb: -200 });
    const tracks = [audio('realtime', clock), voice, waits({ name: 'go', at: 5 }, question(20, { on: 25 }))];
    const play = await listen({ duration: 30, tracks }, options);
    play.run(1);
    play.director.skip();
    play.run(1);
    play.choose('on');
    play.run(1);
    const output = play.output();
    const start = 4000 - Math.round(output[4000] * RATE);
    expect(play.director.storyTime).toBeCloseTo(26, 0);
    expect(offClock(output, 4000, 2.8 * RATE, (4000 - start) / RATE)).toBeLessThan(1e-5);
  },
);

describe.each([
  ['a wait', { name: 'go', at: 0.5 }, 1.5, (director) => director.release()],
  ['a question', question(0.5, { on: 20 }), 20, (director) => director.choose('on')],
])('leaving %s that repeats, with a crossfade,', (_, wait, target, leave) => {
  async function left(track, options) {
    const play = await listen({ duration: 30, tracks: [track, waits({ ...wait, to: 1.5, crossfade: 0.4 })] }, options);
    play.run(3.3);
    leave(play.director);
    const frame = play.frame();
    play.run(1.5);
    expect(play.director.storyTime).toBeCloseTo(target + 1.5, 0);
    return { output: play.output(), frame };
  }

  test.each([
    ['stretch', {}],
    ['varispeed', {}],
    ['stretch', STREAMED],
  ])('fades a %s stem from the range, which goes on repeating, to what follows, with %j', async (mode, options) => {
    const { output, frame } = await left(audio(mode, clock), options);
    const from = output[frame - 1] + 1 / RATE;
    const expected = (i) => {
      const share = Math.min(1, i / (0.4 * RATE));
      return (1 - share) * (0.5 + ((from - 0.5 + i / RATE + 1e-5) % 1)) + share * (target + i / RATE);
    };
    // A jump has a short fade of its own where it lands.
    const errors = output.slice(frame, frame + RATE).map((sample, i) => Math.abs(sample - expected(i)));
    expect(errors.slice(FADE).filter((error) => error > 1e-3).length).toBeLessThan(2);
    expect(largest(errors.slice(0, FADE))).toBeLessThan(0.07);
  });

  test.each(['realtime', 'trigger'])('lets a %s stem go on, and starts its next clip in time', async (mode) => {
    const { output, frame } = await left(audio(mode, clock, { src: 'short', at: target + 1 }));
    expect(offClock(output, 0, frame + RATE, 0)).toBeLessThan(1e-5);
    expect(output[frame + RATE + 1] - output[frame + RATE - 1]).toBeCloseTo(1, 2);
  });
});
