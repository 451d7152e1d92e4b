/** All that the studio keeps in the browser. Later releases have to find it under these names. */
import { createStore, get, set, update, type UseStore } from 'idb-keyval';
import type { DraftPlace } from './store.js';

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

/** A draft carries its own version. */
export function draftInBrowser(id: string): DraftPlace {
  const write = async (draft: string): Promise<void> => set(id, draft, openShelf());
  return { read: async () => get<string>(id, openShelf()), write, remove: write };
}

export async function readDropped(id: string): Promise<Dropped | undefined> {
  return get<Dropped>(droppedKey(id), openShelf());
}

/** In one transaction, since another page may be adding its own. */
export async function changeDropped(id: string, change: (old: Dropped) => Dropped): Promise<void> {
  return update<Dropped>(droppedKey(id), (old = new Map()) => change(old), openShelf());
}
