import { loadTimeline } from 'twopop/audio';
import { afterEach, expect, test, vi } from 'vitest';

const ENTRY = '../../../lib/compiler/lazy-entry.ts';
const document = { version: 1, duration: 7 };
const address = `data:application/json,${JSON.stringify(document)}`;

/** Makes the first imports of the compiler fail, as on a bad network. */
function failImports(count) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }).setTimerTickMode('nextTimerAsync');
  vi.doMock(ENTRY, (importOriginal) => (count-- > 0 ? Promise.reject(new TypeError('no network')) : importOriginal()));
}

afterEach(() => {
  vi.useRealTimers();
  vi.doUnmock(ENTRY);
});

test('an import of the compiler that fails is tried again', async () => {
  failImports(2);
  expect((await loadTimeline(document)).duration).toBe(7);
});

test.each([document, address])('a compiler that cannot be fetched for %j is an error with a fix', async (given) => {
  failImports(Infinity);
  await expect(loadTimeline(given)).rejects.toThrow(/^The code of twopop's compiler could not be fetched.*reload/s);
});

test('an abort does not wait for the compiler', async () => {
  const abort = new AbortController();
  vi.doMock(ENTRY, () => new Promise(() => abort.abort(new Error('left the level'))));
  await expect(loadTimeline(document, { signal: abort.signal })).rejects.toThrow('left the level');
});
