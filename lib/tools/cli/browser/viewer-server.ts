import { randomBytes } from 'node:crypto';
import { extname } from 'node:path';
import { listenOnLoopback, type LocalServer, sendFile } from '../http-server.js';

/** A file on disk, or content in memory. */
export type Resource = { readonly path: string } | { readonly content: string | Uint8Array };
export type FindResource = (pathname: string) => Resource | undefined;

/** A browser checks the content type of only these files. */
const TYPES: Readonly<Record<string, string>> = { '.html': 'text/html; charset=utf-8', '.js': 'text/javascript' };

/** Serves the viewer's files. A request needs the returned cookie, so that no other page or user can read the files. */
export async function serveViewer(
  find: FindResource,
): Promise<LocalServer & { cookie: { name: string; value: string } }> {
  const cookie = { name: 'twopop', value: randomBytes(16).toString('hex') };
  const server = await listenOnLoopback(0, (request, response) => {
    if (request.headers.cookie !== `${cookie.name}=${cookie.value}`) return void response.writeHead(403).end();
    const pathname = request.url!.replace(/\?.*/s, '');
    const resource = find(pathname);
    response.setHeader('Content-Type', TYPES[extname(pathname)] ?? 'application/octet-stream');
    if (!resource) response.writeHead(404).end();
    else if ('content' in resource) response.end(resource.content);
    else sendFile(resource.path, request, response);
  });
  return { ...server, cookie };
}
