import type * as storage from './browser-storage.js';
import { hasUnsavedWork, parseDraft, printDraft } from './draft.js';
import { markOf, startingFrom } from './revision.js';
import type { Store } from './store.js';

/**
 * Moves the unsaved work that a browser has kept under the id `from`, while the game had no plug-in, to the id that the
 * plug-in gives the same file. The page then finds it as it finds any work that the server does not have.
 */
export async function moveDraft(
  from: string,
  { id, opened }: Pick<Store, 'id' | 'opened'>,
  browser: Pick<typeof storage, 'readDraft' | 'replaceDraft'>,
): Promise<void> {
  const [text, present] = await Promise.all([browser.readDraft(from), browser.readDraft(id)]);
  const [draft, other] = [parseDraft(text ?? ''), parseDraft(present ?? '')];
  if (typeof draft !== 'object' || !hasUnsavedWork(draft)) return;
  // Another project may have been served at the same address, so the work must have started from this very file.
  const mark = markOf(opened);
  if (draft.base !== mark && !draft.saves.includes(mark)) return;
  if (other === 'newer' || (other && hasUnsavedWork(other))) return;
  const isDownload = draft.base !== mark;
  const moved = isDownload ? printDraft({ ...draft, ...startingFrom(opened) }) : text!;
  if (await browser.replaceDraft(id, present, moved)) await browser.replaceDraft(from, text, '');
}
