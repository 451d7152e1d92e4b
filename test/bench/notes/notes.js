import { join } from 'node:path';
import { findFirefox } from '../../../.ci/find-firefox.js';
import { launchChromium } from '../../support/browsers/chromium.js';
import { launchFirefox } from '../../support/browsers/firefox.js';
import { servePage } from '../../support/page-server.js';
import { heading, row } from '../table.js';

/** The page borrows the tests' rig. Closing the page does the cleaning up that the rig asks of Vitest. */
const withoutVitest = {
  name: 'without-vitest',
  enforce: 'pre',
  resolveId: (id) => (id === 'vitest' ? '\0vitest' : undefined),
  load: (id) =>
    id === '\0vitest' ? 'export const onTestFinished = () => {}; export let expect, inject, vi;' : undefined,
};

/** How closely Tone's notes follow the mixer on a real device, with its ordinary buffer. The aim is 2 ms. */
export async function notes() {
  heading('Notes on Tone.js across a ramp, live dilation and a stall', 'browser', 'context made by', 'worst error, ms');
  const site = await servePage(join(import.meta.dirname, 'page.js'), { plugins: [withoutVitest] });
  const browsers = {
    Chromium: () => launchChromium(['--autoplay-policy=no-user-gesture-required']),
    ...(findFirefox() && { Firefox: () => launchFirefox() }),
  };
  for (const [name, launch] of Object.entries(browsers)) {
    const browser = await launch();
    try {
      for (const first of ['Tone', 'the mixer']) {
        const page = await browser.newPage();
        await page.goto(site.url);
        row(name, first, await page.evaluate((maker) => globalThis.measure(maker), first));
        await page.close();
      }
    } finally {
      await browser.close();
    }
  }
  await site.close();
}
