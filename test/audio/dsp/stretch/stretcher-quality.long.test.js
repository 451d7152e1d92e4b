import { beforeAll, describe, expect, test } from 'vitest';
import { largest, timelineOf } from '../../../support/play.js';
import { badness, CASES, DILATIONS } from '../../../support/quality.js';
import { mono, render } from '../../../support/render.js';
import { CHORD, IMPACT_TIMES, impacts, RATE, sines } from '../../../support/signals.js';
import { attacks, spectrum } from '../../../support/stretch-measures.js';

const stretch = (channels, dilation, track, clip, sampleRate = RATE) =>
  render(
    { fps: 60, dilation, tracks: [{ type: 'audio', clips: [{ src: 'file', at: 0, ...clip }], ...track }] },
    { file: { sampleRate, channels } },
  );
const constant = (dilation) => [{ at: 0, dilation }];

describe.each(CASES)('$name', ({ source: make, measure, targets, content }) => {
  let source;
  beforeAll(() => (source = make()));

  test.each([...new Set([undefined, content])])('meets its targets at every dilation (hint: %s)', async (hint) => {
    const misses = [];
    for (const dilation of DILATIONS) {
      const figures = measure(await stretch(source, constant(dilation), { content: hint }), source, dilation);
      for (const [key, target] of Object.entries(targets)) {
        if (figures[key] !== undefined && !(badness(figures[key], target) <= target))
          misses.push(`${key} ${figures[key]} at ${dilation}`);
      }
    }
    expect(misses).toEqual([]);
  });
});

describe('impacts', () => {
  const source = impacts();
  function expectSharp(samples, times, sourceTimes = IMPACT_TIMES) {
    const { worstErrorMs, riseMs, preEchoDb, doubled, missing } = attacks(samples, RATE, times, source, sourceTimes);
    expect({ doubled, missing }).toEqual({ doubled: 0, missing: 0 });
    expect(worstErrorMs).toBeLessThan(0.5);
    expect(riseMs).toBeLessThan(1);
    expect(preEchoDb).toBeLessThan(-55);
  }

  test.each([
    [
      'a ramp down',
      [
        { at: 0, dilation: 0.25, ease: 'linear' },
        { at: 4, dilation: 16 },
      ],
    ],
    [
      'an eased ramp up',
      [
        { at: 0, dilation: 16, ease: 'sine-in-out' },
        { at: 4, dilation: 0.25 },
      ],
    ],
    [
      'spans that start on, just before and just after them',
      IMPACT_TIMES.map((at, i) => ({
        from: at + [0, -0.002, 0.002, -0.1][i % 4],
        to: at + 0.002 + 0.1 * (i % 4 < 3),
        speed: 0.1,
      })),
    ],
  ])('land as well on %s', async (_, dilation) => {
    expectSharp((await stretch([source], dilation))[0], IMPACT_TIMES.map(timelineOf({ dilation }).runningTime));
  });

  test('are found again in a clip that is moved, trimmed and looped', async () => {
    const bed = sines(CHORD, 0.02); // it would click at every cut
    const [samples] = await stretch(
      [source.map((sample, i) => sample - bed[i])],
      constant(4),
      {},
      { at: 0.5, offset: 0.2, duration: 2, loop: { from: 0.3, to: 1.1 } },
    );
    expectSharp(
      samples,
      [0.713, 1.171, 1.513, 1.971, 2.313].map((time) => 4 * time),
      [0.413, 0.871, 0.413, 0.871, 0.413],
    );
  });

  test('land within five samples of a resampled file, times the dilation', async () => {
    const [resampled] = await render(
      { tracks: [{ type: 'audio', clips: [{ src: 'file', at: 0 }] }] },
      { file: mono(source) },
      { sampleRate: 44100 },
    );
    const [samples] = await stretch([resampled], constant(10), {}, {}, 44100);
    const { worstErrorMs, doubled, missing } = attacks(
      samples,
      RATE,
      IMPACT_TIMES.map((time) => 10 * time),
      source,
      IMPACT_TIMES,
    );
    expect([doubled, missing, worstErrorMs < 1.4]).toEqual([0, 0, true]);
  });

  test('may be marked in the document, and smear when they are neither marked nor looked for', async () => {
    const times = IMPACT_TIMES.map((time) => 10 * time);
    expectSharp((await stretch([source], constant(10), {}, { attacks: IMPACT_TIMES, findAttacks: false }))[0], times);
    const [smeared] = await stretch([source], constant(10), {}, { findAttacks: false });
    expect(attacks(smeared, RATE, times, source, IMPACT_TIMES).riseMs).toBeGreaterThan(20);
  });

  test('a mark replaces the attack that was found near it', async () => {
    const [samples] = await stretch([source], constant(10), {}, { attacks: [IMPACT_TIMES[0] - 0.001] });
    const [first, second] = attacks(
      samples,
      RATE,
      IMPACT_TIMES.map((time) => 10 * time),
      source,
      IMPACT_TIMES,
    ).errorsMs;
    expect([first, second]).toEqual([expect.closeTo(-9, 0), expect.closeTo(0, 0)]);
  });

  test('that come 40 ms apart are each played once', async () => {
    const roll = Array.from({ length: 12 }, (_, i) => 1 + 0.04 * i);
    const file = impacts(1, roll);
    const { worstErrorMs, doubled, missing } = attacks(
      (await stretch([file], constant(8)))[0],
      RATE,
      roll.map((time) => 8 * time),
      file,
      roll,
    );
    expect([doubled, missing, worstErrorMs < 0.5]).toEqual([0, 0, true]);
  });

  test('leave no hole in the notes under them, low or high', async () => {
    const notes = [...CHORD, 5231];
    const chord = sines(notes, 0.1);
    const [samples] = await stretch([source.map((sample, i) => sample + chord[i])], constant(10));
    const noteDb = (centre) => {
      const power = spectrum(samples, centre, 8192);
      return notes.map(
        (hz) => 10 * Math.log10(Math.max(...power.subarray(Math.round((hz * 8192) / RATE) - 1).subarray(0, 3))),
      );
    };
    const steady = noteDb(2 * RATE);
    const around = IMPACT_TIMES.flatMap((time) =>
      [-4096, -2048, 0, 2048, 4096].map((offset) => 10 * time * RATE + offset),
    );
    expect(largest(around.flatMap((centre) => noteDb(centre).map((db, note) => db - steady[note])))).toBeLessThan(1);
  });
});
