import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Interruption, RemoteFile } from '../../../../lib/audio/streaming/worker/remote-file.ts';
import { networkClock } from '../../../support/flaky-server.js';
import { serveRange } from '../../../support/range-server.js';

const BYTES = Uint8Array.from({ length: 3_000_000 }, (_, i) => i % 251);
const serve = (request, response) =>
  serveRange(request, response, { size: BYTES.length, read: (start, end) => BYTES.subarray(start, end) });

/** `answers` handle the requests after the first, in turn; the rest go to `usual`. */
async function open(answers = [], usual = serve) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.headers.range);
    ((requests.length > 1 && answers.shift()) || usual)(request, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const file = new RemoteFile(`http://127.0.0.1:${server.address().port}/`, () => true);
  onTestFinished(() => (file.close(), server.closeAllConnections(), server.close()));
  await file.size();
  const isRight = async (start, end) => Buffer.from(await file.read(start, end)).equals(BYTES.subarray(start, end));
  return { file, requests, isRight };
}

const ignore = () => {};

test('reading on takes ever fewer requests, and reading past the end gives what there is', async () => {
  const { requests, isRight } = await open();
  for (let start = 0; start < BYTES.length; start += 70_000) expect(await isRight(start, start + 70_000)).toBe(true);
  expect(requests.length).toBeLessThan(7);
});

test('a server that caps its ranges and hides the total is read to its true end', async () => {
  const { file, isRight } = await open([], (request, response) => {
    if (!request.headers.range) return serve(request, response);
    const start = Number(/\d+/.exec(request.headers.range)[0]);
    response.writeHead(206).end(BYTES.subarray(start, start + 50_000));
  });
  expect([await file.size(), await isRight(2_800_000, 3_000_000)]).toEqual([BYTES.length, true]);
});

test('a busy server, a cut connection and a request that is never answered are all tried again', async () => {
  const busy = (_, response) => response.writeHead(503).end();
  const stalled = new Set();
  const stall = ({ headers }) => stalled.add(headers['x-request']);
  const { requests, isRight } = await open([busy, (_, response) => response.destroy(), stall]);
  const clock = networkClock({ stalled });
  expect([await clock.until(isRight(1_000_000, 1_001_000)), requests.length]).toEqual([true, 5]);
});

test('a refusal is final', async () => {
  const { file } = await open([(_, response) => response.writeHead(403).end()]);
  await expect(file.read(1_000_000, 1_001_000)).rejects.toThrow('the server answered 403');
});

test('an interruption ends a read at once, and the next goes on as usual', async () => {
  const { file, requests, isRight } = await open([ignore]);
  const reading = file.read(1_000_000, 1_001_000);
  await vi.waitUntil(() => requests.length === 2);
  await file.interrupt(reading);
  await expect(reading).rejects.toBeInstanceOf(Interruption);
  expect(await isRight(2_000_000, 2_001_000)).toBe(true);
});

test('a whole file in place of a range is read up to the bytes that are wanted, unless it is another file', async () => {
  const { file, isRight } = await open([
    (_, response) => response.end(BYTES),
    (_, response) => response.end('<!DOCTYPE html><title>Log in</title>'),
  ]);
  expect(await isRight(1_000_000, 1_001_000)).toBe(true);
  await expect(file.read(2_000_000, 2_001_000)).rejects.toThrow('replaced');
});

test.each([
  ['of another place', `bytes 0-999/${BYTES.length}`, 'other bytes'],
  ['of a file of another size', 'bytes 1000000-1000999/2500000', 'replaced'],
])('a range %s is refused', async (_, range, reason) => {
  const { file } = await open([
    (_, response) => response.writeHead(206, { 'Content-Range': range }).end(BYTES.subarray(0, 1000)),
  ]);
  await expect(file.read(1_000_000, 1_001_000)).rejects.toThrow(reason);
});

test.each([2_750_000, 3_000_020])(
  'where the total is hidden, a Content-Length of %d is not taken for it',
  async (length) => {
    const opening = open([], (request, response) => {
      if (!request.headers.range) return response.writeHead(200, { 'Content-Length': length }).write('packed');
      const [start, last] = request.headers.range.match(/\d+/g).map(Number);
      response.writeHead(start < BYTES.length ? 206 : 416).end(BYTES.subarray(start, last + 1));
    });
    await expect(opening).rejects.toThrow('Access-Control-Expose-Headers');
  },
);
