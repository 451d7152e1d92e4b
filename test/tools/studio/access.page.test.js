import { expect, onTestFinished, test, vi } from 'vitest';
import { serveStudio } from '../../../lib/tools/cli/studio/server.ts';
import { text, workIn } from '../cli/folder.js';
import { launchChromium } from '../../support/browsers/chromium.js';
import { designerAt } from './designer.js';

// As on Windows, the server cannot tell whose browser is calling.
vi.mock('../../../lib/tools/cli/studio/connection-owner.ts', () => ({
  connectionOwnerOf: () => Promise.resolve('unknown'),
}));

test('a browser that has opened the address with the key can save, also after the server is started again', async () => {
  workIn({ 'a.json': { version: 1, duration: 2 } });
  const browser = await launchChromium();
  let server = await serveStudio('a.json', { port: 0 });
  onTestFinished(() => (server.close(), browser.close()));
  const profile = await browser.newContext();
  const page = await profile.newPage();
  expect((await page.goto(new URL('/', server.url).href)).status()).toBe(403);
  const designer = await designerAt(page, server.singleUseUrl);

  server.close();
  server = await serveStudio('a.json', { port: Number(new URL(server.url).port) });
  await profile.request.get(server.url);
  await designer.keys('c');
  await designer.enter('door');
  await designer.save();
  expect(text('a.json')).toContain('"door"');
});
