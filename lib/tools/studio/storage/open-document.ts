import { reasonOf } from '../../../core/index.js';
import { DocumentSource, startingText } from '../../../formats/index.js';
import { parseDraft } from './draft-format.js';
import type { Store } from './file-store.js';

/** Like `DocumentSource.open`, but returns the message of an error instead of throwing. */
export function tryToOpen(
  text: string,
  name: string,
  earlier?: DocumentSource,
): { source?: DocumentSource; error?: string } {
  try {
    return { source: DocumentSource.open(text, name, earlier) };
  } catch (error) {
    return { error: reasonOf(error) };
  }
}

/** Opens the text that the editor starts with: the file, or the server's draft if the file cannot be opened. */
export async function openSource(store: Store): Promise<DocumentSource> {
  try {
    return DocumentSource.open(startingText(store.opened), store.name);
  } catch (error) {
    const draft = parseDraft((await store.read('')).draft ?? '');
    if (typeof draft !== 'object') throw error;
    return DocumentSource.open(draft.text, store.name);
  }
}
