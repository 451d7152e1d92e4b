import { expect, test, vi } from 'vitest';
import { createSimdKernel } from '../../../../lib/audio/dsp/fft/simd-kernel.ts';
import { badness, CASES } from '../../../support/quality.js';
import { differenceDb, render, tone } from '../../../support/render.js';
import { RATE } from '../../../support/signals.js';

const tracks = [{ type: 'audio', clips: [{ src: 'file', at: 0 }] }];

test('where WebAssembly is forbidden, the stretcher and the resampler meet the same targets', async () => {
  vi.spyOn(WebAssembly, 'Module').mockImplementation(function refuse() {
    throw new WebAssembly.CompileError('Refused by the Content-Security-Policy');
  });
  expect(createSimdKernel(64, 0)).toBeUndefined();

  for (const { source: make, measure, targets } of CASES.filter(({ name }) => /chord|synthetic|stereo/.test(name))) {
    const channels = make();
    const figures = measure(
      await render({ dilation: [{ at: 0, dilation: 4 }], tracks }, { file: { sampleRate: RATE, channels } }),
      channels,
      4,
    );
    for (const [key, target] of Object.entries(targets))
      expect(badness(figures[key], target), key).toBeLessThanOrEqual(target);
  }
  const [resampled] = await render({ tracks }, { file: tone(5000, 0.2, 44100) });
  expect(differenceDb(resampled.subarray(500), tone(5000, 0.2).channels[0].subarray(500, -500))).toBeLessThan(-95);
});
