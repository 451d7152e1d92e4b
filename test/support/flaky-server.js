import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { onTestFinished, vi } from 'vitest';
// The loader imports these on need, which takes real time that the clock below does not wait for.
import '../../lib/compiler/lazy-entry.ts';
import '../../lib/formats/text/decode-text.ts';
import '../../lib/compiler/json/lenient-json.ts';
import '../../lib/formats/audio/wav/wav-layout.ts';
import '../../lib/formats/audio/read-audio.ts';

/** Ends a body by closing the connection, with no length, so that a cut looks like the end. */
function sendUnframed(response, { status, headers }, bytes) {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  response.socket.end(
    Buffer.concat([Buffer.from(`HTTP/1.1 ${status} OK\r\n${lines.join('')}Connection: close\r\n\r\n`), bytes]),
  );
}

const start = (response, { status, headers, body }) =>
  response.writeHead(status, { ...headers, 'Content-Length': body.length });
const part = ({ body }, share) => body.subarray(0, Math.floor(body.length * share));

/** The ways to answer. `right` is what a healthy server would send, and `share` is how much of the body gets through. */
const ANSWERS = {
  whole: (response, right) => start(response, right).end(right.body),
  unframed: (response, right) => sendUnframed(response, right, right.body),
  silence: () => {},
  stall: (response, right, share) => start(response, right).write(part(right, share)),
  reset: (response) => response.socket.resetAndDestroy(),
  short: (response, right, share) => start(response, right).write(part(right, share), () => response.socket.end()),
  cut: (response, right, share) => sendUnframed(response, right, part(right, share)),
  noRanges: (response, { file }) => ANSWERS.whole(response, { status: 200, headers: {}, body: file }),
  /** As a CDN on another origin looks to a page: whole files are compressed, and Content-Range is hidden. */
  compressed(response, right) {
    const isWhole = right.status === 200;
    const headers = isWhole ? { 'Content-Encoding': 'gzip' } : {};
    ANSWERS.whole(response, { ...right, headers, body: isWhole ? gzipSync(right.body, { level: 1 }) : right.body });
  },
};

function rightAnswer(file, range) {
  const [, from, to] = /^bytes=(\d+)-(\d+)$/.exec(range) ?? [];
  if (from === undefined) return { file, status: 200, headers: {}, body: file };
  if (Number(from) >= file.length) return { file, status: 416, headers: {}, body: Buffer.alloc(0) };
  const body = file.subarray(Number(from), Number(to) + 1);
  const headers = { 'Content-Range': `bytes ${from}-${Number(from) + body.length - 1}/${file.length}` };
  return { file, status: 206, headers, body };
}

/**
 * Serves `files`, by name, on the loopback interface until the test ends. `server.choose(name, count)` picks the answer
 * to each request: a key of ANSWERS, a pair of that and a share, a status, or a function like those in ANSWERS.
 */
export async function flakyServer(files, choose = () => 'whole') {
  const counts = new Map();
  const self = { files, choose, requests: [], stalled: new Set(), count: (name) => counts.get(name) ?? 0 };
  const server = createServer(({ url, headers }, response) => {
    const name = new URL(url, self.baseUrl).pathname.slice(1);
    const [answer = 'whole', share = 1 / 3] = [name in files ? self.choose(name, self.count(name)) : 404].flat();
    counts.set(name, self.count(name) + 1);
    self.requests.push({ name, headers, response });
    if (answer === 'silence' || answer === 'stall') self.stalled.add(headers['x-request']);
    if (typeof answer === 'number') response.writeHead(answer).end();
    else (ANSWERS[answer] ?? answer)(response, rightAnswer(Buffer.from(files[name]), headers.range), share);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => (server.closeAllConnections(), server.close()));
  return Object.assign(self, { baseUrl: `http://127.0.0.1:${server.address().port}/` });
}

const turn = () => new Promise((resolve) => setImmediate(resolve));

/**
 * Replaces `setTimeout` with a clock that the test winds, until the test ends. Requests stay real. The clock moves only
 * while all those that are under way are being stalled by `server`, so a busy machine cannot cause a timeout.
 */
export function networkClock(server) {
  const realFetch = fetch;
  const { arrayBuffer } = Blob.prototype;
  const open = new Set();
  let lastId = 0;
  let blobReads = 0;
  vi.stubGlobal('fetch', (url, { headers, signal, ...init }) => {
    const id = String(++lastId);
    open.add(id);
    signal.addEventListener('abort', () => open.delete(id));
    return realFetch(url, { ...init, signal, headers: { ...headers, 'x-request': id } });
  });
  vi.spyOn(Blob.prototype, 'arrayBuffer').mockImplementation(function () {
    blobReads++;
    return arrayBuffer.call(this).finally(() => blobReads--);
  });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());

  const isBusy = () => blobReads > 0 || [...open].some((id) => !server.stalled.has(id));
  const clock = {
    seconds: 0,
    /** The requests that the client has neither finished nor given up. */
    open,
    async idle() {
      for (let calm = 0; calm < 3; calm = isBusy() ? 0 : calm + 1) await turn();
    },
    async pass(seconds) {
      await clock.idle();
      clock.seconds += seconds;
      vi.advanceTimersByTime(1000 * seconds);
    },
    /** Winds on until a promise settles, and fails if that takes longer than `limit` seconds. */
    async until(promise, limit = 30) {
      let isSettled = false;
      void Promise.allSettled([promise]).then(() => (isSettled = true));
      const end = clock.seconds + limit;
      for (await clock.idle(); !isSettled; await clock.idle()) {
        if (clock.seconds > end) throw new Error(`It is still pending after ${limit} s.`);
        if (vi.getTimerCount() > 0) await clock.pass(0.25);
      }
      return promise;
    },
  };
  return clock;
}
