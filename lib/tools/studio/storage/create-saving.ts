import type { Editor } from '../editor.js';
import { joinBrowser } from './browser.js';
import { Saving } from './saving.js';
import type { Store } from './store.js';

/** Connects an editor to its file and to this browser's storage. `say` shows a message in the status bar. */
export function createSaving(
  editor: Editor,
  store: Store,
  say: (message: string, holds?: () => boolean) => void,
): Saving {
  return new Saving(editor, store, joinBrowser(store.id), say);
}
