import { describe, expect, test } from 'vitest';
import { frequency, mono, tone } from '../../support/render.js';
import { dilate, perform } from '../../support/renderer.js';
import { IMPACT_TIMES, impacts, random, RATE } from '../../support/signals.js';
import { attacks } from '../../support/stretch-measures.js';

const track = (mode, ...clips) => ({
  type: 'audio',
  mode,
  clips: clips.map((clip) => ({ src: 'file', at: 0, ...clip })),
});

describe('live dilation', () => {
  test.each([1, 2, 3, 4, 5, 6])('leaves impacts as sharp and as punctual as a constant one does (seed %i)', (seed) => {
    const next = random(seed * 7919);
    const script = [];
    for (let time = 0; time < 16; time += 0.11 + 0.1 * next())
      script.push([time, dilate(2 ** (1 + 3 * next()), Math.max(0, 0.2 * next()))]);
    const source = impacts();
    const { stems, passes } = perform({ duration: 4, tracks: [track('stretch', {})] }, mono(source), 16, script);
    const { worstErrorMs, riseMs, preEchoDb, doubled, missing } = attacks(
      stems[0],
      RATE,
      IMPACT_TIMES.map(passes),
      source,
      IMPACT_TIMES,
    );
    expect({ doubled, missing }).toEqual({ doubled: 0, missing: 0 });
    expect(worstErrorMs).toBeLessThan(0.5);
    expect(riseMs).toBeLessThan(1);
    expect(preEchoDb).toBeLessThan(-55);
  });

  test('is taken within 60 ms of the command, and is in the sound from that instant', () => {
    const { stems, delays } = perform(
      { duration: 4, tracks: [track('stretch', {}), track('varispeed', {})] },
      tone(2000, 2),
      1,
      [[0.4, dilate(2)]],
    );
    const taken = 0.4 + delays.at(-1);
    expect(delays.at(-1)).toBeLessThan(0.06);
    expect([frequency(stems[1], RATE, taken - 0.005, taken), frequency(stems[1], RATE, taken, taken + 0.005)]).toEqual([
      expect.closeTo(2000, 0),
      expect.closeTo(1000, 0),
    ]);
  });

  test.each([0.25, 16])('times an authored %s is played as it is, far outside the range of either', (dilation) => {
    const fields = { duration: 30, dilation: [{ at: 0, dilation }], tracks: [track('stretch', { loop: true })] };
    const { stems, passes } = perform(fields, tone(440, 1), 1.5, [
      [0, dilate(dilation)],
      [0, { kind: 'seek', runningTime: 0.5 * dilation }],
    ]);
    expect(passes(0.5 + 1 / dilation ** 2)).toBeCloseTo(1, 6);
    expect(frequency(stems[0], RATE, 0.2, 1.4)).toBeCloseTo(440, 0);
  });
});
