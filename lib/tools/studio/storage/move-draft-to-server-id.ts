import type * as storage from './indexed-db.js';
import { hasUnsavedWork, parseDraft, printDraft } from './draft-format.js';
import { fingerprintOf, startingFrom } from './revision.js';
import type { Store } from './file-store.js';

/**
 * Before a game has the plug-in, the browser keeps its unsaved work under the id `from`. This moves that work to the id
 * that the plug-in gives the same file. The page then recovers it like any work that the server has lost.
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
  const fingerprint = fingerprintOf(opened);
  if (draft.base !== fingerprint && !draft.saves.includes(fingerprint)) return;
  if (other === 'newer' || (other && hasUnsavedWork(other))) return;
  const moved = draft.base === fingerprint ? text! : printDraft({ ...draft, ...startingFrom(opened) });
  if (await browser.replaceDraft(id, present, moved)) await browser.replaceDraft(from, text, '');
}
