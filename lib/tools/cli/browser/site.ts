import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { sendFile } from '../files/send-file.js';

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
