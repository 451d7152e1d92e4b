/** How every document, file and range is fetched: with a limit on silence, and with retries. */

/** A failure that asking again would not change. */
export class Refusal extends Error {}
/** The server sent nothing for as long as an attempt allows. */
export class Stall extends Error {}
class ServerBusy extends Error {
  /** What its Retry-After header asks for. */
  retryAfterMs = 0;
}

/** How long the first, second and third request that stalls may bring nothing. A dead server takes their sum to fail. */
const STALL_SECONDS = [5, 7, 13];
/** With the delays below, a server that keeps refusing connections takes 1.5 s to fail. */
const MOST_ATTEMPTS = 5;
const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 2000;
const LONGEST_RETRY_AFTER_MS = 5000;
/** Silence is counted in timer ticks, so that a blocked main thread or a sleeping laptop is not taken for a stall. */
const TICK_SECONDS = 0.5;
/** A request that has brought nothing for this long is reported as stuck, although it is not yet given up. */
const STUCK_SECONDS = 1;

export interface RetryOptions {
  readonly signal?: AbortSignal | undefined;
  /** Replaces the usual limits on silence. */
  readonly stallSeconds?: readonly number[] | undefined;
  /** While this returns true, there is no limit to the attempts. */
  readonly keepsTrying?: () => boolean;
  /** Hears true when an attempt fails or falls silent, and false when bytes arrive. */
  readonly onStuck?: (isStuck: boolean) => void;
}

/** One try, as `withRetries` passes it to `request`. */
export interface Attempt extends Pick<RetryOptions, 'signal' | 'onStuck'> {
  readonly isRetry: boolean;
  readonly stallSeconds: number;
}

/** Runs `work` until it succeeds, throws a `Refusal`, is aborted or has used up its attempts. */
export async function withRetries<Result>(
  work: (attempt: Attempt) => Promise<Result>,
  { signal, stallSeconds: limits = STALL_SECONDS, keepsTrying, onStuck }: RetryOptions,
): Promise<Result> {
  let stalls = 0;
  for (let attempts = 1; ; attempts++) {
    signal?.throwIfAborted();
    try {
      const stallSeconds = limits[Math.min(stalls, limits.length - 1)]!;
      return await work({ signal, onStuck, isRetry: attempts > 1, stallSeconds });
    } catch (cause) {
      signal?.throwIfAborted();
      if (cause instanceof Stall) stalls++;
      const isUsedUp = attempts >= MOST_ATTEMPTS || stalls >= limits.length;
      if (cause instanceof Refusal || (isUsedUp && !keepsTrying?.())) throw cause;
      onStuck?.(true);
      // A stall has waited long enough already.
      if (cause instanceof Stall) continue;
      const delayMs = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** (attempts - 1));
      await sleep(Math.max(delayMs, cause instanceof ServerBusy ? cause.retryAfterMs : 0), signal);
    }
  }
}

/** Ends early if it is aborted. */
function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener('abort', wake);
  });
}

export type Chunks = AsyncIterable<Uint8Array<ArrayBuffer>>;

/**
 * Makes one request, and passes a successful response to `read`. It rejects when nothing has arrived for the attempt's
 * limit, however long the whole takes. The connection is closed if `read` returns before the end of the body.
 */
export async function request<Result>(
  url: string,
  init: Pick<RequestInit, 'headers' | 'cache'>,
  attempt: Attempt,
  read: (response: Response, body: Chunks) => Promise<Result>,
): Promise<Result> {
  const { signal, isRetry } = attempt;
  const connection = new AbortController();
  let fail!: (cause: unknown) => void;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  const abort = (): void => fail(signal!.reason);
  signal?.addEventListener('abort', abort);
  const watch = new StallWatch(attempt, fail);

  const exchange = async (): Promise<Result> => {
    // The browser may have cached the bad answer that is the reason for a retry. Offline, its cache is all there is.
    const isOffline = typeof navigator !== 'undefined' && 'onLine' in navigator && !navigator.onLine;
    const cache = isOffline ? 'default' : isRetry ? 'reload' : init.cache;
    const response = await fetch(url, { ...init, cache, signal: connection.signal });
    checkStatus(response);
    watch.restart();
    return read(response, readBody(response, watch));
  };
  try {
    return await Promise.race([exchange(), failure]);
  } catch (cause) {
    // No network is involved in these, so they would fail again.
    if (/^(blob|data|file):/.test(url) && cause instanceof TypeError) throw new Refusal(cause.message, { cause });
    throw cause;
  } finally {
    watch.stop();
    signal?.removeEventListener('abort', abort);
    connection.abort();
  }
}

function checkStatus({ ok, status, statusText, headers }: Response): void {
  if (ok) return;
  const message = `the server answered ${status} ${statusText}`.trim();
  if (status < 500 && status !== 408 && status !== 429) throw new Refusal(message);
  const retryAfterMs = Math.min(LONGEST_RETRY_AFTER_MS, 1000 * Number(headers.get('Retry-After')) || 0);
  throw Object.assign(new ServerBusy(message), { retryAfterMs });
}

/** Safari cannot iterate a stream by itself. */
async function* readBody({ body }: Response, watch: StallWatch): Chunks {
  const reader = body?.getReader();
  if (!reader) return;
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) {
      watch.noteBytes();
      yield step.value;
    }
  } finally {
    await reader.cancel().catch(() => undefined); // it has failed already
  }
}

/** The requests that are under way, oldest first. */
const watches = new Set<StallWatch>();

/** Counts how long one request has brought nothing. */
class StallWatch {
  #quietSeconds = 0;
  #hasBytes = false;
  #timer: ReturnType<typeof setTimeout>;

  constructor(
    private readonly attempt: Attempt,
    private readonly onStall: (cause: Error) => void,
  ) {
    watches.add(this);
    this.#timer = setTimeout(this.#tick, 1000 * TICK_SECONDS);
  }

  restart(): void {
    this.#quietSeconds = 0;
  }

  /** A browser queues requests, so a later one that has not begun is not stalled while an earlier one makes progress. */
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
    if (this.#quietSeconds >= STUCK_SECONDS) onStuck?.(true);
    if (this.#quietSeconds >= stallSeconds) this.onStall(new Stall(`the server sent nothing for ${stallSeconds} s`));
    else this.#timer = setTimeout(this.#tick, 1000 * TICK_SECONDS);
  };
}
