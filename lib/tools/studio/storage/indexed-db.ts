/** The studio's IndexedDB database. Later releases have to find its contents under the same names and keys. */
import { createStore, get, update, type UseStore } from 'idb-keyval';

let opened: UseStore | undefined;

export function database(): UseStore {
  return (opened ??= createStore('twopop-studio', 'drafts'));
}

/** Reads a document's draft. Its key is just the id: unlike the other entries, a draft holds its format's version. */
export async function readDraft(id: string): Promise<string | undefined> {
  return get<string>(id, database());
}

/** Replaces the draft if it is still `old`, and returns whether it did. If two pages try at once, one succeeds. */
export async function replaceDraft(id: string, old: string | undefined, draft: string): Promise<boolean> {
  let isReplaced = false;
  const replace = (stored: unknown): unknown => {
    isReplaced = stored === old;
    return isReplaced ? draft : stored;
  };
  await update(id, replace, database());
  return isReplaced;
}
