import type { AskServer, FileVersion } from '../sound/file-version.js';
import {
  API,
  type DraftState,
  type FileState,
  type Refused,
  type Save,
  type ServerState,
  type Stored,
} from './protocol.js';
import type { Store, StoreState } from './store.js';

const CONFLICT = 409;
const PATIENCE_MS = 20_000;

/** A file that `twopop studio` or the Vite plug-in keeps. */
export class ServerStore implements Store {
  readonly isDirect = true;
  readonly id: string;
  readonly opened: string | null;
  #file: FileState;
  #draft: DraftState | undefined;

  private constructor(
    private readonly url: URL,
    readonly name: string,
    file: FileState,
  ) {
    this.id = file.id;
    this.opened = file.text;
    this.#file = file;
  }

  /** Undefined if the document's server is not one of those. It rejects with the reason if the server refuses. */
  static async open(url: URL, name: string): Promise<ServerStore | undefined> {
    if (url.origin !== location.origin) return undefined;
    const response = await fetch(addressOf(url, 'file', {}), { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
      () => undefined,
    );
    const answer = (await response?.json().catch(() => undefined)) as Partial<FileState & Refused> | undefined;
    if (!response?.headers.has('Twopop') || !answer) return undefined;
    if (answer.error !== undefined) throw new Error(answer.error);
    return new ServerStore(url, name, answer as FileState);
  }

  async read(page: string): Promise<StoreState> {
    const known = { page, file: this.#file.tag, ...(this.#draft && { draft: this.#draft.tag }) };
    const state = (await (await this.#ask('GET', 'state', undefined, known)).json()) as ServerState;
    this.#file = state.file ?? this.#file;
    this.#draft = state.draft ?? this.#draft;
    return { ...state, file: this.#file.text, draft: this.#draft?.text ?? undefined };
  }

  async replaceDraft(text: string): Promise<boolean> {
    const response = await this.#ask('PUT', 'draft', new Blob([text]), { tag: this.#draft?.tag ?? '' });
    const { tag } = (await response.json()) as Pick<DraftState, 'tag'>;
    if (response.ok) this.#draft = { text, tag };
    return response.ok;
  }

  async save(save: Save): Promise<boolean> {
    const response = await this.#ask('PUT', 'file', JSON.stringify(save));
    this.#file = (await response.json()) as FileState;
    return response.ok;
  }

  async add(file: File): Promise<string> {
    return ((await (await this.#ask('POST', 'asset', file, { name: file.name })).json()) as Stored).src;
  }

  async discard(src: string): Promise<void> {
    await this.#ask('DELETE', 'asset', undefined, { src });
  }

  readonly versionsOf: AskServer = async (urlPaths) =>
    (await (await this.#ask('POST', 'versions', JSON.stringify(urlPaths))).json()) as (FileVersion | null)[];

  addressOf(): undefined {
    return undefined;
  }

  async #ask(method: string, path: string, body?: BodyInit, query: Record<string, string> = {}): Promise<Response> {
    const signal = body instanceof File ? undefined : AbortSignal.timeout(PATIENCE_MS);
    const request = { method, body, signal, cache: 'no-store' } as const;
    const response = await fetch(addressOf(this.url, path, { ...query, id: this.id }), request).catch(
      (cause: unknown) => {
        throw new Error('The server does not answer. Start it again; your work is kept in this browser meanwhile.', {
          cause,
        });
      },
    );
    if (response.ok || response.status === CONFLICT) return response;
    const refused = (await response.json().catch(() => undefined)) as Refused | undefined;
    throw new Error(refused?.error ?? `The server answered ${response.status}. Start it again.`);
  }
}

function addressOf({ origin, pathname }: URL, path: string, query: Record<string, string>): string {
  return `${origin}${API}${path}?${String(new URLSearchParams({ document: pathname, ...query }))}`;
}
