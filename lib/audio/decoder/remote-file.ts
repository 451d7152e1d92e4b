import { readBody } from '../download.js';

const FIRST_BYTES = 2 ** 17;
/** Reading on from the last request doubles the next, up to this. */
const LARGEST_REQUEST = 2 ** 20;
const LONGEST_RETRY_MS = 2000;
/** A request that brings nothing for this long is made again, with twice the patience. It is less than is kept ahead. */
const PATIENCE_MS = 3000;

/** An answer that asking again would not change. */
class Refusal extends Error {}
class Silence extends Error {}
/** What a read fails with while the file is being interrupted. It can be made again afterwards. */
export class Interruption extends Error {}

interface Answer {
  readonly start: number;
  readonly bytes: Uint8Array;
  /** The size of the whole file, if the server shows it. */
  readonly total?: number;
}

/** A file on a server, read by range requests. Each has an end, so that its connection serves the next. */
export class RemoteFile {
  #size: Promise<number> | undefined;
  #last: Answer = { start: 0, bytes: new Uint8Array(0) };
  #abort = new AbortController();

  constructor(
    private readonly url: string,
    /** While this holds, a network or a server that is down is tried again for as long as it takes. */
    private readonly isNeeded: () => boolean,
  ) {}

  size(): Promise<number> {
    return (this.#size ??= this.#findSize());
  }

  /** The bytes [start, end), or as many of them as it has. */
  async read(start: number, end: number): Promise<Uint8Array> {
    const size = await this.size();
    const bytes = new Uint8Array(Math.max(0, Math.min(size, end) - start));
    for (let done = 0; done < bytes.length;) {
      const at = start + done;
      let last = this.#last;
      const lastEnd = last.start + last.bytes.length;
      if (at < last.start || at >= lastEnd) {
        const ahead = at === lastEnd ? Math.min(LARGEST_REQUEST, 2 * last.bytes.length) : 0;
        last = this.#last = await this.#get(at, Math.min(size, Math.max(end, at + ahead)));
      }
      const part = last.bytes.subarray(at - last.start, at - last.start + bytes.length - done);
      bytes.set(part, done);
      done += part.length;
    }
    return bytes;
  }

  /** Fails every request until `work` is over. A demuxer that is scanning towards a place can be stopped in no other way. */
  async interrupt(work: Promise<unknown>): Promise<void> {
    const abort = this.#abort;
    abort.abort(new Interruption());
    await Promise.allSettled([work]);
    if (this.#abort === abort && abort.signal.reason instanceof Interruption) this.#abort = new AbortController();
  }

  close(): void {
    this.#abort.abort();
    // That one may be an interruption's, whose reads are made again and whose end would open the file.
    this.#abort = new AbortController();
    this.#abort.abort();
  }

  async #findSize(): Promise<number> {
    const { total } = (this.#last = await this.#get(0, FIRST_BYTES));
    if (total) return total;
    // Another origin shows the total only if it is set up to, but it always shows the length of an answer.
    const whole = await fetch(this.url, { signal: this.#abort.signal });
    await whole.body?.cancel();
    const length = Number(whole.headers.get('Content-Length'));
    if (whole.ok && length > 0) return length;
    throw new Refusal('its server does not say how large it is');
  }

  async #get(start: number, end: number): Promise<Answer> {
    const { signal } = this.#abort;
    let patienceMs = PATIENCE_MS;
    for (let delayMs = 100; ; delayMs = Math.min(LONGEST_RETRY_MS, 2 * delayMs)) {
      signal.throwIfAborted();
      try {
        return await this.#request(start, end, signal, patienceMs);
      } catch (cause) {
        signal.throwIfAborted();
        if (cause instanceof Silence) patienceMs *= 2;
        else if (cause instanceof Refusal || !this.isNeeded()) throw cause;
        await new Promise((resolve) => setTimeout(resolve, delayMs));
      }
    }
  }

  async #request(start: number, end: number, signal: AbortSignal, patienceMs: number): Promise<Answer> {
    const request = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const wait = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => request.abort(new Silence()), patienceMs);
    };
    signal.addEventListener('abort', () => request.abort(), { signal: request.signal });
    wait();
    try {
      const headers = { Range: `bytes=${start}-${end - 1}` };
      const response = await fetch(this.url, { headers, signal: request.signal });
      checkStatus(response.status);
      const chunks: Uint8Array<ArrayBuffer>[] = [];
      for await (const chunk of readBody(response)) {
        chunks.push(chunk);
        wait();
      }
      const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
      let at = 0;
      for (const chunk of chunks) {
        bytes.set(chunk, at);
        at += chunk.length;
      }
      if (bytes.length === 0) throw new Refusal('the server sent none of the bytes that were asked for');
      return { start, bytes, total: Number(/\/(\d+)$/.exec(response.headers.get('Content-Range') ?? '')?.[1]) };
    } catch (cause) {
      throw request.signal.reason instanceof Silence ? request.signal.reason : cause;
    } finally {
      clearTimeout(timer);
      request.abort();
    }
  }
}

function checkStatus(status: number): void {
  if (status === 206) return;
  if (status === 200) throw new Refusal('its server does not answer range requests');
  throw new (status >= 500 || status === 408 || status === 429 ? Error : Refusal)(`the server answered ${status}`);
}
