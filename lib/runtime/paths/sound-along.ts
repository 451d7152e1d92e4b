/**
 * Lays out what is heard along a path. A clip or a line plays in a stretch if it starts there, or if it started earlier
 * on the path and the jump lands inside it. After a jump back to its start or before, it counts as not started.
 */
import {
  type AudioClip,
  type AudioTrack,
  ClipClock,
  DECLICK_SECONDS,
  EPSILON,
  isInRealTime,
  oneAtATime,
  type SpokenLine,
  startsIn,
  type StoryRange,
  type TimeMap,
  trimEnd,
  trimStart,
} from '../../core/index.js';
import { itemsNear } from './items-near.js';
import type { Route, Stretch } from './legs.js';

/** A clip with its story times. It is played in the branch that has its `anchor`. */
interface StoryClip {
  readonly clip: AudioClip;
  readonly start: number;
  readonly end: number;
  readonly anchor: number;
  hasStarted: boolean;
}

/** Sound that is heard before or after its shot is seen belongs to the branch in which that shot is seen. */
function anchorOf(start: number, picture: StoryRange | undefined): number {
  return picture ? Math.max(picture.from, Math.min(picture.to - 4 * EPSILON, start)) : start;
}

/** Whether sound runs on over the cut at the end of its shot, and a stretch shows that shot to its end. */
function runsOver(picture: StoryRange | undefined, { to }: Stretch): boolean {
  return picture !== undefined && picture.to <= to + EPSILON;
}

function jumpsBack(stretches: readonly Stretch[], order: number): boolean {
  return order > 0 && stretches[order]!.from < stretches[order - 1]!.to;
}

/**
 * The clips of one stem. In a longer path, each clip keeps its index and its start, and only ends change.
 *
 * On a stem that follows story time, a jump crossfades from the clips that it leaves to those that it lands in. A
 * `realtime` clip that covers both ends of a jump plays on, and so does any `trigger` clip.
 */
export function stemAlong(
  { mode, carryOn, clips }: AudioTrack,
  { story, stretches }: Route,
  map: TimeMap,
): AudioClip[] {
  const [inStory, inPath] = [new ClipClock(mode, story.map), new ClipClock(mode, map)];
  const all = clips
    .map((clip): StoryClip => {
      const start = inStory.startOf(clip);
      return { clip, start, end: inStory.endOf(clip), anchor: anchorOf(start, clip.picture), hasStarted: false };
    })
    .sort((a, b) => a.anchor - b.anchor);
  const near = itemsNear(
    all,
    ({ anchor }) => anchor,
    ({ anchor, end }) => Math.max(anchor, end),
  );
  const laid: AudioClip[] = [];
  /** The clips that a jump may cut off, each with its index in `laid`. */
  const open = new Map<StoryClip, number>();
  const playsOn = carryOn === true || mode === 'trigger';

  stretches.forEach((stretch, order) => {
    const { from, shift } = stretch;
    if (jumpsBack(stretches, order)) for (const entry of all) entry.hasStarted &&= entry.anchor < from - EPSILON;
    const landsInside = ({ hasStarted, anchor, end }: StoryClip): boolean =>
      !playsOn && hasStarted && anchor < from - EPSILON && end > from + EPSILON;
    for (const [entry, index] of open) {
      const { clip, start } = entry;
      const left = stretches[order - 1]!;
      const played = inPath.secondsBetween(inPath.startOf(laid[index]!), from + shift);
      if (landsInside(entry) && mode === 'realtime') {
        const rest = clip.duration === undefined ? undefined : clip.duration - inStory.secondsBetween(start, from);
        laid[index] = { ...laid[index]!, duration: rest === undefined ? undefined : played + rest };
        continue;
      }
      // A stem that has stopped at a question has faded out already.
      const fade = left.endsInWait && mode !== 'realtime' ? 0 : DECLICK_SECONDS;
      const storyLeft = inStory.secondsBetween(left.to, story.duration);
      if (!runsOver(clip.picture, left)) laid[index] = trimEnd(laid[index]!, played + fade, fade, played + storyLeft);
      open.delete(entry);
    }
    for (const [entry] of near(stretch)) {
      const { clip, start, end, anchor } = entry;
      if (open.has(entry) || (!landsInside(entry) && !startsIn(anchor, stretch)) || end <= from + EPSILON) continue;
      const first = Math.max(start, from);
      // The lead of a shot's sound may lie in a branch that is jumped over, whose slow motion must not count.
      const leadEnd = Math.min(first, Math.max(start, anchor));
      const trimmed = trimStart(clip, leadEnd - start + inStory.secondsBetween(leadEnd, first), DECLICK_SECONDS);
      const placed = { ...trimmed, at: inPath.at(first + shift) };
      // After a jump, the tail of a shot's sound lies under the path's slow motion, and not under the story's.
      const tailEnd = isInRealTime(mode) && clip.picture ? clip.shotEnd : undefined;
      laid.push(
        tailEnd ? cutAgain(placed, inPath.secondsBetween(first + shift, tailEnd.at + shift), tailEnd.fade) : placed,
      );
      entry.hasStarted = true;
      if (!playsOn && (mode === 'realtime' || end > stretch.to + EPSILON)) open.set(entry, laid.length - 1);
    }
  });
  return carryOn ? oneAtATime(laid, inPath) : laid;
}

/** Undoes the cut at a clip's end, and cuts the clip after `seconds` instead. */
function cutAgain(clip: AudioClip, seconds: number, fade: number): AudioClip {
  const { duration = Infinity, trim } = clip;
  const whole = duration + (trim?.tail ?? 0);
  const uncut = {
    ...clip,
    duration: whole < Infinity ? whole : undefined,
    trim: trim && { ...trim, tail: 0, fadeOut: 0 },
  };
  return trimEnd(uncut, seconds, fade, Infinity);
}

export interface LineAlong {
  readonly placed: SpokenLine;
  readonly original: SpokenLine;
}

export function linesAlong(path: Route, map: TimeMap): LineAlong[] {
  const { story, stretches } = path;
  const started = new Set<SpokenLine>();
  const clock = new ClipClock('stretch', map);
  const near = itemsNear(
    story.spokenLines,
    ({ line, picture }) => anchorOf(line.at, picture),
    ({ line, picture }) => Math.max(line.end, anchorOf(line.at, picture)),
  );
  const lines = stretches.flatMap((stretch, order) => {
    if (jumpsBack(stretches, order))
      for (const each of started)
        if (anchorOf(each.line.at, each.picture) >= stretch.from - EPSILON) started.delete(each);
    return near(stretch).flatMap(([original]): LineAlong[] => {
      const { line, heardUntil, picture } = original;
      const { from, shift } = stretch;
      const anchor = anchorOf(line.at, picture);
      const landsInside = started.has(original) && anchor < from - EPSILON && line.end > from + EPSILON;
      if (!landsInside && !startsIn(anchor, stretch)) return [];
      started.add(original);
      const to = order === stretches.length - 1 || runsOver(picture, stretch) ? Infinity : stretch.to;
      const place = (time: number): number => Math.max(from, Math.min(to, time)) + shift;
      const clips = original.clips
        .filter((clip) => clip.at < to && clock.endOf(clip) > from)
        .map((clip) => {
          const first = Math.max(clip.at, from);
          return trimEnd({ ...trimStart(clip, first - clip.at, 0), at: first + shift }, to - first, 0, Infinity);
        });
      const placed = { ...original, line: { ...line, at: place(line.at), end: place(line.end) }, clips };
      return [
        {
          original,
          placed: { ...placed, heardUntil: place(heardUntil), whole: { from: line.at + shift, to: line.end + shift } },
        },
      ];
    });
  });
  return lines.sort((a, b) => a.placed.line.at - b.placed.line.at);
}
