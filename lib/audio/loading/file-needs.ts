/** Works out in which order a play needs its files. */
import {
  ClipClock,
  EPSILON,
  type Section,
  sectionFrom,
  sectionsFrom,
  START,
  type StoryRange,
  type Timeline,
} from '../../core/index.js';
import type { Path } from '../../runtime/index.js';
import { filesPlayedBy } from '../renderer/soundtrack.js';

/** Where a play is. Without a path, `time` is story time. With one, it is the path's time. */
export interface PlayPlace {
  readonly path?: Path | undefined;
  readonly time: number;
}

export interface FileNeeds {
  /** The files of the present shot, which the start of a play waits for. In a timeline with no shots, that is all. */
  readonly first: ReadonlySet<string>;
  /** For each file, the story seconds until play can first come to it, the nearest first. It may be infinite. */
  readonly secondsUntil: ReadonlyMap<string, number>;
}

/** A part of the story that play can come to, after some story seconds. */
interface RangeAhead extends StoryRange {
  readonly after: number;
}

export function needsOf(story: Timeline, place: PlayPlace = { time: 0 }): FileNeeds {
  const all = filesPlayedBy(story.audio);
  if (story.shots.length === 0) return { first: all, secondsUntil: new Map(Array.from(all, (src) => [src, 0])) };

  const ranges = rangesAhead(story, place).filter(({ from, to }) => to > from + EPSILON);
  const now = ranges[0]?.from ?? Infinity;
  const shotEnd = story.shots.reduce(
    (first, { end }) => (end > now + EPSILON ? Math.min(first, end) : first),
    Infinity,
  );
  const first = new Set<string>();
  const secondsUntil = new Map(Array.from(all, (src) => [src, Infinity]));
  for (const { mode, carryOn, clips } of story.audio) {
    const clock = new ClipClock(mode, story.map);
    for (const clip of clips) {
      const start = clock.startOf(clip);
      // The fade at a cut does not count, or the shot before would be needed too.
      const end = clock.endOf(clip) - (clip.trim?.fadeOut ?? 0);
      if (start < shotEnd - EPSILON && end > now + EPSILON) first.add(clip.src);
      for (const { from, to, after } of ranges) {
        if (start >= to - EPSILON || end <= from + EPSILON) continue;
        secondsUntil.set(clip.src, Math.min(secondsUntil.get(clip.src)!, after + Math.max(0, start - from)));
      }
    }
    // A skip may come at any moment, and leaves the track's last clip playing.
    const last = carryOn ? [...clips].sort((a, b) => a.at - b.at).at(-1) : undefined;
    if (last && clock.endOf(last) > story.duration) secondsUntil.set(last.src, 0);
  }
  return { first, secondsUntil: new Map([...secondsUntil].sort(([, a], [, b]) => (a === b ? 0 : a - b))) };
}

/** The rest of the path, and then all that its question can lead to. */
function rangesAhead({ branches, duration }: Timeline, { path, time }: PlayPlace): RangeAhead[] {
  const forks = branches?.forks ?? [];
  const now = path?.storyTime(time) ?? time;
  const known: readonly Section[] = path?.legs.slice(path.legAt(time)) ?? [sectionFrom(forks, { ...START, at: now })];
  const ranges: RangeAhead[] = [];
  /** Adds a section, and returns the seconds until its end. */
  const add = ({ start, fork }: Section, after: number): number => {
    const [from, to] = [ranges.length === 0 ? now : start.at, fork?.at ?? duration];
    ranges.push({ from, to, after });
    return after + Math.max(0, to - from);
  };
  const untilQuestion = known.reduce((after, section) => add(section, after), 0);
  const ends = new Map<Section, number>();
  for (const [section, before] of sectionsFrom(forks, known.at(-1)!.fork?.exits ?? []))
    ends.set(section, add(section, before ? ends.get(before)! : untilQuestion));
  return ranges;
}
