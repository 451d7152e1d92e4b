import { expect, test, vi } from 'vitest';
import { text, workIn } from '../cli/folder.js';
import { serve, useChromium } from './page-setup.js';

// As on Windows, the server cannot tell whose browser is calling.
vi.mock('../../../lib/tools/cli/studio/connection-owner.ts', () => ({
  connectionOwnerOf: () => Promise.resolve('unknown'),
}));

const { newProfile, visit } = useChromium({ autoplays: false });

test('a browser that has opened the address with the key can save, also after the server is started again', async () => {
  workIn({ 'a.json': { version: 1, duration: 2 } });
  const first = await serve();
  const profile = await newProfile();
  expect((await (await profile.newPage()).goto(new URL('/', first.url).href)).status()).toBe(403);
  const designer = await visit(first.singleUseUrl, profile);

  first.close();
  const server = await serve(Number(new URL(first.url).port));
  await profile.request.get(server.url);
  await designer.keys('c');
  await designer.enter('door');
  await designer.save();
  expect(text('a.json')).toContain('"door"');
});
