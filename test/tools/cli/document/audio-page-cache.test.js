import { expect, test } from 'vitest';
import { PageCache } from '../../../../lib/tools/cli/document/audio-page-cache.ts';
import { PAGE_FRAMES } from '../../../../lib/audio/renderer/sources/paged-source.ts';

test('an hour of pages passes through the same few arrays, and one that stays in use is read once', () => {
  const cache = new PageCache();
  const reads = [0, 0];
  const shape = { sampleRate: 48000, channelCount: 1, length: 3600 * 48000 };
  const [long, loop] = reads.map((_, file) =>
    cache.store(shape, (start, _count, [samples]) => ((samples[0] = start), reads[file]++)),
  );
  const arrays = new Set();
  const pages = Math.ceil(shape.length / PAGE_FRAMES);
  for (let index = 0; index < pages; index++) {
    const [samples] = long.page(index);
    if (samples[0] !== index * PAGE_FRAMES) expect.unreachable(`page ${index} is wrong`);
    arrays.add(samples).add(loop.page(7)[0]);
    cache.sweep();
  }
  expect([arrays.size, reads]).toEqual([3, [pages, 1]]);
});
