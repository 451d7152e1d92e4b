import { describe, expect, test } from 'vitest';
import { levelRange, LOW_SHAPES, lowSound } from '../../../support/low-sounds.js';
import { largest } from '../../../support/play.js';
import { render } from '../../../support/render.js';
import { analyseAtOnce } from '../../../support/renderer.js';
import { random, RATE } from '../../../support/signals.js';

const attacksIn = (samples, sampleRate = RATE) =>
  Array.from(analyseAtOnce({ sampleRate, channels: [samples] }).attacks, (frame) => frame / sampleRate);

describe('a low tone', () => {
  test.each([
    ['saw', 41.2, 16, {}],
    ['saw', 55, 4, { sampleRate: 44100 }],
    ['saw', 20, 1.5, {}],
    ['saw', 20, 4, { glide: 1.3 }],
    ['square', 20, 8, {}],
    ['pulse of 10%', 30, 4, { sampleRate: 44100 }],
    ['pulse of 2%', 20, 8, {}],
    ['pulse of 2%', 120, 2, { glide: 0.8 }],
    ['engine', 21, 8, { jitter: 0.03, sampleRate: 44100 }],
    ['engine', 24, 4, { jitter: 0.02, glide: 1.3 }],
  ])('holds its level within 1.5 dB: %s at %s Hz and dilation %s, %o', async (shape, hz, dilation, options) => {
    const { sampleRate = RATE } = options;
    const source = lowSound(shape, hz, options);
    const [samples] = await render(
      { dilation: [{ at: 0, dilation }], tracks: [{ type: 'audio', clips: [{ src: 'file', at: 0 }] }] },
      { file: { sampleRate, channels: [source] } },
      { sampleRate },
    );
    const [lowest, highest] = levelRange(samples, source, dilation, sampleRate);
    expect(lowest).toBeGreaterThan(-1.5);
    expect(highest).toBeLessThan(1.5);
  });

  test.each([
    ['saw', 20, 1],
    ['engine', 24, 0.25],
  ])('holds its level through the seams of a loop: %s at %s Hz, %s s long', async (shape, hz, seconds) => {
    const whole = lowSound(shape, hz, { seconds: 3 });
    const cut = whole.slice(RATE + 100, RATE + 100 + seconds * RATE);
    const [samples] = await render(
      {
        duration: 2,
        dilation: [{ at: 0, dilation: 4 }],
        tracks: [{ type: 'audio', clips: [{ src: 'file', at: 0, loop: true }] }],
      },
      { file: { sampleRate: RATE, channels: [cut] } },
    );
    const [lowest, highest] = levelRange(samples, whole, 4, RATE);
    expect(lowest).toBeGreaterThan(-1.5);
    expect(highest).toBeLessThan(1.5);
  });

  test.each([31, 41.2, 55])('keeps its waveform, so a loud one does not reach the limiter: %s Hz', async (hz) => {
    const source = lowSound('saw', hz);
    const [samples] = await render(
      { dilation: [{ at: 0, dilation: 4 }], tracks: [{ type: 'audio', clips: [{ src: 'file', at: 0 }] }] },
      { file: { sampleRate: RATE, channels: [source] } },
    );
    const peakDb = 20 * Math.log10(largest(samples.subarray(1.6 * RATE, 6.4 * RATE)) / largest(source));
    expect(Math.abs(peakDb)).toBeLessThan(0.3);
  });

  test.each(LOW_SHAPES)('has no attack between its fades at any pitch: %s', (shape) => {
    const found = [20, 23, 27.5, 33, 41.2, 49, 55, 73, 120].flatMap((hz, index) => {
      const sampleRate = index % 2 ? 44100 : RATE;
      const times = attacksIn(lowSound(shape, hz, { sampleRate, jitter: 0.05 }), sampleRate);
      return times.filter((time) => time > 0.15 && time < 1.9).map((time) => `${hz} Hz at ${time} s`);
    });
    expect(found).toEqual([]);
  });
});

describe('an attack is still found', () => {
  const next = random(3);
  const decay = (time, seconds) => Math.exp(-time / seconds);
  const HITS = {
    click: (t) => (t === 0 ? 0.8 : 0),
    snare: (t) => 0.4 * next() * decay(t, 0.01) + 0.4 * Math.sin(2 * Math.PI * 190 * t) * decay(t, 0.015),
    tom: (t) => 0.1 * next() * decay(t, 0.004) + 0.5 * Math.sin(2 * Math.PI * 150 * t) * decay(t, 0.02),
  };
  function addHits(samples, hit, times) {
    for (const time of times)
      for (let i = 0; i < 0.1 * RATE; i++) samples[Math.round(time * RATE) + i] += hit(i / RATE);
    return samples;
  }
  const near = (times) => times.map((time) => expect.closeTo(time, 2.5));

  test.each(Object.keys(HITS))('at each hit of a fast roll: %s', (name) => {
    for (const gap of [0.04, 0.05, 0.06]) {
      const times = Array.from({ length: 14 }, (_, index) => 0.3 + index * gap);
      expect(attacksIn(addHits(new Float32Array(2 * RATE), HITS[name], times))).toEqual(near(times));
    }
  });

  test('at each hit of a long snare roll', () => {
    const times = Array.from({ length: 36 }, (_, index) => 0.1 + index * 0.045);
    expect(attacksIn(addHits(new Float32Array(2 * RATE), HITS.snare, times))).toEqual(near(times));
  });

  test('at each drum over a low saw, and nowhere between them', () => {
    const times = [0.3, 0.593, 0.886, 1.179, 1.472];
    const bass = lowSound('saw', 41.2).map((sample) => sample / 2);
    expect(attacksIn(addHits(bass, HITS.snare, times)).filter((time) => time > 0.15)).toEqual(near(times));
  });

  test.each([31, 41.2, 55])('at the start of each plucked note of %s Hz, and nowhere in it', (hz) => {
    const note = (t) => 0.5 * (1 - 2 * ((t * hz) % 1)) * decay(t, 0.2);
    const line = Float32Array.from({ length: 1.7 * RATE }, (_, i) =>
      i < 0.2 * RATE ? 0 : note(((i - 0.2 * RATE) % (RATE / 2)) / RATE),
    );
    expect(attacksIn(line).filter((time) => time < 1.65)).toEqual(near([0.2, 0.7, 1.2]));
  });
});
