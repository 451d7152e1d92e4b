/** Where on the timeline a file goes. */
import type { DropPlace } from '../edits/imports.js';
import { editTime } from '../edit-time.js';
import type { Session } from '../session.js';
import { hitAt } from '../timeline/hit-test.js';
import { timeUnder } from '../timeline/pointer.js';
import { rowAt } from '../sheet/rows.js';
import { pressOf } from './timeline-canvas.js';

/** A file that is dropped this near the start, in pixels, or off the sheet, starts at 0. */
const NEAR_START = 40;

export function placeOfDrop(session: Session, event: DragEvent, sheet: Element): DropPlace {
  if (event.target !== sheet) return { at: 0, laneId: undefined };
  const { editor, view } = session;
  const edition = editor.edition.value;
  const press = pressOf(event, sheet);
  const at = press.x < view.x(0) + NEAR_START ? 0 : timeUnder(session, press);
  const lane = rowAt(edition, view, press.y)?.lane;
  if (lane?.type !== 'audio' && lane?.type !== 'dialogue') return { at: 0, laneId: undefined };
  const item = hitAt(edition, view, new Set(), press)?.item;
  const time = view.timeAt(press.x);
  // Audio that is dropped just beside a clip is meant to follow it or to lead up to it.
  if (lane.type === 'audio')
    return { at, laneId: lane.id, itemId: item && item.at <= time && time < item.end ? item.id : undefined };
  const started = item?.sounds.filter((sound) => sound.at <= time).length ?? 0;
  return { at: 0, laneId: undefined, itemId: item?.id, clipIndex: Math.max(0, started - 1) };
}

/** That of a file which is chosen with Import. */
export function placeOfChoice(session: Session): DropPlace {
  const { editor } = session;
  const [lane, selected] = [editor.lane.value, editor.selected.value];
  if (lane?.type === 'audio' && selected.length === 0) return { at: editTime(session), laneId: lane.id };
  const [item] = selected;
  const takesAudio = selected.length === 1 && (item!.lane.type === 'dialogue' || item!.lane.type === 'audio');
  return { at: 0, laneId: undefined, itemId: takesAudio ? item!.id : undefined };
}
