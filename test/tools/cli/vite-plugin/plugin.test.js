import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { resolve } from 'node:path';
import { studioPlugin } from 'twopop/vite';
import { createServer } from 'vite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { statusForOtherAccount } from '../../../support/other-account.js';
import { listing, text, workIn } from '../folder.js';

const DOCUMENT = '{ "version": 1 }';
const SECRET = '{ "version": 1, "token": "SECRET" }';
const FILES = {
  'game/package.json': {},
  'game/a.json': DOCUMENT,
  'game/public/b.json': DOCUMENT,
  'game/Tokens.JSON': SECRET,
  'game/private/c.json': SECRET,
  'game/private/take.wav': 'sound',
  'game/.hidden/c.json': SECRET,
  'shared/d.json': DOCUMENT,
  'shared/tokens.json': SECRET,
  'outside/e.json': SECRET,
};

/** Starts Vite itself in `game/`. */
async function start(server = {}, settings = {}) {
  const folder = workIn(FILES);
  const vite = await createServer({
    root: resolve('game'),
    cacheDir: resolve('cache'),
    configFile: false,
    logLevel: 'silent',
    plugins: [studioPlugin()],
    optimizeDeps: { noDiscovery: true },
    server: { host: '127.0.0.1', port: 0, watch: null, ws: false, ...server },
    ...settings,
  });
  await vite.listen();
  onTestFinished(() => vite.close());
  const { port } = vite.httpServer.address();
  const urlOf = (route, query) => `http://127.0.0.1:${port}/.twopop/api/${route}?${new URLSearchParams(query)}`;
  const ask = async (method, route, query, body, headers) => {
    const [response] = await once(request(urlOf(route, query), { method, headers }).end(body), 'response');
    return { status: response.statusCode, content: Buffer.concat(await response.toArray()).toString() };
  };
  const read = (document, headers) => ask('GET', 'file', { document }, undefined, headers);
  const idOf = async (document) => JSON.parse((await read(document)).content).id;
  const save = async (document, base, next) =>
    ask('PUT', 'file', { document, id: await idOf(document) }, JSON.stringify({ base, text: next }));
  const drop = async (document, name, body) => ask('POST', 'asset', { document, name, id: await idOf(document) }, body);
  return { folder, urlOf, read, save, drop };
}

describe('server.fs', () => {
  const fs = { allow: ['.', '../shared'], deny: ['tokens.json', '**/private/**', 'alias.json', '*.flac'] };

  test('keeps a file from being read or written, under any name that leads to it', async () => {
    const { folder, read, save } = await start({ fs });
    symlinkSync('Tokens.JSON', 'game/link.json');
    symlinkSync('../private', 'game/public/linked');
    symlinkSync('a.json', 'game/alias.json');
    symlinkSync('../outside/e.json', 'game/out.json');
    symlinkSync('.hidden/c.json', 'game/shown.json');
    const inRoot = ['Tokens.JSON', '%54okens.JSON', 'private/c.json', 'private/none.json', '.hidden/c.json'];
    const links = ['link.json', 'linked/c.json', 'alias.json', 'out.json', 'shown.json'];
    const full = ['shared/tokens.json', 'outside/e.json', 'shared/../outside/e.json', 'game/private/c.json'];
    for (const path of [...inRoot, ...links, ...full.map((name) => `@fs${folder}/${name}`)]) {
      const answers = [await read(`/${path}`), await save(`/${path}`, SECRET, '{}')];
      const refusal = { status: 403, content: expect.not.stringContaining('SECRET') };
      expect(answers, path).toEqual([refusal, refusal]);
    }
    expect(Object.keys(FILES).filter((name) => FILES[name] === SECRET && text(name) !== SECRET)).toEqual([]);
  });

  test('keeps a dropped file from taking a denied name, and from showing what a denied folder holds', async () => {
    const { drop } = await start({ fs });
    expect((await drop('/a.json', 'song.flac', 'sound')).status).toBe(403);
    expect(JSON.parse((await drop('/a.json', 'take.wav', 'sound')).content)).toEqual({ src: 'take.wav' });
    expect(listing().filter((name) => /flac|part/.test(name))).toEqual([]);
  });

  test('lets a document outside the root be saved, by its full path or through a link', async () => {
    const { folder, save, drop } = await start({ fs }, { base: '/play/' });
    symlinkSync('../shared', 'game/scenes');
    await save(`/play/@fs${folder}/shared/d.json`, DOCUMENT, `${DOCUMENT} `);
    await save('/play/scenes/d.json', `${DOCUMENT} `, `${DOCUMENT}  `);
    await drop('/play/scenes/d.json', 'new.wav', 'sound');
    expect([text('shared/d.json'), text('shared/new.wav')]).toEqual([`${DOCUMENT}  `, 'sound']);
  });

  test('need not list the public folder', async () => {
    const { save } = await start({}, { publicDir: '../shared' });
    expect((await save('/d.json', DOCUMENT, `${DOCUMENT} `)).status).toBe(200);
  });
});

describe('a caller', () => {
  test.each([
    [undefined, { 'game.localhost:5173': 200, 'game.test': 403, 'localhost.game.test': 403 }],
    [['game.test', '.studio.test'], { 'game.test': 200, 'a.game.test': 403, 'studio.test': 200 }],
    [['.studio.test'], { 'a.studio.test:80': 200, 'astudio.test': 403 }],
    [true, { 'any.test': 200 }],
  ])('is judged by its host name as allowedHosts %j says', async (allowedHosts, expected) => {
    const { read } = await start({ allowedHosts });
    const statuses = {};
    for (const host of Object.keys(expected))
      statuses[host] = (await read('/b.json', { host, origin: `http://${host}` })).status;
    expect(statuses).toEqual(expected);
  });

  test('is refused if it is another site, or reaches an allowed host through a tunnel', async () => {
    const { read } = await start({ allowedHosts: true });
    const callers = [
      { origin: 'http://other.localhost' },
      { 'x-forwarded-for': '127.0.0.1, 203.0.113.9' },
      { forwarded: 'for="[2001:db8::1]:80";proto=https' },
      { 'x-forwarded-for': '::1', forwarded: 'for=127.0.0.1' },
    ];
    const answers = await Promise.all(callers.map((headers) => read('/a.json', headers)));
    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 200]);
  });

  test.runIf(process.platform === 'linux')('is refused if it is another account', async () => {
    const { urlOf } = await start();
    expect(await statusForOtherAccount(urlOf('file', { document: '/a.json' }))).toBe(403);
  });
});
