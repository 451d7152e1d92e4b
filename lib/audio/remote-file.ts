const FIRST_BYTES = 2 ** 17;
/** Reading on from the last request doubles the next, up to this. */
const LARGEST_REQUEST = 2 ** 20;
const LONGEST_RETRY_MS = 2000;

/** A refusal that asking again would not change. */
class Refusal extends Error {}

/** A file on a server, read by range requests. Each has an end, so that its connection serves the next. */
export class RemoteFile {
  #size: Promise<number> | undefined;
  /** The answer to the last request. */
  #last = { start: 0, bytes: new Uint8Array(0) };
  readonly #abort = new AbortController();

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
        last = this.#last = { start: at, bytes: await this.#get(at, Math.min(size, Math.max(end, at + ahead))) };
      }
      const part = last.bytes.subarray(at - last.start, at - last.start + bytes.length - done);
      bytes.set(part, done);
      done += part.length;
    }
    return bytes;
  }

  close(): void {
    this.#abort.abort();
  }

  async #findSize(): Promise<number> {
    const first = await this.#request(`0-${FIRST_BYTES - 1}`);
    this.#last = { start: 0, bytes: new Uint8Array(await first.arrayBuffer()) };
    const total = /\/(\d+)$/.exec(first.headers.get('Content-Range') ?? '')?.[1];
    if (total) return Number(total);
    // Another origin shows that header only if it is set up to, but it always shows a length.
    const whole = await this.#request('0-');
    await whole.body?.cancel();
    const length = Number(whole.headers.get('Content-Length'));
    if (length > 0) return length;
    throw new Refusal('its server does not say how large it is');
  }

  async #get(start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
    for (let delayMs = 100; ; delayMs = Math.min(LONGEST_RETRY_MS, 2 * delayMs)) {
      try {
        const bytes = new Uint8Array(await (await this.#request(`${start}-${end - 1}`)).arrayBuffer());
        if (bytes.length > 0) return bytes;
        throw new Refusal('the server sent none of the bytes that were asked for');
      } catch (cause) {
        if (cause instanceof Refusal || this.#abort.signal.aborted || !this.isNeeded()) throw cause;
        await new Promise((resolve) => setTimeout(resolve, delayMs));
      }
    }
  }

  async #request(range: string): Promise<Response> {
    const response = await fetch(this.url, { headers: { Range: `bytes=${range}` }, signal: this.#abort.signal });
    const { status } = response;
    if (status === 206) return response;
    await response.body?.cancel();
    if (status === 200) throw new Refusal('its server does not answer range requests');
    throw new (status >= 500 || status === 408 || status === 429 ? Error : Refusal)(`the server answered ${status}`);
  }
}
