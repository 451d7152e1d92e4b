import type { CurvePoint } from '../time/curve.js';
import type { TimeMap } from '../time/time-map.js';
import type { Duck } from './audio-track.js';
import type { SpokenLine } from './dialogue-track.js';

/**
 * Between two lines, a ducked stem comes back up only if it can stay at full level for this many seconds. Otherwise its
 * level would audibly jump up and down.
 */
const SHORTEST_RISE = 0.3;

/**
 * Makes the keys that lower a stem during lines, which must be in order of time. The lines are known in advance, so the
 * fade down ends before the first word.
 */
export function duckKeys(
  { attack, release }: Pick<Duck, 'attack' | 'release'>,
  spokenLines: readonly SpokenLine[],
  map: Pick<TimeMap, 'runningTime' | 'storyTime'>,
): CurvePoint[] {
  const spans: { from: number; to: number }[] = [];
  for (const { line, heardUntil } of spokenLines) {
    const [from, to] = [map.runningTime(line.at), map.runningTime(Math.max(line.end, heardUntil))];
    const last = spans.at(-1);
    if (last && from - attack < last.to + release + SHORTEST_RISE) last.to = Math.max(last.to, to);
    else spans.push({ from, to });
  }
  const key = (runningTime: number, y: number): CurvePoint => ({ x: map.storyTime(runningTime), y, shape: 's' });
  return spans.flatMap(({ from, to }) => [key(from - attack, 0), key(from, 1), key(to, 1), key(to + release, 0)]);
}
