import { EPSILON, type Exit, type Fork, type Place, type Section, sectionFrom } from '../../core/index.js';
import { type Answer, choicesTo } from './legs.js';
import { Path } from './path.js';

/** A path, and the index of one of its legs. */
export interface PathPlace {
  readonly path: Path;
  readonly leg: number;
}

/**
 * Finds the path and the leg for a seek to a story time. As many as possible of the choices made are kept. The
 * questions after that time have no answer any more, and those on the way to it get the answers that lead there.
 * If the path has been through the time more than once, the last pass up to the leg `current` is taken.
 */
export function findPath(path: Path, storyTime: number, current: number): PathPlace {
  const { story, legs, answers } = path;
  const forks = story.branches?.forks ?? [];
  const isAt = (time: number): boolean => Math.abs(time - storyTime) <= EPSILON;
  // A seek to a question's time stops at the question, and a seek to a jump's time lands after the jump.
  const isQuestion = forks.some(({ wait }) => wait && isAt(wait.at) && isAt(wait.end));
  const holds = ({ start, fork }: Section): boolean =>
    isQuestion
      ? fork?.wait !== undefined && isAt(fork.at)
      : start.at <= storyTime + EPSILON && storyTime < (fork?.at ?? Infinity) - EPSILON;

  const holding = legs.flatMap((leg, index) => (holds(leg) ? index : []));
  // The start is in the first leg, even if a jump ends that leg at once.
  const isStart = current === 0 && isAt(0);
  const leg = isStart ? 0 : (holding.filter((index) => index <= current).at(-1) ?? holding[0]);
  if (leg !== undefined && !(path.straightTo && leg === 0)) {
    const firstAsked = answers.findIndex(({ isAsked }, index) => isAsked && index >= legs[leg]!.answered);
    return { path: firstAsked < 0 ? path : new Path(story, answers.slice(0, firstAsked), path.straightTo), leg };
  }
  if (path.straightTo) {
    const found = findPath(new Path(story), storyTime, 0);
    const isSame = found.path.straightTo && found.path.legs[0]!.fork === legs[0]!.fork && answers.length === 0;
    return isSame ? { path, leg: 0 } : found;
  }

  const visited = new Set<Exit>();
  for (const { fork, answered } of [...legs].reverse()) {
    const names = fork?.wait && choicesTo(forks, fork, holds, visited);
    if (!names) continue;
    const added = names.map((name): Answer => ({ name, isAsked: true }));
    const found = new Path(story, [...answers.slice(0, answered), ...added]);
    return { path: found, leg: found.legs.findIndex((leg) => leg.answered === found.answers.length && holds(leg)) };
  }
  // Nothing leads there, but an editor must still be able to show it.
  const { fork } = sectionFrom(forks, { at: storyTime, order: 1 });
  return { path: new Path(story, [], justBefore(fork)), leg: 0 };
}

/** The place just before a fork or, with none, after every fork. */
export function justBefore(fork: Fork | undefined): Place {
  return fork ? { at: fork.at, order: fork.order - EPSILON } : { at: Infinity, order: 0 };
}
