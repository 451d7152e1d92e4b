import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { connect, createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findCommand } from '../../../../lib/tools/cli/browser/find-program.ts';
import { serveViewer } from '../../../../lib/tools/cli/browser/viewer-server.ts';
import { connectionOwnerOf } from '../../../../lib/tools/cli/studio/connection-owner.ts';
import { serveStudio } from '../../../../lib/tools/cli/studio/server.ts';
import { statusForOtherAccount } from '../../../support/other-account.js';
import { pretendPlatform } from '../../../support/platform.js';
import { workIn } from '../folder.js';

const isLinux = process.platform === 'linux';
const PATHS = ['', 'files/a.json', '.twopop/setup.json', '.twopop/api/file'];

async function start(files = {}) {
  workIn({ 'a.json': { version: 1 }, ...files });
  const server = await serveStudio('a.json', { port: 0 });
  onTestFinished(() => server.close());
  return { ...server, bare: new URL('/', server.url).href };
}

/** Each request has a connection of its own. */
async function ask(url, headers) {
  const [response] = await once(get(url, { headers, agent: false }), 'response');
  response.resume();
  return { status: response.statusCode, cookie: response.headers['set-cookie']?.[0] };
}

const statusesAt = (base, headers) => Promise.all(PATHS.map(async (path) => (await ask(base + path, headers)).status));

describe("the studio's server", () => {
  test.runIf(isLinux)('admits its own account with no key, and another account only with the key', async () => {
    const { url, bare } = await start();
    expect(await statusesAt(bare)).toEqual([200, 200, 200, 200]);
    const statuses = [];
    for (const address of [`${bare}files/a.json`, `${bare}.twopop/api/file`, `${url}files/a.json`])
      statuses.push(await statusForOtherAccount(address));
    expect(statuses).toEqual([403, 403, 200]);
  });

  test('needs the key or its cookie where the system does not say who is calling', async () => {
    const { url, bare } = await start();
    pretendPlatform('win32');
    const wrongKey = '0'.repeat(32);
    const { cookie } = await ask(url);
    expect(cookie).toMatch(/; HttpOnly; SameSite=Strict$/);
    expect(await statusesAt(bare)).toEqual([403, 403, 403, 403]);
    expect(await statusesAt(`${bare}${wrongKey}/`)).toEqual([403, 403, 403, 403]);
    expect(await statusesAt(bare, { cookie: cookie.replace(/=.*/, `=${wrongKey}`) })).toEqual([403, 403, 403, 403]);
    expect(await statusesAt(url)).toEqual([200, 200, 200, 200]);
    expect(await statusesAt(bare, { cookie: `game=1; ${cookie.split(';')[0]}` })).toEqual([200, 200, 200, 200]);
  });

  test('takes the key that opens the browser only once, and that browser can reload the page', async () => {
    const { singleUseUrl } = await start();
    pretendPlatform('win32');
    const first = await ask(singleUseUrl);
    const reloaded = await ask(singleUseUrl, { cookie: first.cookie.split(';')[0] });
    expect([first.status, (await ask(singleUseUrl)).status, reloaded.status]).toEqual([200, 403, 200]);
  });

  test.runIf(findCommand('lsof'))('asks lsof for its own account on macOS', async () => {
    const { bare } = await start();
    pretendPlatform('darwin');
    expect([(await ask(bare)).status, await statusForOtherAccount(bare)]).toEqual([200, 403]);
  });
});

test.runIf(isLinux)('a client that has closed its socket is not taken for root, as Linux lists it', async () => {
  const server = createServer({ allowHalfOpen: true });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = connect(server.address().port, '127.0.0.1');
  const [socket] = await once(server, 'connection');
  onTestFinished(() => (socket.destroy(), void server.close()));
  await once(client.destroy(), 'close');
  expect(await connectionOwnerOf(socket)).toBe('other');
});

describe('files that hold secrets', () => {
  const SECRETS = ['.env', '.env.local', 'prod.env', '.git/config', 'tls/site.PEM', 'site.key', 'id_ed25519', '.npmrc'];
  const files = { ...Object.fromEntries(SECRETS.map((name) => [name, 'SECRET'])), 'key.wav': '', '.cache/a.wav': '' };
  const expected = [...Array(SECRETS.length + 1).fill(403), 200];

  test('are not served by the studio, also through a link', async () => {
    const { url } = await start(files);
    symlinkSync('site.key', 'link.wav');
    const answers = [...SECRETS, 'link.wav', 'key.wav'].map(async (name) => (await ask(`${url}files/${name}`)).status);
    expect(await Promise.all(answers)).toEqual(expected);
  });

  test('are not served to the page of video and ab, even if a document names them', async () => {
    workIn(files);
    symlinkSync('.git/config', 'link.wav');
    const site = await serveViewer((pathname) => ({ path: pathname.slice(1) }));
    onTestFinished(() => site.close());
    const cookie = `${site.cookie.name}=${site.cookie.value}`;
    const answers = [...SECRETS, 'link.wav', '.cache/a.wav'].map((name) => ask(`${site.origin}/${name}`, { cookie }));
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual(expected);
  });
});
