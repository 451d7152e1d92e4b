import { EPSILON } from '../../../core/index.js';
import { anchorAt } from '../edits/relative-times/tie-to-anchor.js';
import type { Session } from '../session.js';

/**
 * The story time for an edit at the playhead, which is the start of the frame that the clock shows. A stopped playhead
 * is moved there. It stays between two frames only if a selected item, a line or a marker has an edge there, or if
 * snapping to frames is off.
 */
export function editTime({ player, editor, view }: Session): number {
  const [time, state] = [player.time.peek(), editor.state.peek()];
  const start = state.times.frameStart(time);
  if (player.rate.peek() !== 0 || Math.abs(start - time) < EPSILON) return start;
  const snapsToFrames = view.isSnapping.peek() && view.snaps.peek().has('frames');
  const isOnItem = editor.selected.peek().some(({ at }) => Math.abs(at - time) < EPSILON);
  if (!snapsToFrames || isOnItem || anchorAt(state, time)) return time;
  player.seek(start);
  return start;
}
