import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { findWebKit } from '../../../../.ci/find-webkit.js';
import { servePage } from '../../../support/page-server.js';
import { launchWebKit } from '../../../support/browsers/webkit.js';

const PATIENTLY = { timeout: 60_000, interval: 200 };

test.runIf(findWebKit())(
  'in WebKitGTK, a play long after a click does not wait for its sound, which joins at the next click',
  async () => {
    const server = await servePage(fileURLToPath(new URL('late-play.js', import.meta.url)));
    onTestFinished(server.close);
    const { page, close } = await launchWebKit({ autoplay: false });
    onTestFinished(close);
    await page.goto(server.url);
    const seen = () => page.evaluate(() => globalThis.seen);

    await expect.poll(seen, PATIENTLY).toEqual({ codes: [] });
    await page.mouse.click(5, 5);
    await expect.poll(seen, PATIENTLY).toEqual({ driver: 'fallback', codes: ['autoplay-blocked'] });
    await page.mouse.click(5, 5);
    await expect.poll(seen, PATIENTLY).toEqual({ driver: 'audio', codes: ['autoplay-blocked'] });
  },
);
