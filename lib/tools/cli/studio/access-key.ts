import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { HttpError } from './http-error.js';
import { connectionOwnerOf } from './connection-owner.js';

const KEY_BYTES = 16;
const KEY_IN_PATH = new RegExp(`^/([\\da-f]{${2 * KEY_BYTES}})(?:/|$)`);

/**
 * Keeps other accounts on the machine out of the studio's server. The address starts with a secret key, which the
 * browser then holds as a cookie. The user's own programs need no key if the system can tell who owns a connection.
 */
export class AccessKey {
  readonly key = makeKey();
  /** The key that is passed to the browser on its command line. Other accounts can read that, so it works once. */
  readonly singleUseKey = makeKey();
  #isSingleUseKeySpent = false;

  /** Gives the request's URL without the key, or rejects with an {@link HttpError}. */
  async admit(request: IncomingMessage, response: ServerResponse): Promise<string> {
    const { url = '/', headers, socket } = request;
    // Browsers send a cookie to every port of a host, so each server names its cookie after its port.
    const cookieName = `twopop-${socket.localPort!}`;
    const [prefix, given] = KEY_IN_PATH.exec(url) ?? [];
    if (isEqual(given, this.key) || this.#spendSingleUseKey(given)) {
      response.setHeader('Set-Cookie', `${cookieName}=${this.key}; Path=/; HttpOnly; SameSite=Strict`);
    } else {
      const cookies = (headers.cookie ?? '').split(/; */);
      const hasCookie = cookies.some((cookie) => isEqual(cookie, `${cookieName}=${this.key}`));
      if (!hasCookie && (await connectionOwnerOf(socket)) !== 'own')
        throw new HttpError(403, 'The studio needs its key. Open the whole address that twopop studio printed last.');
    }
    return prefix === undefined ? url : `/${url.slice(prefix.length)}`;
  }

  #spendSingleUseKey(given: string | undefined): boolean {
    if (this.#isSingleUseKeySpent || !isEqual(given, this.singleUseKey)) return false;
    this.#isSingleUseKeySpent = true;
    return true;
  }
}

function makeKey(): string {
  return randomBytes(KEY_BYTES).toString('hex');
}

function isEqual(given: string | undefined, secret: string): boolean {
  const [first, second] = [Buffer.from(given ?? ''), Buffer.from(secret)];
  return first.length === second.length && timingSafeEqual(first, second);
}
