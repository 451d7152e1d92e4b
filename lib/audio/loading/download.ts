import { type Attempt, Refusal, request, type RetryOptions, Stall, withRetries } from './request.js';

/** Resolves against `base`, and that against the page. */
export function resolveUrl(url: string | URL, base?: string | URL): string {
  const page = typeof document === 'undefined' ? undefined : document.baseURI;
  return new URL(url, base === undefined ? page : new URL(base, page)).href;
}

/** Throws if a server gave its index page, as development servers do for a file that is missing. */
export function refuseWebPage(bytes: Uint8Array): void {
  if (/^\s*<[!a-z]/i.test(new TextDecoder().decode(bytes.slice(0, 100)))) {
    throw new Refusal('the server answered with a web page, as many do in place of a 404');
  }
}

/** Enough of the start of a file to tell what it is. */
export const HEAD_BYTES = 4096;

/** Whether a file shows that it is complete. One that is `doubtful` ends oddly, as some complete files do too. */
export type Ending = 'whole' | 'doubtful' | 'cut';

/** The body of one response. */
interface Body {
  readonly blob: Blob;
  /** Its address, after any redirects. */
  readonly address: string;
  /** Whether Content-Length agrees with its size. Without that, a connection that breaks can look like the end. */
  readonly isConfirmed: boolean;
  /** Whether it has fewer bytes than Content-Length promised. Not every browser makes that an error. */
  readonly isShort: boolean;
}

export interface Reading<Content> {
  readonly content: Content;
  readonly ending: Ending;
}

interface DownloadOptions<Content> extends Pick<RetryOptions, 'signal' | 'onStuck'> {
  /** Hears what share has arrived, if the server says how much there is. */
  readonly onProgress?: ((share: number) => void) | undefined;
  /** Is shown the head of the file and the least size that it can have, and may call the download off. */
  readonly givesUp?: (head: Uint8Array, size: number) => boolean;
  /** Turns a body into the result. */
  readonly read: (body: Body) => Promise<Reading<Content>>;
  /** Frees content that is not going to be the result. */
  readonly discard?: (content: Content) => void;
}

/**
 * Fetches and reads a whole file; undefined if the download was called off. A file that may have been cut on its way is
 * asked for again. If no answer is better, the result is the longest, and the caller decides what that is worth.
 */
export async function download<Content>(
  url: string,
  options: DownloadOptions<Content>,
): Promise<Reading<Content> | undefined> {
  const cache = noteFetch(url);
  const stallSeconds = timedOut.delete(url) ? PATIENT_STALL_SECONDS : undefined;
  let best: (Reading<Content> & { readonly size: number }) | undefined;
  const replaceBest = (next: typeof best): typeof best => {
    if (best) options.discard?.(best.content);
    return (best = next);
  };
  const tryOnce = async (attempt: Attempt): Promise<Reading<Content> | undefined> => {
    const body = await receive(url, cache, attempt, options);
    if (!body) return replaceBest(undefined);
    const { size } = body.blob;
    // Two answers of one size show that the file itself ends there.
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
    if (cause instanceof Stall) timedOut.add(url);
    if (best && !options.signal?.aborted) return { content: best.content, ending: 'cut' };
    replaceBest(undefined);
    throw cause;
  }
}

function receive(
  url: string,
  cache: RequestCache,
  attempt: Attempt,
  { givesUp, onProgress }: Pick<DownloadOptions<never>, 'givesUp' | 'onProgress'>,
): Promise<Body | undefined> {
  return request(url, { cache }, attempt, async (response, body) => {
    // For a response that is compressed, this is the compressed size.
    const stated = Number(response.headers.get('Content-Length') ?? NaN);
    const head = new Uint8Array(HEAD_BYTES);
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    let received = 0;
    for await (const chunk of body) {
      if (received < HEAD_BYTES) head.set(chunk.subarray(0, HEAD_BYTES - received), received);
      chunks.push(chunk);
      received += chunk.length;
      const hasMore = received >= HEAD_BYTES && received !== stated;
      if (hasMore && givesUp?.(head, Math.max(stated || 0, received))) return undefined;
      if (stated > 0) onProgress?.(Math.min(1, received / stated));
    }
    refuseWebPage(head);
    return {
      blob: new Blob(chunks),
      address: response.url || url,
      isConfirmed: received === stated || !url.startsWith('http'),
      // Another origin does not show Content-Encoding, and compression can make a file larger.
      isShort: received < stated && response.type !== 'cors' && !response.headers.has('Content-Encoding'),
    };
  });
}

/** The addresses whose last download stalled until it was given up. Their server may be slow rather than dead. */
const timedOut = new Set<string>();
/** The limits on silence for the next download of such an address. */
const PATIENT_STALL_SECONDS = [5, 55];

/** The addresses that this page has fetched, oldest first. */
const fetched = new Set<string>();
const MOST_REMEMBERED = 10_000;

/** A file that is fetched a second time may have been replaced, so the browser must check its copy with the server. */
function noteFetch(url: string): RequestCache {
  if (!url.startsWith('http')) return 'default';
  const isKnown = fetched.delete(url);
  fetched.add(url);
  if (fetched.size > MOST_REMEMBERED) fetched.delete(fetched.values().next().value!);
  return isKnown ? 'no-cache' : 'default';
}
