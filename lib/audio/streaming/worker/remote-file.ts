import { ByteView, concatBytes } from '../../../core/index.js';
import { type Attempt, type Chunks, PermanentError, request, withRetries } from '../../loading/fetch-with-retries.js';

const FIRST_BYTES = 2 ** 17;
/** A request that continues the previous one is twice as large, up to this size. */
const LARGEST_REQUEST = 2 ** 20;
/**
 * How long each successive attempt may receive no bytes. The first limit is shorter than the sound that a play
 * prefetches, so a retry can arrive in time.
 */
const STALL_SECONDS = [3, 6, 12];
/** This many bytes at the start of a file are compared, to notice that the file has been replaced. */
const SIGNATURE_BYTES = 64;
const REPLACED = 'it has been replaced on the server since it was opened';

/** The error of a read while the file is being interrupted. The read can be made again afterwards. */
export class Interruption extends Error {}

interface RangeResponse {
  readonly start: number;
  readonly bytes: Uint8Array;
  /** The size of the whole file, if the server shows it. */
  readonly total?: number | undefined;
  /** Whether Content-Length agrees with the bytes. */
  readonly isConfirmed?: boolean;
}

/** A file on a server, read by range requests. Each range has an end, so that its connection can be reused. */
export class RemoteFile {
  #size: Promise<number> | undefined;
  #last: RangeResponse = { start: 0, bytes: new Uint8Array(0) };
  #abort = new AbortController();
  /** What the first response showed. */
  #opened: { readonly signature: Uint8Array; readonly total: number | undefined } | undefined;

  constructor(
    private readonly url: string,
    /** While this returns true, a network or a server that is down is tried again for as long as it takes. */
    private readonly isNeeded: () => boolean,
  ) {}

  size(): Promise<number> {
    return (this.#size ??= this.#findSize());
  }

  /** Reads the bytes [start, end), or as many of them as the file has. */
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

  /** Fails every request until `work` is over. There is no other way to stop Mediabunny from scanning a file. */
  async interrupt(work: Promise<unknown>): Promise<void> {
    const abort = this.#abort;
    abort.abort(new Interruption());
    await Promise.allSettled([work]);
    if (this.#abort === abort && abort.signal.reason instanceof Interruption) this.#abort = new AbortController();
  }

  close(): void {
    this.#abort.abort();
    // The old controller may belong to an interruption, which would replace it and so allow requests again.
    this.#abort = new AbortController();
    this.#abort.abort();
  }

  async #findSize(): Promise<number> {
    const { bytes, total } = (this.#last = await this.#get(0, FIRST_BYTES));
    this.#opened = { signature: bytes.slice(0, SIGNATURE_BYTES), total };
    if (total) return total;
    // A cross-origin server hides the total size unless it exposes Content-Range. So guess the size from the RIFF
    // header or from Content-Length, and check each guess with a request.
    const head = new ByteView(bytes);
    const riffSize = head.has('RIFF') ? 8 + head.uint(4, 4, true) : 0;
    // This is the compressed size if the server compresses the file. A cross-origin response hides whether it does.
    const contentLength = await this.#retry((attempt) =>
      request(this.url, {}, attempt, ({ headers }) => Promise.resolve(Number(headers.get('Content-Length')))),
    );
    for (const size of new Set([contentLength, riffSize])) if (size > 0 && (await this.#endsAt(size))) return size;
    throw new PermanentError(
      'its server does not show how large it is; add "Access-Control-Expose-Headers: Content-Range"',
    );
  }

  /** Whether the file has exactly `size` bytes. Asks for the last byte and the one after it, and expects only one. */
  async #endsAt(size: number): Promise<boolean> {
    try {
      // A connection that breaks after one byte would look like the end of the file, unless it gives its length.
      const { bytes, isConfirmed } = await this.#get(size - 1, size + 1);
      return bytes.length === 1 && (isConfirmed || (await this.#get(size - 1, size + 1)).bytes.length === 1);
    } catch (cause) {
      if (cause instanceof PermanentError) return false;
      throw cause;
    }
  }

  #retry<Result>(work: (attempt: Attempt) => Promise<Result>): Promise<Result> {
    return withRetries(work, { signal: this.#abort.signal, stallSeconds: STALL_SECONDS, keepsTrying: this.isNeeded });
  }

  #get(start: number, end: number): Promise<RangeResponse> {
    const headers = { Range: `bytes=${start}-${end - 1}` };
    // The browser may have cached parts of an older take.
    const cache = this.#opened ? 'default' : 'no-cache';
    return this.#retry((attempt) =>
      request(this.url, { headers, cache }, attempt, async (response, body) => {
        const answer = await (response.status === 206
          ? this.#readRange(response, body, start, end)
          : this.#readWhole(body, start, end));
        if (answer.bytes.length === 0) throw new Error('the server sent none of the bytes that were asked for');
        return answer;
      }),
    );
  }

  async #readRange({ headers }: Response, body: Chunks, start: number, end: number): Promise<RangeResponse> {
    const range = /(\d+)-(\d+)\/(\d+)?/.exec(headers.get('Content-Range') ?? '');
    const [first, last, total] = range ? range.slice(1).map(Number) : [start, end - 1];
    const known = this.#opened?.total;
    if (known && total && total !== known) throw new PermanentError(REPLACED);
    const bytes = await collect(body, 0, Infinity);
    // A range of the compressed file unpacks to another number of bytes.
    const isRangeOfCompressed = range && headers.has('Content-Encoding') && bytes.length !== last! + 1 - start;
    if (first !== start || bytes.length > last! + 1 - start || isRangeOfCompressed)
      throw new PermanentError('its server answers range requests with other bytes than were asked for');
    return { start, bytes, total, isConfirmed: Number(headers.get('Content-Length')) === bytes.length };
  }

  /**
   * Takes a range out of a response that holds the whole file. A CDN that supports ranges may send such a response now
   * and then, for example after the file has left its cache.
   */
  async #readWhole(body: Chunks, start: number, end: number): Promise<RangeResponse> {
    if (!this.#opened) throw new PermanentError('its server does not answer range requests');
    return { start, bytes: await collect(body, start, end, this.#opened.signature) };
  }
}

/** The bytes [start, end) of a body, or as many of them as it has. The body must begin with `signature`. */
async function collect(body: Chunks, start: number, end: number, signature?: Uint8Array): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let at = 0;
  for await (const chunk of body) {
    if (signature?.subarray(at, at + chunk.length).some((byte, i) => byte !== chunk[i]))
      throw new PermanentError(REPLACED);
    if (at + chunk.length > start) parts.push(chunk.subarray(Math.max(0, start - at), end - at));
    at += chunk.length;
    if (at >= end) break;
  }
  return concatBytes(parts);
}
