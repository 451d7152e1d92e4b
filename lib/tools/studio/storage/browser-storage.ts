/** All that the studio keeps in the browser. Later releases have to find it under these names. */
import { createStore, get, promisifyRequest, update, type UseStore } from 'idb-keyval';
import type { Unsent } from './unsent.js';

/** The files that were dropped on a document with no server, by their `src`. */
export type Dropped = ReadonlyMap<string, File>;

let shelf: UseStore | undefined;

function openShelf(): UseStore {
  return (shelf ??= createStore('twopop-studio', 'drafts'));
}

/** The number is the version of what is stored, so that no release reads or replaces that of a later one. */
function droppedKey(id: string): string {
  return `files-1 ${id}`;
}

function unsentKey(id: string, page: string): string {
  return `unsent-1 ${id} ${page}`;
}

/** A draft is stored under the document's id alone, since it carries its own version. */
export async function readDraft(id: string): Promise<string | undefined> {
  return get<string>(id, openShelf());
}

/** In one transaction, so that only one of two pages replaces the same draft. */
export async function replaceDraft(id: string, old: string | undefined, draft: string): Promise<boolean> {
  let isReplaced = false;
  const replace = (found: unknown): unknown => {
    isReplaced = found === old;
    return isReplaced ? draft : found;
  };
  await update(id, replace, openShelf());
  return isReplaced;
}

export async function unsentPages(id: string): Promise<string[]> {
  const prefix = unsentKey(id, '');
  const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
  const keys = await openShelf()('readonly', (store) => promisifyRequest(store.getAllKeys(range)));
  return keys.map((key) => (key as string).slice(prefix.length));
}

export async function readUnsent(id: string, page: string): Promise<unknown> {
  return get<unknown>(unsentKey(id, page), openShelf());
}

/** The transaction is committed at once. Left to itself, it would be lost with a page that is closing. */
export async function writeUnsent(id: string, page: string, unsent: Unsent | undefined): Promise<void> {
  await openShelf()('readwrite', (store) => {
    if (unsent) store.put(unsent, unsentKey(id, page));
    else store.delete(unsentKey(id, page));
    store.transaction.commit();
    return promisifyRequest(store.transaction);
  });
}

/** A browser may drop a transaction that a page starts as it unloads, so that page also writes to `localStorage`. */
export function writeLastUnsent(id: string, page: string, unsent: Unsent | undefined): void {
  const key = `twopop-${unsentKey(id, page)}`;
  try {
    if (unsent) localStorage.setItem(key, JSON.stringify(unsent));
    else localStorage.removeItem(key);
  } catch {
    // The document is too large for it, or the browser allows none. The transaction remains.
  }
}

/** What {@link writeLastUnsent} has stored, by page. */
export function readLastUnsent(id: string): [page: string, unsent: unknown][] {
  const prefix = `twopop-${unsentKey(id, '')}`;
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.map((key) => [key.slice(prefix.length), JSON.parse(localStorage.getItem(key)!)]);
  } catch {
    return [];
  }
}

export async function readDropped(id: string): Promise<Dropped | undefined> {
  return get<Dropped>(droppedKey(id), openShelf());
}

/** In one transaction, since another page may be adding its own. */
export async function changeDropped(id: string, change: (old: Dropped) => Dropped): Promise<void> {
  return update<Dropped>(droppedKey(id), (old = new Map()) => change(old), openShelf());
}
