import { describe, expect, test } from 'vitest';
import { largest } from '../support/play.js';
import { differenceDb, frequency, mono, render, tone } from '../support/render.js';
import { CHORD, RATE, SIGNALS, STEREO } from '../support/signals.js';
import { levelDb, logSpectralDistance, stereoImage, tonal } from '../support/stretch-measures.js';

const stretch = (channels, dilation, content) =>
  render(
    { fps: 60, dilation, tracks: [{ type: 'audio', content, clips: [{ src: 'file', at: 0 }] }] },
    { file: { sampleRate: RATE, channels } },
  );
const sources = Object.fromEntries(
  ['tone440', 'chord', 'stereo', 'voice', 'pink'].map((name) => [name, SIGNALS[name](1)]),
);

describe.each([0.25, 0.5, 2, 4, 10, 16])('at dilation %s', (dilation) => {
  const stretched = (name, content) => stretch(sources[name], [{ at: 0, dilation }], content);

  test('a tone keeps its pitch, its purity and its level, for exactly the mapped length', async () => {
    const [samples] = await stretched('tone440');
    const { cents, impurityDb } = tonal(samples, RATE, [440]);
    expect(samples.length).toBe(4 * RATE * dilation);
    expect(cents).toBeLessThan(0.05);
    expect(impurityDb).toBeLessThan(-80);
    expect(levelDb(samples, sources.tone440[0])).toBeCloseTo(0, 2);
  });

  test('a chord keeps its notes apart', async () => {
    const { cents, impurityDb } = tonal((await stretched('chord'))[0], RATE, CHORD);
    expect(cents).toBeLessThan(0.05);
    expect(impurityDb).toBeLessThan(-41);
  });

  test('stereo keeps its image, and noise loses under 2 dB', async () => {
    const channels = await stretched('stereo');
    const { delayErrorSamples, residualDb } = stereoImage(channels, STEREO);
    expect(delayErrorSamples).toBe(0);
    expect(residualDb).toBeLessThan(-35);
    expect(Math.abs(levelDb(channels[0], sources.stereo[0]))).toBeLessThan(2);
  });

  test('each sound of a voice is where the map puts it', async () => {
    const [samples] = await stretched('voice', 'speech');
    expect(logSpectralDistance(samples, sources.voice[0], RATE, (time) => time * dilation)).toBeLessThan(
      dilation < 1 ? 4.2 : 2.1,
    );
  });
});

test("at dilation 1 the output is the source's own samples, and again half a second after slow motion", async () => {
  const [source] = sources.pink;
  const [samples] = await stretch(sources.pink, [{ from: 1, to: 1.50001, dilation: 10 }]);
  const offset = Math.round(9 * 0.50001 * RATE);
  expect(differenceDb(samples, source.subarray(0, 0.9 * RATE))).toBe(-Infinity);
  expect(differenceDb(samples.subarray(2 * RATE + offset), source.subarray(2 * RATE))).toBe(-Infinity);
});

test('a step from 1 to 10 and back leaves a tone at its pitch and level, with no click', async () => {
  const [samples] = await stretch(tone(440, 3).channels, [{ from: '60f', to: '68f', speed: 0.1 }]);
  expect(samples.length).toBe(4.2 * RATE);
  expect(frequency(samples, RATE, 1, 2.3)).toBeCloseTo(440, 2);
  const body = samples.subarray(RATE / 2, -RATE / 2);
  // A pure tone of this pitch satisfies this recurrence exactly, so what is left is the click.
  const leftOver = body
    .slice(2)
    .map((sample, i) => sample - 2 * Math.cos((2 * Math.PI * 440) / RATE) * body[i + 1] + body[i]);
  expect(largest(leftOver)).toBeLessThan(3e-5);
  expect(largest(body)).toBeCloseTo(0.5, 2);
});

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
