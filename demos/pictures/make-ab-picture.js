/** Remakes the pictures of the overlay and the A/B report: `npm run build && node demos/pictures/make-ab-picture.js`. */
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { withDemo } from './stepped-page.js';

const path = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

async function photographOverlay(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 720 } });
  // With no GPU every frame would be a stall, so the demo plays with no picture.
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind === '2d' ? getContext.call(this, kind, ...rest) : null;
    };
  });
  await page.goto(url);
  await page.waitForSelector('#play:enabled');
  await page.locator('#poster').click();
  const overlay = page.locator('.twopop-overlay');
  await overlay.getByRole('switch', { name: 'Stutter' }).click();
  await overlay.getByText(/^00:00:04/).waitFor();
  await page.keyboard.press('F8');
  await page.locator('[data-choice=butterfly]').click();
  await overlay.getByText(/^00:00:08/).waitFor();
  await overlay.getByText(/^“/).waitFor();
  await overlay.screenshot({
    path: path('docs/images/overlay.png'),
    style: 'body > :not(.twopop-overlay) { visibility: hidden }',
  });
  await page.close();
}

async function photographReport(browser, url) {
  const folder = mkdtempSync(join(tmpdir(), 'twopop-ab-'));
  try {
    await promisify(execFile)(process.execPath, [path('dist/cli.js'), 'ab', '--page', url, '-o', folder]);
    const page = await browser.newPage({ viewport: { width: 1200, height: 1000 }, colorScheme: 'dark' });
    await page.goto(pathToFileURL(join(folder, 'index.html')).href);
    await page.locator('video').evaluate((video) => video.removeAttribute('controls'));
    const top = (await page.locator('video').boundingBox()).y - 16;
    const { y, height } = await page.locator('.legend').boundingBox();
    await page.screenshot({
      path: path('docs/images/ab.jpg'),
      quality: 84,
      clip: { x: 0, y: top, width: 1200, height: y + height + 6 - top },
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

await withDemo(async (browser, url) => {
  await photographOverlay(browser, `${url}?qa`);
  await photographReport(browser, `${url}?qa`);
});
