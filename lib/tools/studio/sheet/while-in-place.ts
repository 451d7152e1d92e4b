import type { Item } from '../document/lane.js';
import type { Condition } from '../notices.js';
import type { Session } from '../session.js';

/**
 * The condition for a message that tells where a selected item is. A tied item also moves with no edit, when a take
 * changes on disk or another language is chosen.
 */
export function whileInPlace(session: Session, { id, at, end }: Item): Condition {
  const isUnchanged = session.untilNextChange();
  return () =>
    isUnchanged() && session.editor.selected.value.some((item) => item.id === id && item.at === at && item.end === end);
}
