import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serveViewer } from '../../../../lib/tools/cli/browser/viewer-server.ts';
import { documentOf, listing, twopop, workIn } from '../folder.js';

const FILES = {
  'a.json': documentOf({ duration: 1 }),
  'bad.json': '{ "version": 1,\n "fsp": 1 }',
  'set.json': documentOf({ scene: 'gone.glb' }),
  taken: 'x',
  'old/report.json': documentOf({ duration: 1 }),
};

test.each([
  [
    'ab a.json -o new/out --browser /no/such/browser',
    1,
    /no browser at \/no\/such\/browser, which --browser names.*Install/,
  ],
  [`ab a.json -o new/out --browser taken`, 1, /browser taken did not start.*--browser/],
  ['ab bad.json -o out', 1, /^bad\.json:2:\d+: error: .*"fps"/],
  ['ab gone.json -o out', 1, /gone\.json cannot be read/],
  ['ab set.json -o out', 1, /"gone\.glb", is not on this disk.*--card/],
  ['ab a.json -o out --scene taken', 1, /taken is not a whole glTF model/],
  ['ab a.json -o taken', 1, /taken is a file\. Give --output a folder/],
  ['ab old/report.json -o old', 1, /report\.json is an input, and is never written over/],
  ['video a.json -o a.mp4', 2, /End its name with \.webm/],
  ['ab -o out', 2, /name a document, or give --page/],
  ['ab a.json -o out --page http://localhost/', 2, /a page has its own document/],
  ['ab -o out --page localhost:5173', 2, /starts with http/],
  ['ab a.json -o out --seed 1.5', 2, /whole number/],
  ['ab -o out --page http://localhost/ --card', 2, /cannot be used with/],
])('"twopop %s" says what is wrong, and writes nothing', async (line, status, message) => {
  workIn(FILES);
  const before = listing();
  const result = await twopop(line);
  expect(result).toEqual({ status, out: '', err: expect.stringMatching(message) });
  expect([result.err.includes('    at '), listing()]).toEqual([false, before]);
});

test('with no browser anywhere, it says how to get one', async () => {
  workIn(FILES);
  vi.stubEnv('PATH', '');
  vi.stubEnv('TWOPOP_CHROMIUM', '');
  onTestFinished(() => vi.unstubAllEnvs());
  vi.spyOn((await import('playwright-core')).chromium, 'launch').mockRejectedValue(new Error('not installed'));
  expect(await twopop('ab a.json -o out')).toMatchObject({
    status: 1,
    err: expect.stringMatching(/No browser was found.*apt install chromium/),
  });
  expect(listing()).not.toContain('out');
});

test("check warns of a document's scene that is missing", async () => {
  workIn(FILES);
  expect((await twopop('check set.json')).err).toMatch(/set\.json:3:\d+: warning: scene is "gone\.glb"/);
});

describe("the viewer's server", () => {
  async function open() {
    workIn({ 'a.wav': '0123456789', 'secret.txt': 'no' });
    const site = await serveViewer((pathname) => (pathname === '/a.wav' ? { path: 'a.wav' } : undefined));
    onTestFinished(() => site.close());
    const cookie = `${site.cookie.name}=${site.cookie.value}`;
    return async (path, headers) => {
      const response = await fetch(site.origin + path, { headers: { cookie, ...headers } });
      return [response.status, await response.text()];
    };
  }

  test('serves a file whole and in ranges', async () => {
    const get = await open();
    expect(await get('/a.wav?v=2')).toEqual([200, '0123456789']);
    expect(await get('/a.wav', { range: 'bytes=2-4' })).toEqual([206, '234']);
    expect(await get('/a.wav', { range: 'bytes=8-99' })).toEqual([206, '89']);
    expect(await get('/a.wav', { range: 'bytes=10-' })).toEqual([416, '']);
  });

  test('serves no other file, and nothing to anyone but its own browser', async () => {
    const get = await open();
    expect([await get('/secret.txt'), await get('/a.wav', { cookie: 'twopop=guess' })]).toEqual([
      [404, ''],
      [403, ''],
    ]);
  });
});
