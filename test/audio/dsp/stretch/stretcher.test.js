import { beforeAll, describe, expect, test } from 'vitest';
import { largest, timelineOf } from '../../../support/play.js';
import { badness, CASES, DILATIONS } from '../../../support/quality.js';
import { differenceDb, frequency, mono, render, tone } from '../../../support/render.js';
import { CHORD, IMPACT_TIMES, impacts, pink, RATE, sines } from '../../../support/signals.js';
import { attacks, spectrum, tonal } from '../../../support/stretch-measures.js';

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

test.each([
  ['stretch', 10],
  ['stretch', 0.25],
  ['varispeed', 10],
])(
  "in %s mode, the output is the source's own samples at 1x, and again half a second after dilation %s",
  async (mode, dilation) => {
    for (const source of [pink(), impacts()]) {
      const spans = [{ from: 1, to: 1.30001, dilation }];
      const [samples] = await stretch([source], spans, { mode });
      const offset = Math.round((dilation - 1) * 0.30001 * RATE);
      expect(differenceDb(samples, source.subarray(0, 0.9 * RATE))).toBe(-Infinity);
      expect(differenceDb(samples.subarray(1.8 * RATE + offset), source.subarray(1.8 * RATE))).toBe(-Infinity);
    }
  },
);

test.each([110, 440, 3520])(
  'a step from 1 to 10 and back leaves a tone of %i Hz at its pitch and level, with no click',
  async (hz) => {
    const [samples] = await stretch([sines([hz], 0.5)], [{ from: '60f', to: '68f', speed: 0.1 }]);
    expect(samples.length).toBe(5.2 * RATE);
    expect(frequency(samples, RATE, 1, 2.3)).toBeCloseTo(hz, 2);
    for (let centre = 0.8 * RATE; centre < 3 * RATE; centre += 256) {
      // The click is whatever lies more than 500 Hz from the tone, in a window of 21 ms.
      const power = spectrum(samples, centre, 1024);
      const total = power.reduce((a, b) => a + b);
      const far = power.reduce((sum, each, bin) => sum + (Math.abs((bin * RATE) / 1024 - hz) > 500 ? each : 0), 0);
      expect(10 * Math.log10(far / total)).toBeLessThan(-90);
      expect(Math.abs(20 * Math.log10(largest(samples.subarray(centre, centre + 512)) / 0.5))).toBeLessThan(0.5);
    }
  },
);

test('on a ramp, notes change at their mapped instants', async () => {
  const notes = [400, 600, 900, 500];
  const dilation = [
    { at: 0, dilation: 1, ease: 'linear' },
    { at: 2, dilation: 8 },
  ];
  const [samples] = await stretch(mono(notes.flatMap((hz) => [...tone(hz, 0.5).channels[0]])).channels, dilation);
  const running = (story) => (2 * (8 ** (story / 2) - 1)) / Math.log(8);
  notes.forEach((hz, i) =>
    expect(frequency(samples, RATE, running(i / 2 + 0.06), running(i / 2 + 0.44))).toBeCloseTo(hz, 0),
  );
});

test.each([8000, 44100, 96000])('at %i Hz a tone keeps its pitch too', async (sampleRate) => {
  const fields = { dilation: constant(4), tracks: [{ type: 'audio', clips: [{ src: 'file', at: 0 }] }] };
  const [samples] = await render(fields, { file: tone(440, 1, sampleRate) }, { sampleRate });
  expect(frequency(samples, sampleRate, 1, 3)).toBeCloseTo(440, 2);
});

test('a clip that is cut out of a sound starts and stops on time', async () => {
  const [samples] = await render(
    {
      duration: 1,
      dilation: constant(10),
      tracks: [{ type: 'audio', clips: [{ src: 'file', at: 0.2, offset: 0.5, duration: 0.5, fadeIn: 0.003 }] }],
    },
    { file: tone(440, 2) },
  );
  const loud = [
    samples.findIndex((sample) => Math.abs(sample) > 0.05),
    samples.findLastIndex((sample) => Math.abs(sample) > 0.05),
  ];
  expect(largest([loud[0] / RATE - 2, loud[1] / RATE - 7])).toBeLessThan(0.005);
});

test('the attacks of a clip that cannot be heard leave the rest of its track alone', async () => {
  const clips = [
    { src: 'chord', at: 0 },
    { src: 'hits', at: 0, gainDb: -90 },
  ];
  const [samples] = await render(
    { dilation: constant(4), tracks: [{ type: 'audio', clips }] },
    { chord: mono(sines(CHORD, 0.15)), hits: mono(impacts()) },
  );
  expect(tonal(samples, RATE, CHORD).impurityDb).toBeLessThan(-60);
});
