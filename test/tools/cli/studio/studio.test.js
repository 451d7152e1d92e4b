import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { Server } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serveStudio } from '../../../../lib/tools/cli/studio/server.ts';
import { listing, text, twopop, workIn } from '../folder.js';

const DOCUMENT = '// é\n{ "version": 1 }';
const FILES = { 'in/a.json': DOCUMENT, 'in/sub/a b#.wav': 'sound', 'in/.env': 'SECRET', 'secret.json': 'SECRET' };

/** `ask` sends a path just as it is given, which `fetch` would tidy. */
async function start(files = FILES, flags = {}) {
  if (files) workIn(files);
  const server = await serveStudio('in/a.json', { port: 0, ...flags });
  onTestFinished(() => server.close());
  const { port, pathname } = new URL(server.url);
  const key = pathname.slice(0, -1);
  const ask = (path, { body, ...options } = {}) =>
    new Promise((resolve, reject) => {
      const answer = async (response) => {
        const content = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, headers: response.headers, content });
      };
      request({ host: '127.0.0.1', port, path: key + path, agent: false, ...options }, answer)
        .on('error', reject)
        .end(body);
    });
  const { id, text: base } = JSON.parse((await ask('/.twopop/api/file')).content);
  const api = (method, path, body, headers) =>
    ask(`/.twopop/api/${path}${path.includes('?') ? '&' : '?'}id=${id}`, { method, body, headers });
  const save = (next, from = base, headers) => api('PUT', 'file', JSON.stringify({ base: from, text: next }), headers);
  return { ...server, port, ask, api, save, base };
}

describe('the server', () => {
  test('listens on loopback alone', async () => {
    const listen = vi.spyOn(Server.prototype, 'listen');
    const { url, port } = await start();
    expect([url, listen.mock.contexts[0].address().address]).toEqual([
      expect.stringContaining(`http://127.0.0.1:${port}/`),
      '127.0.0.1',
    ]);
  });

  test.each([
    { Host: 'game.example' },
    { Host: 'localhost.game.example' },
    { Origin: 'https://game.example' },
    { Origin: 'http://127.0.0.1:1' },
    { Origin: 'null' },
    { 'Sec-Fetch-Site': 'cross-site', 'Sec-Fetch-Dest': 'audio' },
    { 'Sec-Fetch-Site': 'same-site', 'Sec-Fetch-Dest': 'iframe' },
  ])('refuses every request with %o', async (headers) => {
    const { ask, api, save, base } = await start();
    const answers = [
      ...['/', '/files/a.json', '/.twopop/setup.json'].map((path) => ask(path, { headers })),
      api('GET', 'file', undefined, headers),
      api('PUT', 'draft', '{}', headers),
      api('POST', 'asset?name=x.wav', 'x', headers),
      save('{}', base, headers),
    ];
    const before = listing();
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual(Array(7).fill(403));
    expect([listing(), text('in/a.json')]).toEqual([before, DOCUMENT]);
  });

  test("serves the folder's files as data, in ranges, and nothing outside it or hidden, by any path or link", async () => {
    const { ask } = await start();
    symlinkSync('../secret.json', 'in/link.wav');
    symlinkSync('..', 'in/up');
    symlinkSync('.env', 'in/env.wav');
    symlinkSync('sub', 'in/alias');
    expect(await ask('/files/alias/a%20b%23.wav', { headers: { Range: 'bytes=1-2' } })).toMatchObject({
      status: 206,
      content: 'ou',
      headers: { 'content-type': 'application/octet-stream', 'content-security-policy': 'sandbox' },
    });
    const paths = [
      '../secret.json',
      '%2e%2e/secret.json',
      '..%2fsecret.json',
      'sub/..%5c..%5csecret.json',
      'a%00.json',
    ];
    const answers = [...paths, 'link.wav', 'up/secret.json', '.env', 'env.wav'].map((path) => ask(`/files/${path}`));
    for (const answer of [...answers, ask('/secret.json')])
      expect(await answer).toMatchObject({ status: 403, content: expect.not.stringContaining('SECRET') });
  });

  test('reads from a folder above with --root, and still writes only beside the document', async () => {
    const { ask, api } = await start(FILES, { root: '.' });
    expect(JSON.parse((await ask('/.twopop/setup.json')).content).documentUrl).toBe('/files/in/a.json');
    expect((await ask('/files/secret.json')).content).toBe('SECRET');
    await api('POST', 'asset?name=../x.wav', 'x');
    expect([existsSync('in/x.wav'), existsSync('x.wav')]).toEqual([true, false]);
  });

  test('writes through no link that has taken the place of the document, its draft or a dropped file', async () => {
    const { api, save } = await start();
    rmSync('in/a.json');
    for (const name of ['a.json', 'x.wav']) symlinkSync('../secret.json', `in/${name}`);
    symlinkSync('../made.json', 'in/.a.json.draft');
    const answers = [api('GET', 'file'), save('{}', 'SECRET'), api('GET', 'state'), api('PUT', 'draft', '{}')];
    for (const answer of answers)
      expect(await answer).toMatchObject({ content: expect.stringContaining('leads outside') });
    await api('POST', 'asset?name=x.wav', 'x');
    expect([text('secret.json'), existsSync('made.json')]).toEqual(['SECRET', false]);
  });

  test('gives the version of each visible file in its folder, and of no other', async () => {
    const { api } = await start();
    const paths = ['/files/sub/a%20b%23.wav', '/files/none.wav', '/files/.b.wav', '/c.wav', '/files/%2e%2e/c.wav'];
    for (const name of ['in/.b.wav', 'c.wav']) writeFileSync(name, '1');
    const ask = async (body = paths) =>
      JSON.parse((await api('POST', 'versions?document=/files/a.json', JSON.stringify(body))).content);
    const [{ tag }, ...others] = await ask();
    expect([(await ask())[0].tag, others]).toEqual([tag, [null, null, null, null]]);
    writeFileSync('in/sub/a b#.wav', '22');
    expect((await ask())[0].tag).not.toBe(tag);
    expect(await ask({})).toEqual({ error: expect.stringContaining('not a list of files') });
  });

  test('puts a dropped file beside the document, over no other, and not twice', async () => {
    const { api } = await start();
    const drop = async (name, content) =>
      JSON.parse((await api('POST', `asset?name=${encodeURIComponent(name)}`, content)).content);
    expect([
      await drop('t.wav', '1'),
      await drop('t.wav', '2'),
      await drop('t.wav', '2'),
      await drop('a b#.wav', 'sound'),
    ]).toEqual(['t.wav', 't-2.wav', 't-2.wav', 'sub/a b%23.wav'].map((src) => ({ src })));
    expect(await drop('vite.config.js', '')).toEqual({ error: expect.stringContaining('not named as audio') });
    expect([text('in/t.wav'), listing().filter((name) => /part|vite/.test(name))]).toEqual(['1', []]);
  });
});

describe('a save', () => {
  const utf16 = (content) => Buffer.from(content, 'utf16le');
  test.each([
    ['UTF-8', (content) => Buffer.from(content)],
    ['UTF-8 with a mark', (content) => Buffer.from(`\uFEFF${content}`)],
    ['UTF-16', (content) => utf16(`\uFEFF${content}`)],
    ['big-endian UTF-16', (content) => utf16(`\uFEFF${content}`).swap16()],
    ['UTF-16 with no mark', utf16],
  ])(
    'of the text that was opened leaves a file in %s untouched, and of another keeps its encoding',
    async (_, encode) => {
      const { save, base } = await start({ 'in/a.json': encode(DOCUMENT) });
      const { ino } = statSync('in/a.json');
      expect([(await save(base)).status, statSync('in/a.json').ino]).toEqual([200, ino]);
      await save(`${base} `);
      expect(readFileSync('in/a.json')).toEqual(encode(`${DOCUMENT} `));
    },
  );

  test('keeps every byte of a file in a code page, and escapes what that lacks', async () => {
    const comment = Buffer.from([0x2f, 0x2f, 0xcf, 0xf0, 0x81, 0x93, 0xe3, 0x0a]);
    const { save, base } = await start({ 'in/a.json': Buffer.concat([comment, Buffer.from('{ "version": 1 }')]) });
    const named = (name) => base.replace(' }', `, "name": "${name}" }`);
    await save(named('こ'));
    expect((await save(named('ん'), named('こ'))).status).toBe(200);
    expect(readFileSync('in/a.json')).toEqual(
      Buffer.concat([comment, Buffer.from('{ "version": 1, "name": "\\u3093" }')]),
    );
  });

  test('is refused, with the text on disk, if that is not what the page started from', async () => {
    const { save, ask } = await start();
    writeFileSync('in/a.json', 'theirs');
    const { status, content } = await save('mine');
    expect([status, JSON.parse(content).text, text('in/a.json')]).toEqual([409, 'theirs', 'theirs']);
    const body = JSON.stringify({ base: 'theirs', text: 'mine' });
    expect((await ask('/.twopop/api/file?id=another', { method: 'PUT', body })).status).toBe(410);
  });

  test('of two pages at once lets one through', async () => {
    const { save } = await start();
    const statuses = (await Promise.all([save('one'), save('two')])).map(({ status }) => status);
    expect([statuses.toSorted(), text('in/a.json')]).toEqual([[200, 409], statuses[0] === 200 ? 'one' : 'two']);
  });

  test('makes the file of a new name, which nothing else does', async () => {
    const { save, base } = await start({ 'in/b.txt': '' });
    expect([base, existsSync('in/a.json')]).toEqual([null, false]);
    await save(DOCUMENT);
    expect(text('in/a.json')).toBe(DOCUMENT);
  });

  test.skipIf(process.getuid?.() === 0)('says so of a file that is read-only', async () => {
    const { save } = await start();
    chmodSync('in/a.json', 0o444);
    expect((await save('mine')).content).toMatch(/a\.json cannot be written: permission/);
  });
});

test('a second server on a document takes another port, and one that is asked for a taken port says so', async () => {
  const first = await start(FILES, { port: undefined });
  const second = await start(null, { port: undefined });
  expect(second.port).not.toBe(first.port);
  expect((await twopop(`studio in/a.json --port ${first.port}`)).err).toMatch(/port \d+ cannot be used: it is in use/);
});

test.each([
  ['studio bad.json', /bad\.json cannot be opened: line 1, column 16: .*comma/],
  ['studio new.json', /newer version/],
  ['studio gone/a.json', /no folder gone.*Make it first/],
  ['studio in', /it is a folder/],
  ['studio in/link.json', /link\.json leads outside/],
  ['studio in/a.json --root other', /--root other is not a folder that holds a\.json/],
])('"twopop %s" says what is wrong', async (line, message) => {
  workIn({ ...FILES, 'bad.json': '{ "version": 1 "fps": 1 }', 'new.json': { version: 2 } });
  mkdirSync('other');
  symlinkSync('../new.json', 'in/link.json');
  expect(await twopop(line)).toEqual({ status: 1, out: '', err: expect.stringMatching(message) });
});
