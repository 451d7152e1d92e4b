/** Remakes the picture of the studio: `node demos/pictures/make-studio-picture.js`. */
import { fileURLToPath } from 'node:url';
import { designerAt } from '../../test/tools/studio/designer.js';
import { withDemo } from './stepped-page.js';

await withDemo(async (browser, url) => {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  const { keys, goTo } = await designerAt(page, `${url}?studio=swing&resolution=full`);
  // With no GPU, the shaders and the waveforms take this long.
  await page.waitForTimeout(20_000);
  await page.locator('summary', { hasText: /^Otto/ }).click();
  await page.locator('#timeline').focus();
  await keys('ArrowDown', 'PageDown');
  await goTo('impact+0.04');
  await page.waitForTimeout(5000);
  await page.screenshot({ path: fileURLToPath(new URL('../../docs/images/studio.jpg', import.meta.url)), quality: 86 });
});
