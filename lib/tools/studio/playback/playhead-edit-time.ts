import { EPSILON } from '../../../core/index.js';
import { anchorAt } from '../edits/relative-times/tie-to-anchor.js';
import type { Session } from '../session.js';

/**
 * The story time for an edit at the playhead: the start of the playhead's frame. A stopped playhead is also moved
 * there. But a stopped playhead keeps its exact time, and that time is returned, if snapping to frames is off, or if it
 * is on the start of a selected item or on an edge of a line or a marker.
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
