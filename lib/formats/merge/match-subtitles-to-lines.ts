import { groupBy, lastAtOrBelow } from '../../core/index.js';

/** A line or a subtitle. The id and the speaker tell apart two that are said at once. */
export interface TimedText {
  readonly at: number;
  readonly end: number;
  readonly id?: string | undefined;
  readonly speaker?: string | undefined;
}

/** Only this many lines on either side of a cue are compared, which keeps the work linear even if all overlap. */
const NEIGHBOURS = 16;

export interface Matches<Line, Cue> {
  /** The cues of each line, in order of time. */
  readonly matched: Map<Line, Cue[]>;
  readonly unmatched: Cue[];
}

/**
 * Matches subtitle cues to lines by id. Returns undefined unless every cue has the id of exactly one line. An id of
 * only digits is just a counter, and matches nothing.
 */
export function matchIds<Line extends TimedText, Cue extends TimedText>(
  lines: readonly Line[],
  cues: readonly Cue[],
): Matches<Line, Cue> | undefined {
  const byId = new Map<string | undefined, Line | undefined>();
  for (const line of lines) byId.set(line.id, byId.has(line.id) ? undefined : line);
  const lineOf = ({ id = '' }: Cue): Line | undefined => (/\D/.test(id) ? byId.get(id) : undefined);
  if (!cues.every(lineOf)) return undefined;
  return { matched: groupBy(sortedByTime(cues), (cue) => lineOf(cue)!), unmatched: [] };
}

/** Scores a matching. Each line adds up to 1, and adds exactly 1 if its cues start and end when it does. */
export function fitOf({ matched }: Matches<TimedText, TimedText>): number {
  return [...matched].reduce((sum, [line, cues]) => sum + fit(line, { at: cues[0]!.at, end: cues.at(-1)!.end }), 0);
}

/** Gives each cue to the line that it fits best, if they overlap for most of the shorter one. */
export function matchTimes<Line extends TimedText, Cue extends TimedText>(
  lines: readonly Line[],
  cues: readonly Cue[],
): Matches<Line, Cue> {
  const sorted = sortedByTime(lines);
  const starts = Float64Array.from(sorted, ({ at }) => at);
  // For each line, the line that ends last among those up to it. A long line, such as the caption of a sign, may have
  // started many lines before a cue and still overlap it.
  const longestSoFar: Line[] = [];
  for (const line of sorted) {
    const longest = longestSoFar.at(-1);
    longestSoFar.push(longest && longest.end > line.end ? longest : line);
  }

  const matched = new Map<Line, Cue[]>();
  const unmatched: Cue[] = [];
  for (const cue of sortedByTime(cues)) {
    const index = Math.max(0, lastAtOrBelow(starts, cue.at));
    const near = sorted.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS);
    // Lines with the same times are told apart by speaker, then by id, and then taken in turn.
    const rank = (line: Line): number =>
      (isShared(line.speaker, cue.speaker) ? 4 : 0) + (isShared(line.id, cue.id) ? 2 : 0) + (matched.has(line) ? 0 : 1);
    const [best] = [...near, ...longestSoFar.slice(index, index + 1)]
      .filter((line) => sharesMost(line, cue))
      .sort((a, b) => fit(b, cue) - fit(a, cue) || rank(b) - rank(a));
    if (!best) unmatched.push(cue);
    else if (!matched.get(best)?.push(cue)) matched.set(best, [cue]);
  }
  return { matched, unmatched };
}

function sortedByTime<Item extends TimedText>(items: readonly Item[]): Item[] {
  return [...items].sort((a, b) => a.at - b.at);
}

function isShared(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a === b;
}

/** The overlap is negative for a gap. */
function overlap(a: TimedText, b: TimedText): number {
  return Math.min(a.end, b.end) - Math.max(a.at, b.at);
}

function sharesMost(a: TimedText, b: TimedText): boolean {
  const shorter = Math.min(a.end - a.at, b.end - b.at);
  return shorter > 0 ? overlap(a, b) > shorter / 2 : overlap(a, b) >= 0;
}

/** The length of the overlap, divided by the time from the earlier start to the later end. Equal ranges give 1. */
function fit(a: TimedText, b: TimedText): number {
  const either = Math.max(a.end, b.end) - Math.min(a.at, b.at);
  return either > 0 ? overlap(a, b) / either : 1;
}
