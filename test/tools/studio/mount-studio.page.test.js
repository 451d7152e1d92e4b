import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { studioPlugin } from 'twopop/vite';
import { resolveConfig } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { listing, text, workIn } from '../cli/folder.js';
import { servePage } from '../../support/page-server.js';
import { tone, wavBytes } from '../../support/render.js';
import { CONVERSATION, SHOT } from './conversation.js';
import { levelNow } from './ear.js';
import { eventually, useChromium } from './page-setup.js';

const DOCUMENT = `{
  "version": 1,
  "duration": 2,
  "tracks": [
    { "type": "shake", "hits": [{ "at": 0.5, "size": 1 }] } // ours
  ]
}`;
const FILE = 'public/scenes/a.json';

const { newProfile, visitGame } = useChromium();

let site, middleware;
beforeAll(async () => {
  const routes = {
    '/scenes/': ({ url }, response) => {
      const path = `public/scenes/${url}`;
      if (existsSync(path)) response.end(readFileSync(path));
      else response.writeHead(404).end();
    },
    '/.twopop/': (request, response) => {
      request.url = `/.twopop/${request.url}`;
      (middleware ?? ((_, __, next) => next()))(request, response, () => response.writeHead(404).end());
    },
  };
  site = await servePage(fileURLToPath(new URL('game.js', import.meta.url)), { routes });
});
afterAll(() => site?.close());

async function visit({ hasPlugin, deny, files }) {
  const root = workIn({ [FILE]: DOCUMENT, 'package.json': { version: '1.0.0' }, ...files });
  const config = await resolveConfig(
    { root, cacheDir: resolve('cache'), configFile: false, server: { fs: { deny } } },
    'serve',
  );
  middleware = undefined;
  if (hasPlugin) studioPlugin().configureServer({ config, middlewares: { use: (handler) => (middleware = handler) } });
  const designer = await visitGame(site.url, await newProfile({ listens: true }));
  return { ...designer, game: (read) => designer.page.evaluate(read) };
}

test("over a game, it edits the game's own track type by its schema, keys its values, and saves through the plug-in", async () => {
  const { page, keys, field, fill, game, save, alerts, press, time } = await visit({ hasPlugin: true });
  const picture = await page.locator('body > canvas').boundingBox();
  expect(picture.width).toBeLessThan(600);
  const subtitles = await page.locator('.twopop-subtitles').boundingBox();
  expect(Object.values(subtitles)).toEqual(Object.values(picture).map((pixels) => expect.closeTo(pixels, 0)));
  await keys('Home', 'ArrowDown', 'ArrowDown', 'PageDown');
  await fill('size', '12');
  expect(await alerts()).toEqual([expect.stringContaining('A shake goes up to 9.')]);
  await fill('size', '4,5');
  await field('axis').selectOption('y');
  await eventually(() => game(() => globalThis.game.world.view.shake)).toBe(4.5);

  await page.locator('summary', { hasText: 'door' }).click();
  await press('Key door.open');
  await save();
  expect(text(FILE)).toBe(
    DOCUMENT.replace('"size": 1', '"size": 4.5, "axis": "y"').replace(
      ' // ours',
      ', // ours\n    { "type": "property", "target": "door.open", "keys": [{ "at": 0.5, "value": 0.25 }] }',
    ),
  );
  await eventually(() => listing().filter((name) => name.includes('draft'))).toEqual([]);

  await keys('Space');
  await eventually(time).toBe('120f');
  expect(await game(() => [globalThis.game.outcome, globalThis.game.keys])).toEqual([undefined, []]);
  await game(() => (globalThis.game.studio.dispose(), (globalThis.game.director.loop = false)));
  await eventually(() => game(() => globalThis.game.outcome)).toBe('finished');
  expect((await page.locator('body > canvas').boundingBox()).width).toBe(1280);

  const refusals = ['/package.json', '/../a.json', '/scenes/none.json', '/page.js'].map((path) =>
    fetch(`${site.url}.twopop/api/file?document=${path}`).then(({ status }) => status),
  );
  expect(await Promise.all(refusals)).toEqual([404, 403, 404, 404]);
});

test('with no plug-in it saves as a download, and the work and a dropped file are still there after a reload', async () => {
  const { page, keys, drop } = await visit({ hasPlugin: false });
  await drop([['hum.wav', wavBytes(tone(220, 2, 8000))]]);
  const [download] = await Promise.all([page.waitForEvent('download'), keys('Control+s')]);
  expect([download.suggestedFilename(), text(await download.path()), text(FILE)]).toEqual([
    'a.json',
    expect.stringMatching(/\/\/ ours\n.*"src": "hum.wav"/),
    DOCUMENT,
  ]);
  await page.locator('#saved[data-draft=kept]').waitFor();
  await page.reload();
  await page.getByText('has been recovered').waitFor();
  await keys('r', 'Space');
  await eventually(() => levelNow(page)).toBeGreaterThan(0.3);
});

test('where the plug-in refuses the file, it says why and saves as a download', async () => {
  const { page, keys, alerts } = await visit({ hasPlugin: true, deny: ['a.json'] });
  expect(await alerts()).toEqual([expect.stringMatching(/A save is a download.*server\.fs\.deny/)]);
  await keys('c', 'Escape');
  const [download] = await Promise.all([page.waitForEvent('download'), keys('Control+s')]);
  expect([text(await download.path()), text(FILE)]).toEqual([expect.stringContaining('"cue"'), DOCUMENT]);
});

test('a file that is dropped on one page is not lost by a drop on another that was open already', async () => {
  const first = await visit({ hasPlugin: false });
  const second = await visitGame(site.url, first.page.context());
  await first.drop([['hum.wav', wavBytes(tone(220, 2, 8000))]]);
  await first.page.locator('#saved[data-draft=kept]', { hasText: 'Unsaved' }).waitFor();
  await second.drop([['buzz.wav', wavBytes(tone(110, 2, 8000))]]);
  await second.page.close();
  await first.keys('c', 'Escape');
  await first.page.locator('#saved[data-draft=kept]').waitFor();
  await first.page.reload();
  await first.header('hum').waitFor();
  await first.keys('r', 'Space');
  await eventually(() => levelNow(first.page)).toBeGreaterThan(0.3);
});

test('over a game, it plays the shots, follows them on disk, and saves only the edit', async () => {
  const shot = 'public/scenes/shots/talk.json';
  const designer = await visit({ hasPlugin: true, files: { [FILE]: CONVERSATION, [shot]: SHOT } });
  const before = text(FILE);
  await designer.untilLength(5.5);
  await designer.click(designer.at(3, 'sequence'));
  await designer.fill('id', 'reply');
  await designer.save();
  expect(text(FILE)).toBe(before.replaceAll('"s2', '"reply'));
  writeFileSync(shot, JSON.stringify({ ...SHOT, duration: 3 }));
  await eventually(() => designer.game(() => globalThis.game.director.timeline.duration)).toBe(7.5);
});
