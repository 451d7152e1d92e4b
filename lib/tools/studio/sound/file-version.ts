/** Which version of a file a server has. */

/** The `tag` of a file that is not there. */
export const MISSING = 'missing';
/** The `tag` of a file whose server shows nothing by which to tell one version from another. */
export const UNTAGGED = '';

const PATIENCE_MS = 5000;
/** Of the six connections that a browser makes to a server, the rest stay free for sound and for edits. */
const CONCURRENT_REQUESTS = 3;
/** HTTP dates are in whole seconds. */
const DATE_STEP_MS = 1000;

export interface FileVersion {
  /** Differs when the file does. */
  readonly tag: string;
  /** It has not changed for at least this long. NaN if the server does not say. */
  readonly ageMs: number;
}

/** The studio's own server answers for many files at once. It gives null for a file that it does not know. */
export type AskServer = (urlPaths: readonly string[]) => Promise<readonly (FileVersion | null)[]>;

/** Asks the studio's server, if there is one, and otherwise makes a HEAD request, which any server answers. */
export class FileVersions {
  /** The files that have been asked about since the last request to the studio's server, and its coming answer. */
  #batch: { readonly paths: string[]; readonly answer: ReturnType<AskServer> } | undefined;
  /** The last request in each of the queues that run side by side. */
  readonly #queues = Array.from({ length: CONCURRENT_REQUESTS }, () =>
    Promise.resolve<FileVersion | undefined>(undefined),
  );
  #requests = 0;

  constructor(private readonly askServer: AskServer | undefined) {}

  /** Undefined if the server does not answer or refuses, which says nothing about the file. */
  async at(address: string): Promise<FileVersion | undefined> {
    const known = this.askServer ? await this.#askInBatch(address, this.askServer).catch(() => undefined) : null;
    if (known !== null) return known;
    const queue = this.#requests++ % CONCURRENT_REQUESTS;
    return (this.#queues[queue] = this.#queues[queue]!.then(() => askByHead(address)));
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

/** A development server answers with its index page for a file that is missing. */
export function isMissing({ ok, status, headers }: Response): boolean {
  return ok ? headers.get('Content-Type')?.startsWith('text/html') === true : status === 404 || status === 410;
}

async function askByHead(address: string): Promise<FileVersion | undefined> {
  const request = { method: 'HEAD', cache: 'no-store', signal: AbortSignal.timeout(PATIENCE_MS) } as const;
  const response = await fetch(address, request).catch(() => undefined);
  if (!response) return undefined;
  if (isMissing(response)) return { tag: MISSING, ageMs: NaN };
  if (!response.ok) return undefined;
  const header = (name: string): string => response.headers.get(name) ?? '';
  const tag = ['ETag', 'Last-Modified', 'Content-Length'].map(header).join(' ').trim();
  return { tag, ageMs: Date.parse(header('Date')) - Date.parse(header('Last-Modified')) - DATE_STEP_MS };
}
