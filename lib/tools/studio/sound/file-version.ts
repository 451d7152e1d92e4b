/** Asks a server which version of a file it has. */

/** The `tag` of a file that is not there. */
export const MISSING = 'missing';
/** The `tag` of a file whose server sends no header that tells its versions apart. */
export const UNTAGGED = '';

const TIMEOUT_MS = 5000;
/** A browser makes six connections to a server. The other three stay free for sound and for edits. */
const CONCURRENT_REQUESTS = 3;
/** HTTP dates are in whole seconds. */
const DATE_STEP_MS = 1000;

export interface FileVersion {
  /** Changes whenever the file changes. */
  readonly tag: string;
  /** The file has not changed for at least this long. NaN if the server does not say. */
  readonly ageMs: number;
}

/** The studio's own server answers for many files at once. It gives null for a file that it does not know. */
export type AskServer = (urlPaths: readonly string[]) => Promise<readonly (FileVersion | null)[]>;

/** Asks the studio's server, if there is one, and otherwise makes a HEAD request, which any server answers. */
export class FileVersions {
  /** The files for the next request to the studio's server, and the promise of its answer. */
  #batch: { readonly paths: string[]; readonly answer: ReturnType<AskServer> } | undefined;
  /** The last HEAD request of each queue. The queues run in parallel. */
  readonly #queues: Promise<FileVersion | undefined>[] = [];
  #requests = 0;

  constructor(private readonly askServer: AskServer | undefined) {}

  /** The version of the file at an address. Undefined if the server does not answer or refuses the request. */
  async at(address: string): Promise<FileVersion | undefined> {
    const known = this.askServer ? await this.#askInBatch(address, this.askServer).catch(() => undefined) : null;
    if (known !== null) return known;
    const queue = this.#requests++ % CONCURRENT_REQUESTS;
    return (this.#queues[queue] = Promise.resolve(this.#queues[queue]).then(() => askByHead(address)));
  }

  async #askInBatch(address: string, askServer: AskServer): Promise<FileVersion | null> {
    const send = (): ReturnType<AskServer> => {
      const { paths } = this.#batch!;
      this.#batch = undefined;
      return askServer(paths);
    };
    const { paths, answer } = (this.#batch ??= { paths: [], answer: Promise.resolve().then(send) });
    const index = paths.push(new URL(address, location.href).pathname) - 1;
    return (await answer)[index] ?? null;
  }
}

/** Whether a response means that the file is missing. HTML does too: a development server sends its index page. */
export function isMissing({ ok, status, headers }: Response): boolean {
  return ok ? headers.get('Content-Type')?.startsWith('text/html') === true : status === 404 || status === 410;
}

async function askByHead(address: string): Promise<FileVersion | undefined> {
  const request = { method: 'HEAD', cache: 'no-store', signal: AbortSignal.timeout(TIMEOUT_MS) } as const;
  const response = await fetch(address, request).catch(() => undefined);
  if (!response) return undefined;
  if (isMissing(response)) return { tag: MISSING, ageMs: NaN };
  if (!response.ok) return undefined;
  const header = (name: string): string => response.headers.get(name) ?? '';
  const tag = ['ETag', 'Last-Modified', 'Content-Length'].map(header).join(' ').trim();
  return { tag, ageMs: Date.parse(header('Date')) - Date.parse(header('Last-Modified')) - DATE_STEP_MS };
}
