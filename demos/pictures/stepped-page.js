import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';
import { launchChromium } from '../../test/support/browsers/chromium.js';

/** Lends a browser, and the address at which the demo is served. */
export async function withDemo(use) {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const server = await createServer({ root, logLevel: 'warn', server: { host: '127.0.0.1', port: 0, watch: null } });
  await server.listen();
  const browser = await launchChromium();
  try {
    await use(browser, server.resolvedUrls.local[0]);
  } finally {
    await browser.close();
    await server.close();
  }
}

/** Opens the demo with frames that come only when `step(ms)` asks, so that a slow GPU still gives even motion. */
export function withSteppedPage(viewport, use) {
  return withDemo(async (browser, url) => {
    const page = await browser.newPage({ viewport });
    page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
    page.on('pageerror', console.error);
    await page.addInitScript(() => {
      const waiting = [];
      globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
      globalThis.stepTo = (nowMs) => {
        for (const callback of waiting.splice(0)) callback(nowMs);
      };
    });
    await page.goto(`${url}?resolution=full`);
    await page.waitForSelector('#play:enabled');
    let clockMs = 0;
    await use(page, (ms) => page.evaluate((nowMs) => globalThis.stepTo(nowMs), (clockMs += ms)));
  });
}
