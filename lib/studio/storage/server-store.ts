import { API, type FileState, type Refused, type Save, type Stored } from './protocol.js';
import type { DraftPlace, Store } from './store.js';

const CONFLICT = 409;
const UNCHANGED = 304;
const PATIENCE_MS = 20_000;

/** A file that `twopop studio` or the Vite plug-in keeps. */
export class ServerStore implements Store {
  readonly isDirect = true;
  readonly id: string;
  readonly opened: string | null;
  readonly drafts: readonly DraftPlace[] = [
    {
      read: async () => (await (await this.#ask('GET', 'draft')).text()) || undefined,
      write: (draft) => this.#ask('PUT', 'draft', new Blob([draft])).then(() => undefined),
      remove: () => this.#ask('DELETE', 'draft').then(() => undefined),
    },
  ];
  #tag: string;

  private constructor(
    private readonly url: URL,
    readonly name: string,
    { id, text, tag }: FileState,
  ) {
    this.id = id;
    this.opened = text;
    this.#tag = tag;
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

  async poll(): Promise<FileState | undefined> {
    const response = await this.#ask('GET', 'file', undefined, { tag: this.#tag });
    return response.status === UNCHANGED ? undefined : this.#note(response);
  }

  async save(save: Save): Promise<FileState | undefined> {
    const response = await this.#ask('PUT', 'file', JSON.stringify(save));
    const state = await this.#note(response);
    return response.status === CONFLICT ? state : undefined;
  }

  async add(file: File): Promise<string> {
    return ((await (await this.#ask('POST', 'asset', file, { name: file.name })).json()) as Stored).src;
  }

  async discard(src: string): Promise<void> {
    await this.#ask('DELETE', 'asset', undefined, { src });
  }

  addressOf(): undefined {
    return undefined;
  }

  async #note(response: Response): Promise<FileState> {
    const state = (await response.json()) as FileState;
    this.#tag = state.tag;
    return state;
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
    if (response.ok || response.status === CONFLICT || response.status === UNCHANGED) return response;
    const refused = (await response.json().catch(() => undefined)) as Refused | undefined;
    throw new Error(refused?.error ?? `The server answered ${response.status}. Start it again.`);
  }
}

function addressOf({ origin, pathname }: URL, path: string, query: Record<string, string>): string {
  return `${origin}${API}${path}?${String(new URLSearchParams({ document: pathname, ...query }))}`;
}
