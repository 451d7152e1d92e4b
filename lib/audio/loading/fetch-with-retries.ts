/** How every document, file and range is fetched: with a limit on how long a server may send nothing, and with retries. */

import { waitAtMost } from './abortable.js';

/** A failure that asking again would not change. */
export class PermanentError extends Error {}
/** The server sent nothing for as long as an attempt allows. */
export class StallError extends Error {}
class ServerBusyError extends Error {
  /** The delay that the Retry-After header asks for. */
  retryAfterMs = 0;
}

/**
 * How long a request may receive no bytes: at first, after one stall, and after two. A dead server fails after the sum
 * of these times.
 */
const STALL_SECONDS = [5, 7, 13];
/** The total time that a file may receive no bytes before its load fails. */
export const GIVE_UP_SECONDS = /* @__PURE__ */ STALL_SECONDS.reduce((sum, seconds) => sum + seconds);
/** With the delays below, a server that keeps refusing connections takes 1.5 s to fail. */
const MOST_ATTEMPTS = 5;
const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 2000;
const LONGEST_RETRY_AFTER_MS = 5000;
/** A wait for bytes is counted in timer ticks, so that a blocked main thread or a sleeping laptop is not taken for a stall. */
export const TICK_SECONDS = 0.5;
/** A request that has received no bytes for this long is reported as stuck, but it stays open. */
const STUCK_SECONDS = 1;
/**
 * The limit on `overdue` requests. It is half of a browser's connections to an HTTP/1.1 server, so that retries still
 * get a connection.
 */
const MOST_OVERDUE = 3;

interface SentRequest {
  readonly response: Promise<Response>;
  readonly connection: AbortController;
}

/**
 * For each call of `withRetries`, the first request that stalled before its headers arrived. It stays open and races
 * the retries, because a server that is only slow would be just as slow with each retry.
 */
const overdue = new Map<symbol, SentRequest>();

export interface RetryOptions {
  readonly signal?: AbortSignal | undefined;
  /** Replaces `STALL_SECONDS`. */
  readonly stallSeconds?: readonly number[] | undefined;
  /** While this returns true, there is no limit to the attempts. */
  readonly keepsTrying?: () => boolean;
  /** Is called with true when an attempt fails or falls silent, and with false when bytes arrive. */
  readonly onStuck?: (isStuck: boolean) => void;
}

/** One try, as `withRetries` passes it to `request`. */
export interface Attempt extends Pick<RetryOptions, 'signal' | 'onStuck'> {
  /** The same for all the attempts of one call of `withRetries`. */
  readonly series: symbol;
  readonly isRetry: boolean;
  readonly stallSeconds: number;
}

/** Runs `work` until it succeeds, throws a `PermanentError`, is aborted or has used up its attempts. */
export async function withRetries<Result>(
  work: (attempt: Attempt) => Promise<Result>,
  options: RetryOptions,
): Promise<Result> {
  const { signal, stallSeconds: limits = STALL_SECONDS, keepsTrying, onStuck } = options;
  const series = Symbol();
  try {
    for (let attempts = 1, stalls = 0; ; attempts++) {
      signal?.throwIfAborted();
      try {
        const stallSeconds = limits[Math.min(stalls, limits.length - 1)]!;
        return await work({ signal, onStuck, series, isRetry: attempts > 1, stallSeconds });
      } catch (cause) {
        signal?.throwIfAborted();
        if (cause instanceof StallError) stalls++;
        const isUsedUp = attempts >= MOST_ATTEMPTS || stalls >= limits.length;
        if (cause instanceof PermanentError || (isUsedUp && !keepsTrying?.())) throw cause;
        onStuck?.(true);
        const delayMs = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** (attempts - 1));
        const retryAfterMs = cause instanceof ServerBusyError ? cause.retryAfterMs : 0;
        // A stall has waited long enough already.
        if (!(cause instanceof StallError)) await waitAtMost(Math.max(delayMs, retryAfterMs), signal);
      }
    }
  } finally {
    overdue.get(series)?.connection.abort();
    overdue.delete(series);
  }
}

export type Chunks = AsyncIterable<Uint8Array<ArrayBuffer>>;

/**
 * Makes one request, and passes a successful response to `read`. Rejects if no bytes arrive for `attempt.stallSeconds`;
 * the total time has no limit. The connection is closed if `read` returns before the end of the body.
 */
export async function request<Result>(
  url: string,
  init: Pick<RequestInit, 'headers' | 'cache'>,
  attempt: Attempt,
  read: (response: Response, body: Chunks) => Promise<Result>,
): Promise<Result> {
  const { signal, series, isRetry } = attempt;
  let fail!: (cause: unknown) => void;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  const abort = (): void => fail(signal!.reason);
  signal?.addEventListener('abort', abort);
  // Chromium holds back a request that may use its cache until an earlier one for that address has its headers.
  const bypassesCache = isRetry || [...watches].some((other) => other.url === url && other.isStuck);
  const watch = new StallWatch(url, attempt, fail);

  // The browser may have cached the bad response that is the reason for a retry. Offline, its cache is all there is.
  const isOffline = typeof navigator !== 'undefined' && 'onLine' in navigator && !navigator.onLine;
  const cache = isOffline ? 'default' : bypassesCache ? 'reload' : init.cache;
  const fresh = send(url, { ...init, cache });
  const earlier = overdue.get(series);
  let answered: SentRequest | undefined;
  try {
    // If the earlier request fails, the fresh one decides.
    const earlierAnswer = earlier?.response.then(() => earlier).catch(() => failure);
    answered = await Promise.race([failure, fresh.response.then(() => fresh), earlierAnswer ?? failure]);
    overdue.delete(series);
    (answered === fresh ? earlier : fresh)?.connection.abort();

    const response = await answered.response;
    checkStatus(response);
    watch.restart();
    return await Promise.race([read(response, readBody(response, watch)), failure]);
  } catch (cause) {
    if (cause instanceof StallError && !answered && !earlier && overdue.size < MOST_OVERDUE) overdue.set(series, fresh);
    // These addresses involve no network, so they would fail again.
    if (/^(blob|data|file):/.test(url) && cause instanceof TypeError)
      throw new PermanentError(cause.message, { cause });
    throw cause;
  } finally {
    watch.stop();
    signal?.removeEventListener('abort', abort);
    if (overdue.get(series) !== fresh) (answered ?? fresh).connection.abort();
  }
}

function send(url: string, init: RequestInit): SentRequest {
  const connection = new AbortController();
  const response = new Promise<Response>((resolve) => resolve(fetch(url, { ...init, signal: connection.signal })));
  return { response, connection };
}

function checkStatus({ ok, status, statusText, headers }: Response): void {
  if (ok) return;
  const message = `the server answered ${status} ${statusText}`.trim();
  if (status < 500 && status !== 408 && status !== 429) throw new PermanentError(message);
  const retryAfterMs = Math.min(LONGEST_RETRY_AFTER_MS, 1000 * Number(headers.get('Retry-After')) || 0);
  throw Object.assign(new ServerBusyError(message), { retryAfterMs });
}

/** Yields the chunks of a body. It uses a reader, because Safari cannot iterate a `ReadableStream` with `for await`. */
async function* readBody({ body }: Response, watch: StallWatch): Chunks {
  const reader = body?.getReader();
  if (!reader) return;
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) {
      watch.noteBytes();
      yield step.value;
    }
  } finally {
    await reader.cancel().catch(() => undefined); // A stream that has failed rejects here too.
  }
}

/** The requests that are under way, oldest first. */
const watches = new Set<StallWatch>();

/** Counts how long one request has received no bytes, and calls `onStall` at the attempt's limit. */
class StallWatch {
  #quietSeconds = 0;
  #hasBytes = false;
  #timer: ReturnType<typeof setTimeout>;

  constructor(
    readonly url: string,
    private readonly attempt: Attempt,
    private readonly onStall: (cause: Error) => void,
  ) {
    watches.add(this);
    this.#timer = setTimeout(this.#tick, 1000 * TICK_SECONDS);
  }

  get isStuck(): boolean {
    return this.#quietSeconds >= STUCK_SECONDS;
  }

  restart(): void {
    this.#quietSeconds = 0;
  }

  /**
   * Restarts the count, because bytes have arrived. Also restarts it for later requests that have no bytes yet, because
   * the browser may have queued them behind this one.
   */
  noteBytes(): void {
    this.#hasBytes = true;
    let isLater = false;
    for (const watch of watches) {
      if (watch === this || (isLater && !watch.#hasBytes)) watch.restart();
      isLater ||= watch === this;
    }
    this.attempt.onStuck?.(false);
  }

  stop(): void {
    watches.delete(this);
    clearTimeout(this.#timer);
  }

  readonly #tick = (): void => {
    const { stallSeconds, onStuck } = this.attempt;
    this.#quietSeconds += TICK_SECONDS;
    if (this.isStuck) onStuck?.(true);
    if (this.#quietSeconds >= stallSeconds)
      this.onStall(new StallError(`the server sent nothing for ${stallSeconds} s`));
    else this.#timer = setTimeout(this.#tick, 1000 * TICK_SECONDS);
  };
}
