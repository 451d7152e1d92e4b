/** The studio's IndexedDB database. Later releases have to find its contents under the same names and keys. */
import { createStore, get, update, type UseStore } from 'idb-keyval';

let opened: UseStore | undefined;

export function database(): UseStore {
  return (opened ??= createStore('twopop-studio', 'drafts'));
}

/** A draft's key is the document's id. Other keys include a version number, but a draft carries its own version. */
export async function readDraft(id: string): Promise<string | undefined> {
  return get<string>(id, database());
}

/** Returns false, and changes nothing, if the draft is not `old`. Of two pages that try at once, only one succeeds. */
export async function replaceDraft(id: string, old: string | undefined, draft: string): Promise<boolean> {
  let isReplaced = false;
  const replace = (stored: unknown): unknown => {
    isReplaced = stored === old;
    return isReplaced ? draft : stored;
  };
  await update(id, replace, database());
  return isReplaced;
}
