/** Follows the jumps and the choices of a timeline. */
import {
  EPSILON,
  type Excerpt,
  type Exit,
  type Fork,
  type Place,
  type Section,
  sectionFrom,
  sectionsFrom,
  SHORTEST_LOOP,
  START,
  type StoryRange,
  suggest,
  type Timeline,
} from '../../core/index.js';

/** The part of a timeline that decides where its choices lead. */
export type StoryGraph = Pick<Timeline, 'branches' | 'duration'>;

/** The choice that is made at one question. */
export interface Answer {
  readonly name: string;
  /** False if the choice was given in advance, so that the story does not stop at its question. */
  readonly isAsked: boolean;
}

/** The part of a path from one fork to the next. Its `shift` converts story time to the path's time. */
export interface Leg extends Section, Excerpt {
  /** How many questions have been answered before this leg. */
  readonly answered: number;
}

/** Legs that follow one another with no jump between them. */
export interface Stretch extends Excerpt {
  /** Whether the story stands still at a question at the end of the stretch. */
  readonly endsInWait: boolean;
}

/** The part of a `Path` from which its timeline is laid out. */
export interface Route {
  readonly story: Timeline;
  readonly answers: readonly Answer[];
  readonly legs: readonly Leg[];
  readonly stretches: readonly Stretch[];
}

export interface Walk {
  readonly legs: readonly Leg[];
  /** In the path's time: the range that repeats for ever, if the jumps have led into a loop with no question in it. */
  readonly loop: (StoryRange & { readonly firstJump: number }) | undefined;
}

/**
 * Lists the legs from the start to the end, or to the first question that has no answer. The first leg ignores the
 * forks before `straightTo`.
 *
 * @throws RangeError if an answer is not a choice of its question, or is left over.
 */
export function walk({ branches, duration }: StoryGraph, answers: readonly Answer[], straightTo: Place = START): Walk {
  const forks = branches?.forks ?? [];
  const legs: Leg[] = [];
  /** The path's times at which each jump has been taken since the last question. */
  const taken = new Map<Fork, number[]>();
  let { fork } = sectionFrom(forks, straightTo);
  let start: Exit = START;
  let [answered, shift] = [0, 0];
  let loop: Walk['loop'];
  for (;;) {
    const to = Math.max(start.at, fork?.at ?? duration);
    legs.push({ start, fork, from: start.at, to, shift, answered });
    if (!fork || (fork.wait && answered === answers.length)) break;
    if (fork.wait) taken.clear();
    else taken.set(fork, [...(taken.get(fork) ?? []), to + shift]);
    // The second pass is the one that repeats, because each pass starts with what the pass before has left.
    const [firstJump = 0, from = 0, end] = taken.get(fork) ?? [];
    if (end !== undefined) {
      loop = end - from >= SHORTEST_LOOP ? { from, to: end, firstJump } : undefined;
      break;
    }
    start = fork.wait ? exitOf(fork, answers[answered++]!.name) : fork.exits[0]!;
    if (Math.abs(start.at - to) > EPSILON) shift += to - start.at;
    ({ fork } = sectionFrom(forks, start));
  }
  if (answered < answers.length)
    throw new RangeError(
      `The choice "${answers[answered]!.name}" is left over, because no more questions follow. Give one choice for each question on the way.`,
    );
  return { legs, loop };
}

function exitOf({ wait, exits }: Fork, name: string): Exit {
  const exit = exits.find(({ choice }) => choice === name);
  if (exit) return exit;
  const names = wait!.choices!.map((choice) => choice.name);
  const hint = suggest(name, names, true) || ` Its choices are "${names.join('", "')}".`;
  throw new RangeError(`The wait "${wait!.name}" has no choice "${name}".${hint}`);
}

/**
 * The choices on a shortest way from a fork to a section that `isGoal`, or undefined if there is no way. Of ways that
 * are equally short, the one with the defaults wins.
 */
export function choicesTo(
  forks: readonly Fork[],
  from: Fork,
  isGoal: (section: Section) => boolean,
  visited?: Set<Exit>,
): string[] | undefined {
  const earlier = new Map<Section, Section | undefined>();
  for (const [section, before] of sectionsFrom(forks, from.exits, undefined, visited)) {
    earlier.set(section, before);
    if (!isGoal(section)) continue;
    const names: string[] = [];
    for (let step: Section | undefined = section; step; step = earlier.get(step))
      if (step.start.choice !== undefined) names.push(step.start.choice);
    return names.reverse();
  }
  return undefined;
}

/**
 * Adds to some choices until they lead to the end. Each further question gets its default, or else its first choice. If
 * that leads back to a question that has been answered so, the shortest way out is taken.
 *
 * @throws RangeError if a given choice is not offered where it is used, or is left over.
 */
export function completeChoices(timeline: StoryGraph, given: readonly string[] = []): string[] {
  const forks = timeline.branches?.forks ?? [];
  const names = [...given];
  const seen = new Set<Fork>();
  let { fork } = walk(timeline, inAdvance(given)).legs.at(-1)!;
  while (fork) {
    if (seen.has(fork)) return [...names, ...(choicesTo(forks, fork, (section) => !section.fork) ?? [])];
    seen.add(fork);
    const exit = fork.exits[0]!;
    if (exit.choice !== undefined) names.push(exit.choice);
    ({ fork } = sectionFrom(forks, exit));
  }
  return names;
}

export function inAdvance(names: readonly string[]): Answer[] {
  if (!Array.isArray(names) || names.some((name) => typeof name !== 'string'))
    throw new TypeError('The choices must be a list of names, such as ["yes", "leave"].');
  return names.map((name: string) => ({ name, isAsked: false }));
}
