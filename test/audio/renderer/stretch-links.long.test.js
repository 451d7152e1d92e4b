import { describe, expect, test } from 'vitest';
import { differenceDb, mono, render } from '../../support/render.js';
import { dilate, perform } from '../../support/renderer.js';
import { CHORD, impacts, pink, RATE, sines, voice } from '../../support/signals.js';

const cut = (samples) => samples.subarray(0, 2 * RATE);
const mix = (first, second) => cut(first).map((sample, i) => sample + second[i]);
const SOUNDS = {
  tone: cut(sines([196], 0.2)),
  noise: cut(pink()),
  voice: cut(voice()).map((sample) => sample / 2),
  hits: cut(impacts()).map((sample) => sample / 2),
};

const track = (clip, fields) => ({ type: 'audio', clips: [{ src: 'file', at: 0, ...clip }], ...fields });
const LATER = { at: 0.5, offset: 0.5 };
const constant = (dilation) => [{ at: 0, dilation }];

function energy(samples, from, to) {
  return samples.subarray(from * RATE, to * RATE).reduce((sum, sample) => sum + sample * sample, 0);
}

/** How far the sum of some stems is above the sum of their powers, in dB: 3 for two that are the same. */
function reinforcementDb(stems, from, to) {
  const total = stems[0].map((_, i) => stems.reduce((sum, stem) => sum + stem[i], 0));
  return 10 * Math.log10(energy(total, from, to) / stems.reduce((sum, stem) => sum + energy(stem, from, to), 0));
}

/** Expects the reinforcement of two equal stems in each quarter of a second. */
function expectDoubled(stems, from, to) {
  for (let time = from; time + 0.25 <= to; time += 0.25)
    expect(reinforcementDb(stems, time, time + 0.25), `at ${time} s`).toBeGreaterThan(2.9);
}

/** Expects tracks to add up at dilation 4 as they do at normal speed, in each quarter of a story second from 0.5 s. */
function expectAddsUp(tracks, files, toleranceDb) {
  const play = (dilation) =>
    perform({ duration: 1.6, dilation: constant(dilation), tracks }, files, 1.5 * dilation).stems;
  const [normal, slow] = [play(1), play(4)];
  for (const time of [0.5, 0.75, 1, 1.25]) {
    const error = reinforcementDb(slow, 4 * time, 4 * time + 1) - reinforcementDb(normal, time, time + 0.25);
    expect(Math.abs(error), `at ${time} s`).toBeLessThan(toleranceDb);
  }
}

describe('stretched tracks add up as they do at normal speed', () => {
  test.each(Object.keys(SOUNDS))('when one joins later with the same sound: %s', (name) => {
    expectAddsUp([track(), track(LATER)], mono(SOUNDS[name]), 0.2);
  });

  test.each(Object.keys(SOUNDS))('when the sound is in two files: %s', (name) => {
    const files = { file: mono(SOUNDS[name]), twin: mono(SOUNDS[name]) };
    expectAddsUp([track(), track({ src: 'twin', ...LATER })], files, 0.2);
  });

  test('when three have their own gains and fades', () => {
    const tracks = [
      track({ fadeOut: 1 }),
      track({ ...LATER, fadeIn: 0.5 }),
      track({ at: 0.2, offset: 0.2, gainDb: -9 }),
    ];
    expectAddsUp(tracks, mono(SOUNDS.voice), 0.3);
  });

  test('when one is 3 ms behind', () => {
    expectAddsUp([track(), track({ at: 0.003 })], mono(SOUNDS.voice), 0.7);
  });

  test('when one is inverted, so that they cancel', () => {
    const files = { file: mono(SOUNDS.noise), twin: mono(SOUNDS.noise.map((sample) => -sample / 2)) };
    expectAddsUp([track(), track({ src: 'twin' })], files, 0.2);
  });

  test('when one is a filtered recording of the other', () => {
    let state = 0;
    const files = { file: mono(SOUNDS.voice), twin: mono(SOUNDS.voice.map((x) => (state += 0.06 * (x - state)))) };
    expectAddsUp([track(), track({ src: 'twin', ...LATER })], files, 0.3);
  });

  test.each(['tone', 'noise'])('when one is a part of a mix on the other: %s', (name) => {
    const files = { file: mono(mix(SOUNDS[name], SOUNDS.voice)), part: mono(SOUNDS[name]) };
    expectAddsUp([track(), track({ src: 'part', ...LATER })], files, 0.3);
  });

  const files = { file: mono(SOUNDS.noise), twin: mono(SOUNDS.noise) };
  const tracks = [track(), track({ src: 'twin' })];

  test('from the moment of a seek into slow motion', () => {
    const script = [[0.5, { kind: 'seek', runningTime: 4 }]];
    expectDoubled(perform({ duration: 2, dilation: constant(4), tracks }, files, 1.5, script).stems, 0, 1.5);
  });

  test('through live changes and ramps, fast motion included', () => {
    const script = [
      [0.25, dilate(8)],
      [0.75, dilate(0.5, 0.5)],
      [1.4, dilate(1, 0.2)],
    ];
    expectDoubled(perform({ duration: 2, tracks }, files, 2, script).stems, 0, 2);
  });

  test('in an offline render, where two tracks give twice the samples of one', async () => {
    const fields = { duration: 1, dilation: [{ from: 0.3, to: 0.7, dilation: 4 }] };
    const [one] = await render({ ...fields, tracks: [track()] }, files, { limiter: false });
    const [two] = await render({ ...fields, tracks }, files, { limiter: false });
    const halved = two.map((sample) => sample / 2);
    expect(differenceDb(halved, one)).toBeLessThan(-100);
  });
});

describe('tracks with one sound', () => {
  test("play the source's own samples before slow motion, and again after it", () => {
    const fields = { duration: 2, dilation: [{ from: 0.5, to: 0.7, dilation: 6 }], tracks: [track(), track()] };
    for (const stem of perform(fields, mono(SOUNDS.noise), 3).stems) {
      expect(differenceDb(stem, SOUNDS.noise.subarray(0, 0.35 * RATE))).toBe(-Infinity);
      expect(differenceDb(stem.subarray(2.2 * RATE), SOUNDS.noise.subarray(1.2 * RATE, 1.9 * RATE))).toBe(-Infinity);
    }
  });

  test('keep their own gains and outputs', () => {
    const fields = { duration: 1, dilation: constant(4), tracks: [track(), track({}, { gainDb: -20 })] };
    const [loud, quiet] = perform(fields, mono(SOUNDS.voice), 2).stems;
    const raised = quiet.map((sample) => 10 * sample);
    expect(differenceDb(raised, loud)).toBeLessThan(-100);
  });

  test('leave no gap in the one that goes on when the other ends', () => {
    const fields = { duration: 2, dilation: constant(2), tracks: [track({ duration: 0.6, fadeOut: 0.1 }), track()] };
    const [, stem] = perform(fields, mono(SOUNDS.tone), 3).stems;
    for (let time = 0.5; time < 2.9; time += 0.025) {
      const level = energy(stem, time, time + 10 / 196) / energy(SOUNDS.tone, 1, 1 + 10 / 196);
      expect(Math.abs(10 * Math.log10(level)), `at ${time} s`).toBeLessThan(0.1);
    }
  });
});

test('tracks with nothing in common are stretched just as each is alone', () => {
  const files = { file: mono(SOUNDS.voice), music: mono(mix(sines(CHORD, 0.1), SOUNDS.noise)) };
  const play = (tracks) => perform({ duration: 1.5, dilation: constant(2), tracks }, files, 3).stems;
  const both = play([track(), track({ src: 'music' })]);
  expect(differenceDb(both[0], play([track()])[0])).toBe(-Infinity);
  expect(differenceDb(both[1], play([track({}, { clips: [] }), track({ src: 'music' })])[1])).toBe(-Infinity);
});
