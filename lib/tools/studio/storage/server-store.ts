import { fileNameOf } from '../../../formats/index.js';
import type { AskServer, FileVersion } from '../sound/file-version.js';
import {
  API,
  type DraftState,
  type FileState,
  type ErrorResponse,
  type SaveRequest,
  type ServerState,
  type AssetResponse,
} from './server-protocol.js';
import type { Store, StoreState } from './file-store.js';

const CONFLICT = 409;
const TIMEOUT_MS = 20_000;
const NO_ANSWER = 'The server does not answer. Start it again; your work is kept in this browser meanwhile.';

/** The store for a document that `twopop studio` or the Vite plug-in serves. */
export class ServerStore implements Store {
  readonly writesFile = true;
  readonly id: string;
  readonly name: string;
  readonly opened: string | null;
  #file: FileState;
  #draft: DraftState | undefined;

  private constructor(
    private readonly url: URL,
    file: FileState,
  ) {
    this.id = file.id;
    this.name = fileNameOf(url.pathname);
    this.opened = file.text;
    this.#file = file;
  }

  /** Returns undefined if the server is not twopop's. Rejects with the server's reason if it denies access. */
  static async open(url: URL): Promise<ServerStore | undefined> {
    if (url.origin !== location.origin) return undefined;
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(addressOf(url, 'file', {}), { signal }).catch(() => undefined);
    const answer = (await response?.json().catch(() => undefined)) as Partial<FileState & ErrorResponse> | undefined;
    if (!response?.headers.has('Twopop') || !answer) return undefined;
    if (answer.error !== undefined) throw new Error(answer.error);
    return new ServerStore(url, answer as FileState);
  }

  async read(page: string): Promise<StoreState> {
    const known = { page, file: this.#file.tag, ...(this.#draft && { draft: this.#draft.tag }) };
    const state = (await (await this.#request('GET', 'state', known)).json()) as ServerState;
    this.#file = state.file ?? this.#file;
    this.#draft = state.draft ?? this.#draft;
    return { ...state, file: this.#file.text, draft: this.#draft?.text ?? undefined };
  }

  async replaceDraft(text: string): Promise<boolean> {
    const response = await this.#request('PUT', 'draft', { tag: this.#draft?.tag ?? '' }, new Blob([text]));
    const { tag } = (await response.json()) as Pick<DraftState, 'tag'>;
    if (response.ok) this.#draft = { text, tag };
    return response.ok;
  }

  async save(save: SaveRequest): Promise<boolean> {
    const response = await this.#request('PUT', 'file', {}, JSON.stringify(save));
    this.#file = (await response.json()) as FileState;
    return response.ok;
  }

  async add(file: File): Promise<string> {
    return ((await (await this.#request('POST', 'asset', { name: file.name }, file)).json()) as AssetResponse).src;
  }

  async discard(src: string): Promise<void> {
    await this.#request('DELETE', 'asset', { src });
  }

  readonly versionsOf: AskServer = async (urlPaths) =>
    (await (await this.#request('POST', 'versions', {}, JSON.stringify(urlPaths))).json()) as (FileVersion | null)[];

  async #request(method: string, path: string, query: Record<string, string>, body?: BodyInit): Promise<Response> {
    const signal = body instanceof File ? undefined : AbortSignal.timeout(TIMEOUT_MS);
    const address = addressOf(this.url, path, { ...query, id: this.id });
    const response = await fetch(address, { method, body, signal, cache: 'no-store' }).catch((cause: unknown) => {
      throw new Error(NO_ANSWER, { cause });
    });
    if (response.ok || response.status === CONFLICT) return response;
    const answer = (await response.json().catch(() => undefined)) as ErrorResponse | undefined;
    throw new Error(answer?.error ?? `The server answered ${response.status}. Start it again.`);
  }
}

function addressOf({ origin, pathname }: URL, path: string, query: Record<string, string>): string {
  return `${origin}${API}${path}?${String(new URLSearchParams({ document: pathname, ...query }))}`;
}
