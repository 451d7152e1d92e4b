import puppeteer from 'puppeteer-core';
import { launchOptions } from './browsers/chromium.js';

/** Opens a page in Chromium, with the DevTools protocol attached to it, to its workers and to its worklets. */
export async function inspect(url) {
  const unsandboxed = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const flags = ['--autoplay-policy=no-user-gesture-required', '--disable-background-networking', ...unsandboxed];
  const browser = await puppeteer.launch({ ...(await launchOptions(flags)), protocolTimeout: 600_000 });
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  const main = await page.createCDPSession();
  const threads = new Map();
  main.on('Target.attachedToTarget', ({ sessionId, targetInfo: { type } }) =>
    threads.set(sessionId, { type, session: main.connection().session(sessionId) }),
  );
  main.on('Target.detachedFromTarget', ({ sessionId }) => threads.delete(sessionId));
  await main.send('Target.setAutoAttach', { autoAttach: true, flatten: true, waitForDebuggerOnStart: false });
  await main.send('Performance.enable');
  await page.goto(url);

  // A thread may end while it is being asked.
  const askAll = async (method) => {
    const all = [{ type: 'page', session: main }, ...threads.values()];
    const asked = all.map(async ({ type, session }) => ({ type, ...(await session.send(method)) }));
    return (await Promise.allSettled(asked)).flatMap(({ value }) => value ?? []);
  };
  return {
    page,
    errors,
    close: () => browser.close(),
    collectGarbage: () => askAll('HeapProfiler.collectGarbage'),
    /** For each thread: its `type`, the `usedSize` of its objects and the `backingStorageSize` of its buffers. */
    heaps: () => askAll('Runtime.getHeapUsage'),
    /** Chromium's own counts of what is alive. */
    metrics: async () =>
      Object.fromEntries((await main.send('Performance.getMetrics')).metrics.map(({ name, value }) => [name, value])),
  };
}
