import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { HttpError } from './http-error.js';

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127\.\d+\.\d+\.\d+)$/;

/** Whether a host name is allowed. The name is in lower case and has no port. */
export type HostRule = (name: string) => boolean;

/** The names that always mean this machine (RFC 6761). */
export const isLocalHost: HostRule = (name) => /^((.+\.)?localhost|127\.0\.0\.1|::1)$/.test(name);

/** Vite's rule for `server.allowedHosts`, which Vite does not export. An entry with a leading dot covers subdomains. */
export function viteHostRule(allowedHosts: true | readonly string[]): HostRule {
  return (name) =>
    allowedHosts === true ||
    isLocalHost(name) ||
    isIP(name) !== 0 ||
    allowedHosts.some((allowed) => (allowed.startsWith('.') ? `.${name}`.endsWith(allowed) : name === allowed));
}

/**
 * Refuses every caller except the studio's own page on this machine. The check of the host name stops DNS rebinding.
 * The check of the origin headers stops other sites, which could otherwise send a save or play a file.
 */
export function checkCaller(request: IncomingMessage, isAllowedHost: HostRule): void {
  const { headers, method } = request;
  const host = String(headers.host ?? headers[':authority'] ?? '').toLowerCase();
  const name = host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
  if (!addressesOf(request).every((address) => LOOPBACK_ADDRESS.test(address)) || !isAllowedHost(name))
    throw new HttpError(403, 'The studio answers only this machine. Open it at localhost or 127.0.0.1.');
  const { origin, 'sec-fetch-site': site = 'none', 'sec-fetch-dest': destination } = headers;
  // A link to the studio is harmless, because the page with the link cannot see what opens.
  const isLink = method === 'GET' && destination === 'document';
  const isOwn = origin === undefined || origin === `http://${host}` || origin === `https://${host}`;
  if (!isOwn || !(site === 'none' || site === 'same-origin' || isLink))
    throw new HttpError(403, 'The studio answers only its own page.');
}

/** Every address that a request has come from. A tunnel connects from this machine, and names its client in a header. */
function addressesOf({ socket, headers }: IncomingMessage): string[] {
  const listed = [headers['x-forwarded-for'], headers['x-real-ip']].flatMap((value) =>
    value === undefined ? [] : String(value).split(','),
  );
  const forwarded = [...(headers.forwarded ?? '').matchAll(/\bfor="?(?:\[([^\]]*)|([^:;,"]*))/gi)];
  return [
    socket.remoteAddress ?? '',
    ...listed.map((address) => address.trim()),
    ...forwarded.map(([, ipv6, other]) => ipv6 ?? other!),
  ];
}
