/** Resolves against `base`, and that against the page. */
export function resolveUrl(url: string | URL, base?: string | URL): string {
  const page = typeof document === 'undefined' ? undefined : document.baseURI;
  return new URL(url, base === undefined ? page : new URL(base, page)).href;
}

/** Fetches a file, or throws with the reason. */
export async function fetchFile(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  return response;
}

/** Throws if a server gave its index page, as development servers do for a file that is missing. */
export function refuseWebPage(bytes: Uint8Array): void {
  if (/^\s*<[!a-z]/i.test(new TextDecoder().decode(bytes.slice(0, 100)))) {
    throw new Error('the server answered with a web page, as many do in place of a 404');
  }
}

/** Enough of the start of a file to tell what it is. */
export const HEAD_BYTES = 4096;

interface DownloadOptions {
  readonly signal: AbortSignal | undefined;
  /** Hears what share has arrived, if the server says how much there is. */
  readonly onProgress: ((share: number) => void) | undefined;
  /** Is shown the head of the file and the least size that it can have, and may call the download off. */
  readonly givesUp?: (head: Uint8Array, size: number) => boolean;
}

/** The bytes at an address; undefined if the download was called off. */
export async function download(url: string, options: DownloadOptions): Promise<Blob | undefined> {
  const response = await fetchFile(url, options.signal);
  const stated = Number(response.headers.get('Content-Length'));
  const head = new Uint8Array(HEAD_BYTES);
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let received = 0;
  for await (const chunk of readBody(response)) {
    if (received < HEAD_BYTES) head.set(chunk.subarray(0, HEAD_BYTES - received), received);
    chunks.push(chunk);
    received += chunk.length;
    const hasMore = received >= HEAD_BYTES && received !== stated;
    if (hasMore && options.givesUp?.(head, Math.max(stated, received))) return undefined;
    if (stated > 0) options.onProgress?.(Math.min(1, received / stated));
  }
  return new Blob(chunks);
}

/** The chunks of a body as they arrive; leaving early hangs up. Safari cannot iterate a stream by itself. */
export async function* readBody({ body }: Response): AsyncGenerator<Uint8Array<ArrayBuffer>, void> {
  const reader = body?.getReader();
  if (!reader) return;
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) yield step.value;
  } finally {
    await reader.cancel().catch(() => undefined); // it has failed already
  }
}
