/** What the studio's server and the viewer's server share. Each has its own rules for who may ask for which file. */
import { once } from 'node:events';
import { createReadStream, type Stats, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { isFile } from './files/input-file.js';
import { isSecret } from './files/secret-files.js';

export interface LocalServer {
  readonly origin: string;
  readonly close: () => void;
}

/** Starts a server that only this machine can reach. The port 0 stands for any free port. */
export async function listenOnLoopback(port: number, listener: RequestListener): Promise<LocalServer> {
  const server = createServer(listener);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, close: () => server.close().closeAllConnections() };
}

/** A text that changes whenever the file does. A copy can keep a file's `mtime`, but not its `ctime`. */
export function versionTagOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size}-${mtimeMs}-${ctimeMs}`;
}

/** Answers with a file, or with the byte range that the request asks for. A file that may hold secrets is refused. */
export function sendFile(path: string, request: IncomingMessage, response: ServerResponse): void {
  if (isSecret(path)) return void response.writeHead(403).end();
  if (!isFile(path)) return void response.writeHead(404).end();
  const stats = statSync(path);
  const { size } = stats;
  response
    .setHeader('ETag', `"${versionTagOf(stats)}"`)
    .setHeader('Last-Modified', stats.mtime.toUTCString())
    .setHeader('Cache-Control', 'no-store');
  const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
  const [start, end] = [Number(range?.[1] ?? 0), Math.min(size - 1, range?.[2] ? Number(range[2]) : Infinity)];
  if (start > end) return void response.writeHead(size === 0 ? 200 : 416).end();
  if (range) response.setHeader('Content-Range', `bytes ${start}-${end}/${size}`);
  response.writeHead(range ? 206 : 200, { 'Accept-Ranges': 'bytes', 'Content-Length': end - start + 1 });
  if (request.method === 'HEAD') response.end();
  else pipeline(createReadStream(path, { start, end }), response, () => undefined); // The page reports a broken download.
}
