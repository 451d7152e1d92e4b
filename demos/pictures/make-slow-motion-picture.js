/** Remakes docs/images/slow-motion.jpg: `node demos/pictures/make-slow-motion-picture.js`. */
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';
import { launchChromium } from '../../test/support/browsers/chromium.js';

/** The keys to press, and how long to listen after each, so that the three spans fill the spectrogram. */
const SPANS_MS = [
  ['1', 3700],
  ['2', 3000],
  ['1', 0],
  ['m', 3000],
];

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const server = await createServer({
  root: pathOf('..'),
  logLevel: 'error',
  server: { host: '127.0.0.1', port: 0, watch: null },
});
await server.listen();
const browser = await launchChromium(['--disable-gpu']);
try {
  const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
  await page.goto(`${server.resolvedUrls.local[0]}slow-motion.html`);
  await page.getByRole('button', { name: 'Dilation 4' }).click();
  await page.getByRole('button', { name: 'Play with sound' }).click();
  await page.locator('#play').blur();
  for (const [key, ms] of SPANS_MS) {
    await page.keyboard.press(key);
    await page.waitForTimeout(ms);
  }
  await page.screenshot({ path: pathOf('../../docs/images/slow-motion.jpg'), quality: 88 });
} finally {
  await browser.close();
  await server.close();
}
