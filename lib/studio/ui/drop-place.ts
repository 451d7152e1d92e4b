/** Where on the timeline a file goes. */
import type { DropPlace } from '../drops.js';
import type { Session } from '../session.js';
import { hitAt } from '../sheet/hit.js';
import { timeUnder } from '../sheet/press.js';
import { rowAt } from '../sheet/rows.js';
import { pressOf } from './sheet.js';

/** A file that is dropped this near the start, in pixels, or off the sheet, starts at 0. */
const NEAR_START = 40;

export function placeOfDrop(session: Session, event: DragEvent, sheet: Element): DropPlace {
  if (event.target !== sheet) return { at: 0, laneId: undefined };
  const { editor, view } = session;
  const edition = editor.edition.value;
  const press = pressOf(event, sheet);
  const at = press.x < view.x(0) + NEAR_START ? 0 : timeUnder(session, press);
  const lane = rowAt(edition, view, press.y)?.lane;
  const line = lane?.type === 'dialogue' ? hitAt(edition, view, new Set(), press)?.item : undefined;
  return { at: lane?.type === 'audio' ? at : 0, laneId: lane?.id, lineId: line?.id };
}

/** That of a file which is chosen with Import. */
export function placeOfChoice({ editor, player }: Session): DropPlace {
  const [lane, selected] = [editor.lane.value, editor.selected.value];
  if (lane?.type === 'audio' && selected.length === 0) return { at: player.time.value, laneId: lane.id };
  const lineId = lane?.type === 'dialogue' && selected.length === 1 ? selected[0]!.id : undefined;
  return { at: 0, laneId: undefined, lineId };
}
