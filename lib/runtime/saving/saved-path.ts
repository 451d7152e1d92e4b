/** Stores a path in a snapshot, and finds it again in a timeline that may have other timing. */
import type { Timeline } from '../../core/index.js';
import { justBefore, type PathPlace } from '../paths/find-path.js';
import { type Path, pathIfValid } from '../paths/path.js';
import type { SavedPath } from './snapshot-format.js';

export function writePath({ path, leg }: PathPlace, released: readonly string[]): SavedPath {
  const { answers } = path;
  return {
    choices: answers.map(({ name }) => name),
    inAdvance: answers.flatMap(({ isAsked }, index) => (isAsked ? [] : index)),
    forks: forksUpTo(path, leg),
    released,
  };
}

/** Undefined if the saved choices do not lead through the same jumps and questions any more. */
export function readPath({ choices, inAdvance, forks }: SavedPath, story: Timeline): PathPlace | undefined {
  const [first = null] = forks;
  const answers = choices.map((name, index) => ({ name, isAsked: !inAdvance.includes(index) }));
  // A path starts with another fork than the first only after a seek to a part that nothing leads to.
  const straightTo = first === 0 ? undefined : justBefore(first === null ? undefined : story.branches!.forks[first]);
  const path = pathIfValid(story, answers, straightTo);
  const leg = forks.length - 1;
  return path && leg >= 0 && JSON.stringify(forksUpTo(path, leg)) === JSON.stringify(forks) ? { path, leg } : undefined;
}

function forksUpTo({ story, legs }: Path, leg: number): SavedPath['forks'] {
  return legs.slice(0, leg + 1).map(({ fork }) => (fork ? story.branches!.forks.indexOf(fork) : null));
}
