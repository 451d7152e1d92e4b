import type * as storage from './indexed-db.js';
import { hasUnsavedWork, parseDraft, printDraft } from './draft-format.js';
import { fingerprintOf, startingFrom } from './revision.js';
import type { Store } from './file-store.js';

/**
 * Moves a draft in the browser from the id `from`, which is used without the Vite plug-in, to the id that the plug-in
 * gives the same file. The page then recovers the draft like any unsaved work that the server has lost.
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
