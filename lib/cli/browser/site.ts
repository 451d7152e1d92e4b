import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { pipeline } from 'node:stream';
import { isFile } from '../input-file.js';

/** A file on disk, or content in memory. */
export type Resource = { readonly path: string } | { readonly content: string | Uint8Array };

export interface Site {
  readonly origin: string;
  /** A request without this is refused, so that no other page or user on this machine can read the files. */
  readonly cookie: { readonly name: string; readonly value: string };
  close(): void;
}

/** A browser minds the type of these alone. */
const TYPES: Readonly<Record<string, string>> = { '.html': 'text/html; charset=utf-8', '.js': 'text/javascript' };

/** Serves on loopback whatever `find` gives for the path of a URL, with the ranges that a stream asks for. */
export async function serve(find: (pathname: string) => Resource | undefined): Promise<Site> {
  const cookie = { name: 'twopop', value: randomBytes(16).toString('hex') };
  const server = createServer((request, response) => {
    if (request.headers.cookie !== `${cookie.name}=${cookie.value}`) return void response.writeHead(403).end();
    const pathname = request.url!.replace(/\?.*/s, '');
    const resource = find(pathname);
    response.setHeader('Content-Type', TYPES[extname(pathname)] ?? 'application/octet-stream');
    if (!resource) response.writeHead(404).end();
    else if ('content' in resource) response.end(resource.content);
    else sendFile(resource.path, request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cookie,
    close: () => server.close().closeAllConnections(),
  };
}

function sendFile(path: string, request: IncomingMessage, response: ServerResponse): void {
  if (!isFile(path)) return void response.writeHead(404).end();
  const { size } = statSync(path);
  const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
  const [start, end] = [Number(range?.[1] ?? 0), Math.min(size - 1, range?.[2] ? Number(range[2]) : Infinity)];
  if (start > end) return void response.writeHead(size === 0 ? 200 : 416).end();
  response.writeHead(range ? 206 : 200, {
    'Accept-Ranges': 'bytes',
    'Content-Length': end - start + 1,
    ...(range && { 'Content-Range': `bytes ${start}-${end}/${size}` }),
  });
  pipeline(createReadStream(path, { start, end }), response, () => undefined); // the page reports a broken download
}
