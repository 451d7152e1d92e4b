/** Works out where on the timeline an imported file goes. */
import { editTime } from '../playback/playhead-edit-time.js';
import type { DropPlace } from '../import/add-to-document.js';
import type { Session } from '../session.js';
import { hitAt } from './hit-test.js';
import { hasSound } from './layout.js';
import { pointerOf } from './pointer.js';
import { timeUnder } from './snapping.js';

/** A file that is dropped within this many pixels of time 0 starts at 0. */
const NEAR_START = 40;
const NO_LANE = { at: 0, laneId: undefined };

export function placeOfDrop(session: Session, event: DragEvent): DropPlace {
  const { view } = session;
  const pointer = pointerOf(event);
  const lane = (event.target as Element).id === 'timeline' ? view.laneAt(pointer.y) : undefined;
  if (!lane || !hasSound(lane)) return NO_LANE;
  const item = hitAt(session, pointer, new Set())?.item;
  const time = view.timeAt(pointer.x);
  if (lane.type === 'dialogue') {
    const started = item?.sounds.filter((sound) => sound.at <= time).length ?? 0;
    return { ...NO_LANE, itemId: item?.id, clipIndex: Math.max(0, started - 1) };
  }
  const at = pointer.x < view.x(0) + NEAR_START ? 0 : timeUnder(session, pointer).at;
  // Audio that is dropped just beside a clip is meant as a new clip, and does not replace that clip's file.
  return { at, laneId: lane.id, itemId: item && item.at <= time && time < item.end ? item.id : undefined };
}

/** The place for a file that is chosen with the Import button. */
export function placeOfImport(session: Session): DropPlace {
  const [lane, [item, ...others]] = [session.editor.lane.value, session.editor.selected.value];
  if (lane?.type === 'audio' && !item) return { at: editTime(session), laneId: lane.id };
  return { ...NO_LANE, itemId: item && others.length === 0 && hasSound(item.lane) ? item.id : undefined };
}
