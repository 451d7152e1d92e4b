import {
  type Attempt,
  PermanentError,
  request,
  type RetryOptions,
  StallError,
  withRetries,
} from './fetch-with-retries.js';

/** Resolves a URL against `base`, and `base` against the page. */
export function resolveUrl(url: string | URL, base?: string | URL): string {
  const page = typeof document === 'undefined' ? undefined : document.baseURI;
  return new URL(url, base === undefined ? page : new URL(base, page)).href;
}

/** Throws if a server gave its index page, as development servers do for a file that is missing. */
export function rejectWebPage(bytes: Uint8Array): void {
  if (/^\s*<[!a-z]/i.test(new TextDecoder().decode(bytes.slice(0, 100)))) {
    throw new PermanentError('the server answered with a web page, as many do in place of a 404');
  }
}

/** Enough of the start of a file to tell what it is. */
export const HEAD_BYTES = 4096;

/** Whether a file shows that it is complete. A `doubtful` file ends oddly, as some complete files do too. */
export type Ending = 'whole' | 'doubtful' | 'cut';

/** The body of one response. */
interface Body {
  readonly blob: Blob;
  /** The address after any redirects. */
  readonly address: string;
  /** Whether Content-Length agrees with the size. Without that header, a broken connection can look like the end. */
  readonly isConfirmed: boolean;
  /** Whether the body has fewer bytes than Content-Length promised. Not every browser makes that an error. */
  readonly isShort: boolean;
}

export interface Downloaded<Content> {
  readonly content: Content;
  readonly ending: Ending;
}

interface DownloadOptions<Content> extends Pick<RetryOptions, 'signal' | 'onStuck'> {
  /** Is called with the share that has arrived, if the server says how much there is. */
  readonly onProgress?: ((share: number) => void) | undefined;
  /** Is called with the first bytes of the file and a lower bound on its size. Returning true cancels the download. */
  readonly cancelsIf?: (head: Uint8Array, size: number) => boolean;
  /** Turns a body into the result. */
  readonly read: (body: Body) => Promise<Downloaded<Content>>;
  /** Frees content that is not going to be the result. */
  readonly discard?: (content: Content) => void;
}

/**
 * Fetches and reads a whole file, or gives undefined if `cancelsIf` cancels. A file that may have been cut on its way is
 * fetched again. If no response is whole, the result is the longest one, with the ending 'cut'.
 */
export async function download<Content>(
  url: string,
  options: DownloadOptions<Content>,
): Promise<Downloaded<Content> | undefined> {
  const cache = cacheModeFor(url);
  const stallSeconds = timedOut.delete(url) ? PATIENT_STALL_SECONDS : undefined;
  let best: (Downloaded<Content> & { readonly size: number }) | undefined;
  const replaceBest = (next: typeof best): typeof best => {
    if (best) options.discard?.(best.content);
    return (best = next);
  };
  const tryOnce = async (attempt: Attempt): Promise<Downloaded<Content> | undefined> => {
    const body = await receive(url, cache, attempt, options);
    if (!body) return replaceBest(undefined);
    const { size } = body.blob;
    // Two responses of one size show that the file itself ends there.
    if (size === best?.size && (body.isConfirmed || best.ending !== 'cut')) return best;
    if (!best || size > best.size || body.isConfirmed) {
      const { ending } = replaceBest({ ...(await options.read(body)), size })!;
      if (ending === 'whole' ? !body.isShort : ending === 'doubtful' && body.isConfirmed) return best;
    }
    throw new Error('it arrived cut short');
  };
  try {
    return await withRetries(tryOnce, { ...options, stallSeconds });
  } catch (cause) {
    if (cause instanceof StallError) timedOut.add(url);
    if (best && !options.signal?.aborted) return { content: best.content, ending: 'cut' };
    replaceBest(undefined);
    throw cause;
  }
}

function receive(
  url: string,
  cache: RequestCache,
  attempt: Attempt,
  { cancelsIf, onProgress }: Pick<DownloadOptions<never>, 'cancelsIf' | 'onProgress'>,
): Promise<Body | undefined> {
  return request(url, { cache }, attempt, async (response, body) => {
    // For a compressed response, this is the compressed size.
    const stated = Number(response.headers.get('Content-Length') ?? NaN);
    const head = new Uint8Array(HEAD_BYTES);
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    let received = 0;
    for await (const chunk of body) {
      if (received < HEAD_BYTES) head.set(chunk.subarray(0, HEAD_BYTES - received), received);
      chunks.push(chunk);
      received += chunk.length;
      const hasMore = received >= HEAD_BYTES && received !== stated;
      if (hasMore && cancelsIf?.(head, Math.max(stated || 0, received))) return undefined;
      if (stated > 0) onProgress?.(Math.min(1, received / stated));
    }
    rejectWebPage(head);
    return {
      blob: new Blob(chunks),
      address: response.url || url,
      isConfirmed: received === stated || !url.startsWith('http'),
      // Compression can make a file larger, so a compressed response may be complete with fewer bytes than stated. A
      // cross-origin response hides Content-Encoding, so it may be compressed too.
      isShort: received < stated && response.type !== 'cors' && !response.headers.has('Content-Encoding'),
    };
  });
}

/** The addresses whose last download stalled until it was given up. Their server may be slow rather than dead. */
const timedOut = new Set<string>();
/** How long each request may receive no bytes, when an address in `timedOut` is downloaded again. */
const PATIENT_STALL_SECONDS = [5, 55];

/** The addresses that this page has fetched, oldest first. */
const fetched = new Set<string>();
const MOST_REMEMBERED = 10_000;

/**
 * Records the address, and returns its HTTP cache mode. A file that is fetched a second time may have been replaced, so
 * the browser must then check its copy with the server.
 */
function cacheModeFor(url: string): RequestCache {
  if (!url.startsWith('http')) return 'default';
  const isKnown = fetched.delete(url);
  fetched.add(url);
  if (fetched.size > MOST_REMEMBERED) fetched.delete(fetched.values().next().value!);
  return isKnown ? 'no-cache' : 'default';
}
