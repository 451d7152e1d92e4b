/** Where the first release keeps unsaved work. Never change a name here: a later release has to look there too. */
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { studioPlugin } from 'twopop/vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { workIn } from '../tools/cli/folder.js';
import { designerAt } from '../tools/studio/designer.js';
import { launchChromium } from '../support/browsers/chromium.js';
import { servePage } from '../support/page-server.js';
import { tone, wavBytes } from '../support/render.js';

const FILE = 'public/scenes/a.json';
const DRAFT = `// twopop-draft {"version":1,"date":1798500000000,"base":"none"}
{ "version": 1, "tracks": [{ "type": "audio", "name": "kept", "clips": [{ "src": "hum.wav", "at": 0 }] }] }`;
const HUM = wavBytes(tone(220, 2, 8000));

let site, browser, middleware;
beforeAll(async () => {
  const routes = {
    '/blank': (_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(),
    '/scenes/a.json': (_, response) => response.end(readFileSync(FILE)),
    '/.twopop/': (request, response) => {
      const pass = () => response.writeHead(404).end();
      if (middleware) middleware(Object.assign(request, { url: `/.twopop/${request.url}` }), response, pass);
      else pass();
    },
  };
  site = await servePage(fileURLToPath(new URL('../tools/studio/game.js', import.meta.url)), { routes });
  browser = await launchChromium();
});
afterAll(() => Promise.all([browser?.close(), site?.close()]));

/** A project, and a browser that has never seen it. `id` is what a server knows the document by. */
async function setUp({ hasPlugin = false } = {}) {
  const root = workIn({ [FILE]: { version: 1, duration: 2 } });
  const config = { root, publicDir: resolve('public'), cacheDir: resolve('cache'), base: '/' };
  middleware = undefined;
  if (hasPlugin) studioPlugin().configureServer({ config, middlewares: { use: (handler) => (middleware = handler) } });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  onTestFinished(() => page.close());
  await page.goto(`${site.url}blank`);
  return { page, id: createHash('sha256').update(resolve(FILE)).digest('hex').slice(0, 24) };
}

/** Puts a text into the browser's storage; or, for a list of bytes, a dropped file of that name. */
function store(page, key, content, name) {
  return page.evaluate(
    async ([key, content, name]) => {
      const request = indexedDB.open('twopop-studio');
      request.onupgradeneeded = () => request.result.createObjectStore('drafts');
      await new Promise((done) => (request.onsuccess = done));
      const transaction = request.result.transaction('drafts', 'readwrite');
      const value = name ? new Map([[name, new File([Uint8Array.from(content)], name)]]) : content;
      transaction.objectStore('drafts').put(value, key);
      await new Promise((done) => (transaction.oncomplete = done));
      request.result.close();
    },
    [key, content, name],
  );
}

/** Gives the labels of the tracks that the studio opens with. */
async function tracksIn(page, url = site.url) {
  await designerAt(page, url);
  await page.locator('.list .header').first().waitFor();
  return page.locator('.list .header bdi').allTextContents();
}

test.each([
  ['an address', '', () => `${site.url}scenes/a.json`],
  ['an object', '#object', () => '/ 26-f7931d88'],
])(
  'with no server, the work on a document given as %s and its dropped files are in the browser',
  async (_, hash, idOf) => {
    const { page } = await setUp();
    await store(page, idOf(), DRAFT);
    await store(page, `files-1 ${idOf()}`, [...HUM], 'hum.wav');
    expect(await tracksIn(page, site.url + hash)).toEqual(['kept']);
    // The document is as long as its file, once that has loaded.
    const end = async () => (
      await page.getByRole('button', { name: 'To the end' }).click(),
      page.locator('#time').inputValue()
    );
    await expect.poll(end, { timeout: 60_000 }).toBe('120f');
  },
);

test('with a server, the work is in the browser under a hash of the path', async () => {
  const { page, id } = await setUp({ hasPlugin: true });
  await store(page, id, DRAFT);
  expect(await tracksIn(page)).toEqual(['kept']);
});

test("with the plug-in, it is in Vite's cache too", async () => {
  const { page, id } = await setUp({ hasPlugin: true });
  mkdirSync('cache/twopop', { recursive: true });
  writeFileSync(`cache/twopop/${id}.draft`, DRAFT);
  expect(await tracksIn(page)).toEqual(['kept']);
});
