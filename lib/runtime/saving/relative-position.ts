/** Positions in a timeline that keep their meaning when its lines get other lengths. Snapshots store these. */
import type { Landmark, Timeline } from '../../core/index.js';

/** The start or the end of a landmark (a line, a wait, a marker or a span), and its time when the position was made. */
type Edge = [name: string, time: number];

/** A story time, and pairs of edges that it lay between. The most precise pair comes first. */
export interface RelativePosition {
  readonly time: number;
  readonly between: [Edge, Edge][];
}

export function toRelativePosition(time: number, timeline: Timeline): RelativePosition {
  const landmarks = landmarksOf(timeline);
  const edges = (...kinds: Landmark['kind'][]): Edge[] =>
    landmarks.filter(({ kind }) => kinds.includes(kind)).flatMap(edgesOf);
  const inside = (wanted: Landmark['kind']): [Edge, Edge] | undefined => {
    const found = landmarks.find(({ kind, at, end }) => kind === wanted && at <= time && (time < end || time === at));
    return found && edgesOf(found);
  };
  const ends = endsOf(timeline);
  const line = inside('line');
  // The last pair uses only lines and waits, because every timeline that a snapshot fits has those.
  const coarse = inside('wait') ?? line ?? nearest(time, [...ends, ...edges('line', 'wait')]);
  const marked = nearest(time, [...coarse, ...edges('marker', 'span')]);
  const fine = inside('wait') ? undefined : (inside('span') ?? marked);
  return { time, between: fine && String(fine) !== String(coarse) ? [fine, coarse] : [coarse] };
}

/**
 * Converts a position to a story time, by interpolating between two edges. It uses the first pair whose edges both
 * exist in the timeline and, unless it is the last pair, are still in order. Returns undefined if no pair fits.
 */
export function fromRelativePosition({ time, between }: RelativePosition, timeline: Timeline): number | undefined {
  const times = new Map([...endsOf(timeline), ...landmarksOf(timeline).flatMap(edgesOf)]);
  for (const [index, [[first, oldFrom], [second, oldTo]]] of between.entries()) {
    const [from, to] = [times.get(first), times.get(second)];
    if (from === undefined || to === undefined || (to < from && index < between.length - 1)) continue;
    if (from === oldFrom && to === oldTo) return time;
    return oldTo > oldFrom ? from + ((to - from) * (time - oldFrom)) / (oldTo - oldFrom) : from;
  }
  return undefined;
}

function landmarksOf({ authored: { waits, lines, landmarks } }: Timeline): Landmark[] {
  return [
    ...waits.map(({ at, end }, index): Landmark => ({ kind: 'wait', key: String(index), at, end })),
    ...lines.map(({ at, end }, index): Landmark => ({ kind: 'line', key: String(index), at, end })),
    ...landmarks,
  ];
}

function edgesOf({ kind, key, at, end }: Landmark): [Edge, Edge] {
  return [
    [`${kind} ${key} start`, at],
    [`${kind} ${key} end`, end],
  ];
}

function endsOf({ duration }: Timeline): [Edge, Edge] {
  return [
    ['start', 0],
    ['end', duration],
  ];
}

/** The nearest edges before and after a time. The first two `edges` must enclose the time, and they win ties. */
function nearest(time: number, edges: readonly Edge[]): [Edge, Edge] {
  let [before, after] = edges as [Edge, Edge];
  if (time >= after[1]) return [after, after];
  for (const edge of edges) {
    if (edge[1] <= time && edge[1] > before[1]) before = edge;
    if (edge[1] > time && edge[1] < after[1]) after = edge;
  }
  return [before, after];
}
