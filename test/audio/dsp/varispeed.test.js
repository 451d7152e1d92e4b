import { describe, expect, test } from 'vitest';
import { largest } from '../../support/play.js';
import { differenceDb, render, tone } from '../../support/render.js';
import { RATE } from '../../support/signals.js';
import { tonal } from '../../support/stretch-measures.js';

const track = (mode, ...clips) => ({
  type: 'audio',
  mode,
  clips: clips.map((clip) => ({ src: 'file', at: 0, ...clip })),
});

describe('varispeed', () => {
  test.each([0.25, 0.5, 2, 16])('at dilation %s the pitch follows the speed, cleanly', async (dilation) => {
    const [samples] = await render(
      { dilation: [{ at: 0, dilation }], tracks: [track('varispeed', {})] },
      { file: tone(3000, Math.max(1, 2 / dilation)) },
    );
    const { cents, impurityDb } = tonal(samples, RATE, [3000 / dilation]);
    expect(cents).toBeLessThan(0.05);
    expect(impurityDb).toBeLessThan(-85);
    expect(largest(samples.subarray(9000, -9000))).toBeCloseTo(0.5, 2);
  });

  test('what would go past the Nyquist frequency is taken out, not folded back', async () => {
    const [samples] = await render(
      { dilation: [{ at: 0, speed: 4 }], tracks: [track('varispeed', {})] },
      { file: tone(9000, 1) },
    );
    expect(largest(samples.subarray(500, -500))).toBeLessThan(1e-5);
  });

  test('it settles on the source again when slow motion ends half-way between two samples', async () => {
    const file = tone(9000, 2, 44100);
    const spans = { dilation: [{ from: 0.5, to: 0.75, speed: 0.4 }], tracks: [track('varispeed', {})] };
    const [samples] = await render(spans, { file }, { sampleRate: 44100 });
    expect(differenceDb(samples.subarray(60000 + 16537), file.channels[0].subarray(60000, -10))).toBe(-Infinity);
  });

  test('on a ramp, every sample is the source at its mapped time', async () => {
    const dilation = [
      { at: 0, dilation: 1, ease: 'linear' },
      { at: 1, dilation: 4 },
    ];
    const [samples] = await render({ dilation, tracks: [track('varispeed', {})] }, { file: tone(440, 1) });
    const ideal = samples.map(
      (_, frame) => 0.5 * Math.sin((2 * Math.PI * 440 * Math.log1p((Math.log(4) * frame) / RATE)) / Math.log(4)),
    );
    expect(differenceDb(samples.subarray(500), ideal.subarray(500, -500))).toBeLessThan(-70);
  });
});
