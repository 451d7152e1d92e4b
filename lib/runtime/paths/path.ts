import { checkTimeline, EPSILON, type Excerpt, type Place, type Timeline, type Wait } from '../../core/index.js';
import {
  type Answer,
  completeChoices,
  inAdvance,
  type Leg,
  type Route,
  type Stretch,
  walk,
  type Walk,
} from './legs.js';
import { type Origin, timelineAlong } from './timeline-along.js';

/**
 * One way through a timeline's branches: what plays, given some choices, up to the next question that has no answer.
 *
 * Its `timeline` has all of that laid end to end, with no jumps. The playhead, the mixer and the scene play that
 * timeline, so they take a jump as they take any other moment. Its time is called the *path's time*. An answer makes a
 * longer path, whose past is the same. A timeline with no branches is its own only path.
 */
export class Path implements Route {
  readonly timeline: Timeline;
  readonly legs: readonly Leg[];
  readonly stretches: readonly Stretch[];
  readonly loop: Walk['loop'];
  readonly #origins = new Map<object, Origin>();

  constructor(
    /** The timeline as it was compiled. */
    readonly story: Timeline,
    readonly answers: readonly Answer[] = [],
    /** For a seek to a part that nothing leads to: the place up to which the forks are ignored. */
    readonly straightTo?: Place,
  ) {
    ({ legs: this.legs, loop: this.loop } = walk(story, answers, straightTo));
    this.stretches = stretchesOf(this.legs, answers);
    this.timeline = story.branches ? timelineAlong(this, this.#origins) : story;
  }

  /** The question at which the path ends, as one of the waits of its `timeline`. */
  get question(): Wait | undefined {
    return this.legs.at(-1)!.fork?.wait && this.timeline.waits.at(-1);
  }

  /** Whether this path is `other` with more answers. */
  continues(other: Path): boolean {
    const isSameStart = this.story === other.story && this.straightTo === other.straightTo;
    return isSameStart && other.answers.every((answer, index) => answer === this.answers[index]);
  }

  /** The story's own cue, wait or line, for one of the path's. */
  original<Item extends object>(item: Item): Item {
    return (this.#origins.get(item)?.item as Item | undefined) ?? item;
  }

  /** The index of the leg that one of the path's cues or waits is in. */
  legOf(item: object): number {
    return this.#origins.get(item)?.leg ?? 0;
  }

  /** The index of the leg at a time of the path. At a fork, that is the leg after it. */
  legAt(pathTime: number): number {
    return indexAt(this.legs, pathTime);
  }

  stretchAt(pathTime: number): Stretch {
    return this.stretches[indexAt(this.stretches, pathTime)]!;
  }

  /** Converts a time of the path to story time. */
  storyTime(pathTime: number, leg = this.legAt(pathTime)): number {
    const { from, to, shift } = this.legs[leg]!;
    return Math.max(from, Math.min(to, pathTime - shift));
  }
}

function indexAt(parts: readonly Excerpt[], pathTime: number): number {
  let index = parts.length - 1;
  while (index > 0 && parts[index]!.from + parts[index]!.shift > pathTime + EPSILON) index--;
  return index;
}

function stretchesOf(legs: readonly Leg[], answers: readonly Answer[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const { from, to, shift, fork, answered } of legs) {
    const last = stretches.at(-1);
    const isAsked = fork?.wait !== undefined && fork.wait.at === fork.at && (answers[answered]?.isAsked ?? true);
    const joins = last?.shift === shift && Math.abs(last.to - from) <= EPSILON;
    stretches[stretches.length - Number(joins)] = { from: joins ? last.from : from, to, shift, endsInWait: isAsked };
  }
  return stretches;
}

/** Undefined if the answers do not fit the timeline's questions. */
export function pathIfValid(story: Timeline, answers: readonly Answer[], straightTo?: Place): Path | undefined {
  try {
    return new Path(story, answers, straightTo);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** The path that plays when some choices, and the defaults for the rest, are all given in advance. */
export function wholePath(story: Timeline, choices?: readonly string[]): Path {
  return new Path(story, inAdvance(completeChoices(story, choices)));
}

/**
 * Lays out one way through a timeline's branches as a timeline with no jumps and no questions, for rendering or
 * exporting. `choices` answers the questions in the order in which they come. Any further question gets its default, or
 * else its first choice. A timeline with no branches is returned as it is.
 *
 * @throws RangeError if a choice is not offered where it is used, or is left over.
 */
export function followChoices(timeline: Timeline, choices: readonly string[] = []): Timeline {
  checkTimeline(timeline);
  return wholePath(timeline, choices).timeline;
}
