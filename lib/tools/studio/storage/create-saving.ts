import type { Editor } from '../editor.js';
import { Saving } from './saving.js';
import type { Store } from './store.js';

export function createSaving(
  editor: Editor,
  store: Store,
  say: (message: string, holds?: () => boolean) => void,
): Saving {
  return new Saving(editor, store, say);
}
