import { createReadStream, statSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream';
import { isFile } from './input-file.js';
import { isSecret } from './secret-files.js';

/** Answers with a file, or with the range of it that a stream asks for. A file that may hold secrets is refused. */
export function sendFile(path: string, request: IncomingMessage, response: ServerResponse): void {
  if (isSecret(path)) return void response.writeHead(403).end();
  if (!isFile(path)) return void response.writeHead(404).end();
  const { size, mtime, mtimeMs, ctimeMs } = statSync(path);
  // The studio tells by these that a file has changed. A copy can keep the time of modification, but not that of change.
  response.setHeader('ETag', `"${size}-${mtimeMs}-${ctimeMs}"`).setHeader('Last-Modified', mtime.toUTCString());
  if (!response.hasHeader('Cache-Control')) response.setHeader('Cache-Control', 'no-store');
  const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
  const [start, end] = [Number(range?.[1] ?? 0), Math.min(size - 1, range?.[2] ? Number(range[2]) : Infinity)];
  if (start > end) return void response.writeHead(size === 0 ? 200 : 416).end();
  response.writeHead(range ? 206 : 200, {
    'Accept-Ranges': 'bytes',
    'Content-Length': end - start + 1,
    ...(range && { 'Content-Range': `bytes ${start}-${end}/${size}` }),
  });
  if (request.method === 'HEAD') return void response.end();
  pipeline(createReadStream(path, { start, end }), response, () => undefined); // the page reports a broken download
}
