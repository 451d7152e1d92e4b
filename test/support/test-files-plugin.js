import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { longFileBytes, sizeOf } from './long-file.js';
import { serveRange } from './range-server.js';

/** Bytes further into a file than this many seconds are refused while its outage lasts. */
const OUTAGE_FROM = 100;

/**
 * `/3600.wav` is a long file of that many seconds, and `?ranges=no` serves it whole, with a pause. With `?status=503&outage=name`,
 * all but its start is answered with that status, until `/mend?outage=name` is fetched.
 */
export function longFiles() {
  const mended = new Set();
  return (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const outage = searchParams.get('outage');
    if (pathname === '/mend') return response.end(String(mended.add(outage).size));
    const seconds = parseInt(pathname.slice(1));
    const isOut = (start) => outage && !mended.has(outage) && start > sizeOf(OUTAGE_FROM);
    if (isOut(Number(/\d+/.exec(request.headers.range)?.[0]))) {
      return response.writeHead(Number(searchParams.get('status')), { 'Cache-Control': 'no-store' }).end();
    }
    const hasRanges = searchParams.get('ranges') !== 'no';
    serveRange(request, response, {
      size: sizeOf(seconds),
      async read(start, end) {
        // WebKit gives a body that arrives quickly in one piece, and a file that is all there needs no range requests.
        if (!hasRanges && start < sizeOf(1) && end >= sizeOf(1)) await sleep(700);
        return longFileBytes(seconds, start, end);
      },
      hasRanges,
    });
  };
}

/**
 * What the browser tests fetch. `/corpus/` is the folder that TWOPOP_CORPUS names, and `/corpus/index.json` lists it.
 * `/faulty/missing.wav` is a 404, and `/faulty/garbage.wav` is no audio.
 * `/files/` is test/support/audio-files, where `?share=0.5` cuts a file to its first half and hides
 * the length of a whole download, and `/long/` is as above.
 */
export function testFiles() {
  const corpus = process.env.TWOPOP_CORPUS;
  const files = corpus ? readdirSync(corpus, { recursive: true }).map((file) => file.replaceAll(sep, '/')) : [];
  return {
    name: 'test-files',
    configureServer({ middlewares }) {
      middlewares.use('/corpus', (request, response) => {
        const file = decodeURIComponent(request.url.slice(1));
        if (file === 'index.json') response.end(JSON.stringify(files));
        else if (files.includes(file)) response.end(readFileSync(join(corpus, file)));
        else response.writeHead(404).end();
      });
      middlewares.use('/files', (request, response) => {
        const url = new URL(`./audio-files${request.url}`, import.meta.url);
        const whole = readFileSync(url);
        const bytes = whole.subarray(0, Math.floor(whole.length * Number(url.searchParams.get('share') ?? 1)));
        // The loader does not go over to ranges for a file that it knows to have arrived whole.
        if (url.searchParams.has('share') && !request.headers.range) response.write(bytes, () => response.end());
        else serveRange(request, response, { size: bytes.length, read: (start, end) => bytes.subarray(start, end) });
      });
      middlewares.use('/long', longFiles());
      middlewares.use('/faulty', (request, response) => {
        if (request.url === '/garbage.wav') response.end('These bytes are not sound. '.repeat(100));
        else response.writeHead(404).end();
      });
    },
  };
}
