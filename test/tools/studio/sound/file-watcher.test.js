import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { FileVersions } from '../../../../lib/tools/studio/sound/file-version.ts';
import { FileWatcher } from '../../../../lib/tools/studio/sound/file-watcher.ts';

const ADDRESS = 'http://localhost/a.wav';
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => {
  vi.useFakeTimers();
  return () => vi.useRealTimers();
});

/** Watches one file on a server in memory. Its `version` is its ETag, and `loads` lists those that were taken. */
async function watch({ address = ADDRESS, wasLoadedEarlier = false, ageMs = 5000 } = {}) {
  const server = { version: '1', status: 200, type: 'audio/wav', isWhole: true, requests: 0, loads: [] };
  vi.stubGlobal('location', new URL('http://localhost/'));
  vi.stubGlobal('fetch', async () => {
    server.requests++;
    if (server.status === 0) throw new TypeError('Failed to fetch');
    const [date, modified] = [0, ageMs].map((ms) => new Date(1e12 - ms).toUTCString());
    const headers = { ETag: server.version, 'Content-Type': server.type, Date: date, 'Last-Modified': modified };
    return new Response(null, { status: server.status, headers });
  });
  const watcher = new FileWatcher(new FileVersions(undefined), async (_, needsWhole) => {
    if (needsWhole && !server.isWhole) return false;
    server.loads.push(server.version);
    return true;
  });
  onTestFinished(() => watcher.dispose());
  watcher.add(address, { wasLoadedEarlier });
  watcher.watch(() => [address]);
  await pass(1000);
  return Object.assign(server, { watcher });
}

test.each([
  ['changes', { version: '2' }],
  ['disappears', { status: 404, isWhole: false }],
  ['is replaced by an index page', { type: 'text/html', isWhole: false }],
])('a file that %s is loaded once, within a second', async (_, change) => {
  const server = Object.assign(await watch(), change);
  await pass(1000);
  expect(server.loads).toHaveLength(1);
  await pass(5000);
  expect(server.loads).toHaveLength(1);
});

test('a file is not read while it grows, and a truncated file is loaded only after two quiet seconds', async () => {
  const server = await watch();
  for (let step = 2; step < 20; step++) {
    server.version = String(step);
    await pass(100);
  }
  server.isWhole = false;
  await pass(1500);
  expect(server.loads).toEqual([]);
  await pass(1500);
  expect(server.loads).toEqual(['19']);
});

test.each([0, 403, 500])(
  'a server that answers %i changes nothing, and what it missed is loaded later',
  async (status) => {
    const server = Object.assign(await watch(), { status, version: '2' });
    await pass(3000);
    expect(server.loads).toEqual([]);
    server.status = 200;
    await pass(1000);
    expect(server.loads).toEqual(['2']);
  },
);

test('a file that the game loaded earlier is loaded again only if it is newer than the page', async () => {
  expect((await watch({ wasLoadedEarlier: true, ageMs: 0 })).loads).toEqual(['1']);
  expect((await watch({ wasLoadedEarlier: true, ageMs: 1e9 })).loads).toEqual([]);
});

test('a file that may have changed while it was loading is loaded again', async () => {
  expect((await watch({ ageMs: 0 })).loads).toEqual(['1']);
  expect((await watch()).loads).toEqual([]);
});

test("with the studio's server, 500 files cost one request a round, and one more for a file that it does not know", async () => {
  vi.stubGlobal('location', new URL('http://localhost/'));
  vi.stubGlobal(
    'fetch',
    vi.fn(async () => new Response(null, { status: 404 })),
  );
  const tags = new Map(Array.from({ length: 500 }, (_, index) => [`/${index}.wav`, 'old']));
  const askServer = vi.fn(async (paths) =>
    paths.map((path) => (tags.has(path) ? { tag: tags.get(path), ageMs: 1e9 } : null)),
  );
  const reload = vi.fn(async () => true);
  const watcher = new FileWatcher(new FileVersions(askServer), reload);
  onTestFinished(() => watcher.dispose());
  const addresses = [...tags.keys(), '/unknown.wav'];
  for (const address of addresses) watcher.add(address, { wasLoadedEarlier: false });
  watcher.watch(() => addresses);
  await pass(1000);
  expect([askServer.mock.calls.length, fetch.mock.calls.length]).toEqual([4, 4]);
  tags.set('/499.wav', 'new');
  await pass(1000);
  expect(reload.mock.calls).toEqual([['/499.wav', true]]);
});

test('the watcher asks no other origin, and nothing once it is disposed', async () => {
  expect((await watch({ address: 'http://elsewhere.test/a.wav' })).requests).toBe(0);
  const server = await watch();
  server.watcher.dispose();
  server.requests = 0;
  await pass(3000);
  expect(server.requests).toBe(0);
});
