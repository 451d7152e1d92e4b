import { Readable, pipeline } from 'node:stream';

const CHUNK_BYTES = 2 ** 16;

/**
 * Answers a request for a file of `size` bytes as a static server does, with ranges unless they are turned off.
 * `read(start, end)` gives the bytes.
 */
export function serveRange(request, response, { size, read, hasRanges = true }) {
  const [, from, to] = (hasRanges && /^bytes=(\d+)-(\d*)$/.exec(request.headers.range)) || [];
  const start = Number(from ?? 0);
  const end = to ? Math.min(size, Number(to) + 1) : size;
  response.writeHead(from === undefined ? 200 : 206, {
    'Cache-Control': 'no-store',
    'Content-Length': end - start,
    ...(from !== undefined && { 'Content-Range': `bytes ${start}-${end - 1}/${size}` }),
  });
  async function* chunks() {
    for (let at = start; at < end; at += CHUNK_BYTES) yield await read(at, Math.min(end, at + CHUNK_BYTES));
  }
  // A reader that has had enough hangs up, which is no fault.
  pipeline(Readable.from(chunks(), { highWaterMark: 1 }), response, () => {});
}
