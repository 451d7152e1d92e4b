import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { preview } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/browsers/chromium.js';

const folder = mkdtempSync(join(tmpdir(), 'twopop-site-'));
let server;
let browser;
let home;

beforeAll(async () => {
  const script = join(import.meta.dirname, '../../.ci/site.js');
  await promisify(execFile)(process.execPath, [script, folder], { env: { ...process.env, NODE_ENV: 'production' } });
  // As an "mpa" it is a plain static server: what is not a file is a 404.
  server = await preview({
    configFile: false,
    logLevel: 'silent',
    appType: 'mpa',
    base: '/some/where/',
    build: { outDir: folder },
    preview: { host: '127.0.0.1', port: 0 },
  });
  [home] = server.resolvedUrls.local;
  browser = await launchChromium();
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()]);
  rmSync(folder, { recursive: true, force: true });
});

async function visit(path) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const errors = [];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(home + path);
  return { page, errors };
}

test('under a sub-path, every link, anchor and image within the site resolves', async () => {
  const texts = new Map();
  async function read({ origin, pathname }) {
    if (!texts.has(pathname)) {
      const response = await fetch(origin + pathname, { redirect: 'manual' });
      texts.set(pathname, response.ok ? await response.text() : undefined);
    }
    return texts.get(pathname);
  }

  const pages = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.html'));
  const broken = [];
  for (const page of pages) {
    const address = new URL(page, home);
    for (const [, link] of (await read(address)).matchAll(/<(?:a|img|link|script) [^>]*?(?:href|src)="([^"]*)"/g)) {
      const target = new URL(link, address);
      if (target.origin !== address.origin) continue;
      const text = await read(target);
      const anchor = decodeURIComponent(target.hash.slice(1));
      if (text === undefined || (anchor && !text.includes(` id="${anchor}"`))) broken.push(`${page}: ${link}`);
    }
  }
  expect(broken).toEqual([]);
  expect([...texts.keys()]).toContain('/some/where/media/architecture.svg');
});

test('the navigation has its sections, and a search finds words of the manual', async () => {
  const { page, errors } = await visit('manual/guides/dialogue.html');
  await expect
    .poll(() => page.locator('#tsd-nav-container > li > details > summary').allTextContents(), { timeout: 60_000 })
    .toEqual(['Start', 'Guides', 'Reference', 'Integrations', 'API', 'About']);
  await page.getByRole('button', { name: 'Search' }).click();
  await page.keyboard.type('Bluetooth');
  await page.getByRole('dialog').getByRole('link', { name: 'Limits and browser support' }).first().click();
  await page.waitForURL(`${home}manual/limits.html`);
  expect(errors).toEqual([]);
});

test('the first result for a question is its recipe, with an excerpt', async () => {
  const { page, errors } = await visit('index.html');
  await page.getByRole('button', { name: 'Search' }).click();
  await page.keyboard.type('how do I skip a cutscene?');
  const first = page.locator('.pagefind-ui__result').first();
  const answer = first.locator('.pagefind-ui__result-nested', { hasText: 'How do I skip a cutscene?' });
  expect(await answer.locator('.pagefind-ui__result-excerpt').textContent()).toContain('Call skip()');
  if (process.env.TWOPOP_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.TWOPOP_SCREENSHOTS, 'search.png') });
  await answer.getByRole('link').click();
  await page.waitForURL(`${home}manual/recipes.html#how-do-i-skip-a-cutscene`);
  expect(errors).toEqual([]);
});

test.each(['Cutscene demo', 'Slow-motion demo'])(
  '"%s" loads from a page of the manual, with no error',
  async (name) => {
    const { page, errors } = await visit('manual/guides/dialogue.html');
    await page.getByRole('link', { name }).first().click();
    await page.getByRole('button', { name: 'Play with sound' }).waitFor();
    expect([errors, await page.locator('#warnings').textContent()]).toEqual([[], '']);
  },
);
