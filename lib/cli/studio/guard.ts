import type { IncomingMessage } from 'node:http';
import { Denial } from './denial.js';

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127\.\d+\.\d+\.\d+)$/;
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/**
 * Refuses all but this machine's own page. The host name stops a site whose name has been pointed at loopback, and the
 * other two headers stop any other site, which could otherwise send a save or play a file.
 */
export function checkCaller({ headers, socket, method }: IncomingMessage): void {
  const host = String(headers.host ?? headers[':authority'] ?? '');
  if (!LOOPBACK_ADDRESS.test(socket.remoteAddress ?? '') || !LOOPBACK_HOST.test(host))
    throw new Denial(403, 'The studio answers only this machine. Open it at localhost or 127.0.0.1.');
  const { origin, 'sec-fetch-site': site = 'none', 'sec-fetch-dest': destination } = headers;
  // To follow a link to it is harmless, since the page that has the link cannot see what opens.
  const isLink = method === 'GET' && destination === 'document';
  const isOwn = origin === undefined || origin === `http://${host}` || origin === `https://${host}`;
  if (!isOwn || !(site === 'none' || site === 'same-origin' || isLink))
    throw new Denial(403, 'The studio answers only its own page.');
}
