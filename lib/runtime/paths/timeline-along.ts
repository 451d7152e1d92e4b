/** Lays the legs of a path end to end, as a timeline with no jumps. */
import {
  comparePlaces,
  type Cue,
  EPSILON,
  type Excerpt,
  JUST_BEFORE,
  placeRange,
  startsIn,
  type StoryRange,
  type Timeline,
  timelineFrom,
  timelineWith,
  TimeMap,
  type Wait,
} from '../../core/index.js';
import { itemsNear } from './items-near.js';
import { KeyRules } from './key-rules.js';
import type { Leg, Route } from './legs.js';
import { rtpcsAlong } from './rtpcs-along.js';
import { animationsAlong, cutsAlong, posedAlong } from './scene-along.js';
import { linesAlong, stemAlong } from './sound-along.js';

/** The story's item that one of a path's items stands for, and the index of the leg that it is in. */
export interface Origin {
  readonly item: object;
  readonly leg: number;
}

/** `origins` is filled in for the cues, the waits and the lines. */
export function timelineAlong(path: Route, origins: Map<object, Origin>): Timeline {
  const { story, legs, stretches } = path;
  const last = legs.at(-1)!;
  const segments = stretches.flatMap(({ from, to, shift }, index) => {
    const isLast = index === stretches.length - 1;
    return isLast || to - from > EPSILON ? story.map.segmentsIn(from, isLast ? Infinity : to, shift) : [];
  });
  const map = new TimeMap(segments.map((segment, index) => (index === 0 ? { ...segment, from: 0 } : segment)));
  const rules = new KeyRules(story);
  const spoken = linesAlong(path, map);
  const spokenLines = spoken.map(({ placed }) => placed);
  const lines = spokenLines.map(({ line }) => line);
  for (const { placed, original } of spoken) origins.set(placed.line, { item: original.line, leg: 0 });
  const cues = cuesAlong(path, origins);
  const waits = waitsAlong(path, origins);
  const during = (ranges: readonly StoryRange[]): StoryRange[] =>
    openEnded(stretches).flatMap((stretch) => ranges.flatMap((range) => placeRange(range, stretch) ?? []));

  const data = {
    ...story,
    // Sound that fades out at the end of the timeline must not do so at a question, so the rest of the story counts.
    duration: (last.fork?.wait ? story.duration : last.to) + last.shift,
    branches: undefined,
    dilation: map.segments,
    cues,
    waits,
    lines,
    spokenLines,
    markers: startingAlong(story.markers, stretches),
    notes: startingAlong(story.notes, stretches),
    shots: startingAlong(story.shots, stretches),
    cuts: cutsAlong(path),
    animations: animationsAlong(path),
    posed: posedAlong(path, rules),
    audio: story.audio.map((stem) => ({ ...stem, clips: stemAlong(stem, path, map) })),
    rtpcs: rtpcsAlong(path, map, rules, spoken),
    zones: story.zones.map((zone) => (zone.during ? { ...zone, during: during(zone.during) } : zone)),
    authored: { cues, lines, waits, landmarks: [] },
  };
  return timelineWith(timelineFrom(data, story), { levels: story.levels });
}

function openEnded(stretches: readonly Excerpt[]): Excerpt[] {
  return stretches.map((stretch, index) => (index === stretches.length - 1 ? { ...stretch, to: Infinity } : stretch));
}

/** The items that start in each stretch. One that is not over at a jump ends there. */
function startingAlong<Item extends { readonly at: number; readonly end: number }>(
  items: readonly Item[],
  stretches: readonly Excerpt[],
): Item[] {
  const near = itemsNear(items, ({ at }) => at);
  return stretches.flatMap(({ from, to, shift }, index) => {
    const isLast = index === stretches.length - 1;
    return near({ from, to })
      .map(([item]) => item)
      .filter(({ at }) => startsIn(at, { from, to: isLast ? to + 2 * EPSILON : to }))
      .map((item) => ({ ...item, at: item.at + shift, end: Math.min(item.end, isLast ? Infinity : to) + shift }));
  });
}

function isIn({ start, fork }: Leg, at: number, order: number): boolean {
  return comparePlaces(start, { at, order }) < 0 && (!fork || comparePlaces({ at, order }, fork) <= 0);
}

function cuesAlong({ story, legs }: Route, origins: Map<object, Origin>): Cue[] {
  const cues: Cue[] = [];
  const near = itemsNear(story.cues, ({ at }) => at);
  legs.forEach((leg, index) => {
    const { fork, to, shift } = leg;
    // A cue that closes a leg fires before the story stops at whatever comes next. In a wait's range, it would repeat.
    const latest = fork && (!fork.wait || fork.wait.at === fork.at) ? to - 2 * JUST_BEFORE : to;
    near(leg).forEach(([cue, row]) => {
      if (!isIn(leg, cue.at, story.branches!.cueOrders[row]!)) return;
      cues.push({ ...cue, at: Math.max(cues.at(-1)?.at ?? 0, Math.min(cue.at, latest) + shift) });
      origins.set(cues.at(-1)!, { item: cue, leg: index });
    });
  });
  return cues;
}

/** A question whose answer was given in advance is left out, so its range plays once and the story does not stop. */
function waitsAlong({ story, legs, answers }: Route, origins: Map<object, Origin>): Wait[] {
  const near = itemsNear(story.waits, ({ end }) => end);
  return legs.flatMap((leg, index) =>
    near(leg).flatMap(([wait, row]) => {
      const isAsked = wait === leg.fork?.wait && (answers[leg.answered]?.isAsked ?? true);
      if (wait.choices ? !isAsked : !isIn(leg, wait.end, story.branches!.waitOrders[row]!)) return [];
      const placed = { ...wait, at: Math.max(wait.at, leg.from) + leg.shift, end: wait.end + leg.shift };
      origins.set(placed, { item: wait, leg: index });
      return placed;
    }),
  );
}
