import { type FileVersions, MISSING, UNTAGGED } from './file-version.js';

/** The shortest pause between two rounds of requests. After a slower round, the pause is as long as that round took. */
const PAUSE_MS = 300;
/** A file is read once it has stayed the same for this long. */
const QUIET_MS = 150;
/** A truncated file counts as still being written until it has stayed the same for this long. */
const LONGEST_WRITE_PAUSE_MS = 2000;

/** Loads a file again. With `needsWhole`, it ignores a truncated file and resolves to false. */
export type Reload = (address: string, needsWhole: boolean) => Promise<boolean>;

interface Watched {
  /** The tag of the loaded version, if that is known. */
  tag: string | undefined;
  /** The last request or reload that is queued for this file. They run one at a time. */
  work: Promise<void> | undefined;
}

/** Polls the page's own server, and reloads the files that change, appear or disappear. */
export class FileWatcher {
  readonly #files = new Map<string, Watched>();
  #watched = (): readonly string[] => [];
  #isPolling = false;
  #isDisposed = false;

  constructor(
    private readonly versions: FileVersions,
    private readonly reload: Reload,
  ) {}

  /** Records the version of a file that is starting to load, or that the game loaded earlier. */
  add(address: string, { wasLoadedEarlier }: { readonly wasLoadedEarlier: boolean }): void {
    if (this.#files.has(address)) return;
    const file: Watched = { tag: undefined, work: undefined };
    this.#files.set(address, file);
    if (!isOnOwnServer(address)) return;
    const loadedMs = wasLoadedEarlier ? 0 : performance.now();
    void this.#queue(file, async () => {
      const version = await this.versions.at(address);
      const mayBeNewer = version && version.ageMs <= performance.now() - loadedMs;
      if (!mayBeNewer) file.tag = version?.tag;
    });
  }

  isMissing(address: string): boolean {
    return this.#files.get(address)?.tag === MISSING;
  }

  /** Starts polling. `addresses` is called before each round, and returns which of the added files to poll. */
  watch(addresses: () => readonly string[]): void {
    this.#watched = addresses;
    if (!this.#isPolling) void this.#poll();
  }

  /** Loads a file again at once, unless it is known to be unchanged. */
  check(address: string): Promise<void> {
    const file = this.#files.get(address)!;
    return this.#queue(file, async () => {
      if (address.startsWith('blob:')) return;
      const tag = isOnOwnServer(address) ? (await this.versions.at(address))?.tag : undefined;
      if (tag === undefined || tag === UNTAGGED || tag === MISSING || tag !== file.tag)
        await this.reload(address, false);
      file.tag = tag;
    });
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#watched = () => [];
  }

  async #poll(): Promise<void> {
    this.#isPolling = true;
    for (let pauseMs = PAUSE_MS; !this.#isDisposed;) {
      await sleep(pauseMs);
      const startMs = performance.now();
      const addresses = this.#watched().filter(isOnOwnServer);
      await Promise.all(addresses.map((address) => this.#ask(address)));
      pauseMs = Math.max(PAUSE_MS, performance.now() - startMs);
    }
  }

  async #ask(address: string): Promise<void> {
    const file = this.#files.get(address)!;
    if (file.work || this.#isDisposed) return;
    const tag = (await this.versions.at(address))?.tag;
    if (tag !== undefined && tag !== file.tag)
      void this.#queue(file, () => this.#reloadWhenWritten(address, file, tag));
  }

  async #reloadWhenWritten(address: string, file: Watched, firstTag: string): Promise<void> {
    for (let tag = firstTag, quietMs = 0; tag !== file.tag && !this.#isDisposed;) {
      await sleep(QUIET_MS);
      const latest = (await this.versions.at(address))?.tag;
      if (latest === undefined) return;
      quietMs = latest === tag ? quietMs + QUIET_MS : 0;
      tag = latest;
      const isFinal = quietMs >= LONGEST_WRITE_PAUSE_MS || (quietMs > 0 && tag === MISSING);
      if ((isFinal || quietMs === QUIET_MS) && (await this.reload(address, !isFinal))) file.tag = tag;
    }
  }

  #queue(file: Watched, work: () => Promise<void>): Promise<void> {
    const queued = (file.work?.then(work) ?? work()).finally(() => {
      if (file.work === queued) file.work = undefined;
    });
    return (file.work = queued);
  }
}

/** Whether a file is on the page's origin. Other origins hide their headers, and designers do not export to them. */
function isOnOwnServer(address: string): boolean {
  if (typeof location === 'undefined' || !URL.canParse(address, location.href)) return false;
  const { origin, protocol } = new URL(address, location.href);
  return origin === location.origin && protocol.startsWith('http');
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
