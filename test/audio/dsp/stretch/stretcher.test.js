import { expect, test } from 'vitest';
import { largest } from '../../../support/play.js';
import { differenceDb, frequency, mono, render, tone } from '../../../support/render.js';
import { CHORD, impacts, pink, RATE, sines } from '../../../support/signals.js';
import { spectrum, tonal } from '../../../support/stretch-measures.js';

const stretch = (channels, dilation, track, clip, sampleRate = RATE) =>
  render(
    { fps: 60, dilation, tracks: [{ type: 'audio', clips: [{ src: 'file', at: 0, ...clip }], ...track }] },
    { file: { sampleRate, channels } },
  );
const constant = (dilation) => [{ at: 0, dilation }];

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
