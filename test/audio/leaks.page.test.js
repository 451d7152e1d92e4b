import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inspect } from '../support/inspector.js';
import { servePage } from '../support/page-server.js';
import { sum } from '../support/play.js';
import { longFiles } from '../support/test-files-plugin.js';

const COUNTS = ['AudioHandlers', 'AudioWorkletProcessors', 'WorkerGlobalScopes', 'JSEventListeners', 'Nodes'];
/** One play's samples are 8 MB, and the objects of its renderer about 100 kB. Compiled code comes and goes. */
const SLACK = { objects: 1_000_000, buffers: 300_000 };

const CYCLES = Number(process.env.TWOPOP_CYCLES ?? 200);

test(`${CYCLES} cycles of play and dispose leave no node, worker, listener or memory behind`, async () => {
  const site = await servePage(join(import.meta.dirname, 'play-cycles.js'), { routes: { '/long': longFiles() } });
  onTestFinished(site.close);
  const { page, errors, close, collectGarbage, heaps, metrics } = await inspect(site.url);
  onTestFinished(close);
  const census = async () => {
    await collectGarbage();
    const [counts, threads] = [await metrics(), await heaps()];
    return {
      ...Object.fromEntries(COUNTS.map((name) => [name, counts[name]])),
      threads: threads.map(({ type }) => type).sort(),
      objects: sum(threads.map((heap) => heap.usedSize)),
      buffers: sum(threads.map((heap) => heap.backingStorageSize)),
    };
  };
  /** Nodes are freed by the audio thread, some blocks after they are collected. What is left is the game's own mixer. */
  const settled = async (mostHandlers = Infinity) => {
    let last;
    const isAtRest = async () => {
      const [before, now] = [last, (last = await census())];
      const isSteady = COUNTS.every((name) => now[name] === before?.[name]);
      const isAlone = now.AudioWorkletProcessors === 1 && now.threads.length === 2;
      return isSteady && isAlone && now.AudioHandlers <= mostHandlers;
    };
    await expect
      .poll(isAtRest, { timeout: 30_000, interval: 500 })
      .toBe(true)
      .catch(() => expect.fail(`Still alive: ${JSON.stringify(last)}`));
    return last;
  };

  await page.evaluate('runCycles(24)');
  const before = await settled();
  const { heard, warnings } = await page.evaluate(`runCycles(${CYCLES})`);
  const after = await settled(before.AudioHandlers);
  console.info('Before:', JSON.stringify(before), '\nAfter: ', JSON.stringify(after));

  expect([heard, warnings, errors]).toEqual([CYCLES, [], []]);
  for (const name of COUNTS) expect(after[name], name).toBeLessThanOrEqual(before[name]);
  for (const [name, bytes] of Object.entries(SLACK)) expect(after[name] - before[name], name).toBeLessThan(bytes);
}, 400_000);
