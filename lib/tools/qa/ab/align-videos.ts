import type { Timeline } from '../../../core/index.js';
import type { RecordedFrame } from '../capture/record-live-video.js';

/** The sound's running time at two frames in a row (`from`, `to`), and their times in the video (`start`, `end`). */
interface Span {
  readonly from: number;
  readonly to: number;
  readonly start: number;
  readonly end: number;
  /** Whether the sound played at its expected speed all the way, so that times inside the span can be interpolated. */
  readonly isSteady: boolean;
}

/** How many frames ahead to search for the same sound. A play that is further ahead than this has jumped. */
const FARTHEST_SEARCH = 2000;

/**
 * For each frame of `other`, finds the time in `reference`'s video at which the same sound is heard. Two plays start and
 * leave their waits at different times, so their videos need this to share a soundtrack. A frame with no sound is
 * shifted as much as the frame before it. `timeline` is that of the path which both plays took.
 */
export function alignToSound(
  reference: readonly RecordedFrame[],
  other: readonly RecordedFrame[],
  timeline: Timeline,
): number[] {
  const spans = reference
    .flatMap((_, index) => spanAt(reference, index, timeline) ?? [])
    .filter(({ isSteady }) => isSteady);
  let next = 0;
  const shifts = other.map((_, index) => {
    const own = spanAt(other, index, timeline);
    for (let place = next; own && place < Math.min(spans.length, next + FARTHEST_SEARCH); place++) {
      const { from, to, start, end } = spans[place]!;
      if (own.to <= from || own.to > to) continue;
      next = place;
      return start + ((own.to - from) / (to - from)) * (end - start) - own.end;
    }
    return undefined;
  });
  let shift = shifts.find((found) => found !== undefined) ?? 0;
  return other.map(({ seconds }, index) => seconds + (shift = shifts[index] ?? shift));
}

/** The span from the previous frame to frame `index`. Undefined unless the sound moved forward. */
function spanAt(frames: readonly RecordedFrame[], index: number, timeline: Timeline): Span | undefined {
  const [before, after] = [frames[index - 1], frames[index]!];
  const [first, second] = [before, after].map((each) => each?.frame.heardPathTime ?? each?.frame.heardTime);
  if (!before || first === undefined || second === undefined) return undefined;
  const [from, to] = [timeline.runningTime(first), timeline.runningTime(second)];
  const pace = ((to - from) * after.frame.answer!.liveDilation) / (after.seconds - before.seconds);
  const isSteady = Math.abs(pace - 1) < 0.25;
  return to > from ? { from, to, start: before.seconds, end: after.seconds, isSteady } : undefined;
}
