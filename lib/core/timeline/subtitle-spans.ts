import { EPSILON } from '../time/epsilon.js';
import type { Line } from './timed-items.js';
import type { Timeline } from './timeline.js';

/** A short line's text stays on screen for at least this much running time, so that it can be read. */
const SHORTEST_SHOWING = 1;

/** A line that has text, and the story time at which its subtitle disappears. */
export interface SubtitleSpan {
  readonly line: Line;
  readonly until: number;
}

export function subtitleSpansOf({ spokenLines, map }: Timeline): SubtitleSpan[] {
  const written = spokenLines.filter(({ line }) => line.text.trim() !== '');
  return written.map(({ line, isTimed }, index) => {
    const read = map.storyTime(map.runningTime(line.at) + SHORTEST_SHOWING);
    if (isTimed || read <= line.end) return { line, until: line.end };
    let next = index + 1;
    while (next < written.length && written[next]!.line.at < line.end - EPSILON) next++;
    return { line, until: Math.max(line.end, Math.min(read, written[next]?.line.at ?? Infinity)) };
  });
}
