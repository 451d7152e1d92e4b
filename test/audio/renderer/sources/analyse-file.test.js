import { expect, test } from 'vitest';
import { analysisOf } from '../../../../lib/audio/loading/analysis-cache.ts';
import { PAGE_FRAMES } from '../../../../lib/audio/renderer/sources/paged-source.ts';
import { analysePage } from '../../../../lib/audio/renderer/sources/analyse-file.ts';
import { mono } from '../../../support/render.js';
import { impacts, RATE } from '../../../support/signals.js';

test("the analyses of a file's pages find the attacks and the steadiness that an analysis of the whole file finds", async () => {
  const file = mono(impacts());
  const count = Math.ceil(file.channels[0].length / PAGE_FRAMES);
  const pageOf = (index) =>
    index < 0 ? undefined : [file.channels[0].subarray(index * PAGE_FRAMES, (index + 1) * PAGE_FRAMES)];
  const parts = Array.from({ length: count }, (_, index) =>
    analysePage(index, [index - 1, index, index + 1].map(pageOf), RATE),
  );
  const whole = await analysisOf(file);
  expect(whole.attacks.length).toBeGreaterThan(3);
  expect(parts.flatMap((part) => [...part.attacks])).toEqual([...whole.attacks]);
  const cells = whole.steadiness.length - 8;
  expect(parts.flatMap((part) => [...part.steadiness]).slice(0, cells)).toEqual([...whole.steadiness].slice(0, cells));
});
