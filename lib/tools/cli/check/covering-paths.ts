import { type Exit, type Fork, sectionFrom, START, type Timeline } from '../../../core/index.js';
import { choicesTo } from '../../../runtime/index.js';

/**
 * Lists the first choices of some paths that together take every choice which play can reach. Each path takes as many new
 * choices as it can, so there are far fewer paths than combinations. A timeline with no questions has one empty list.
 */
export function coveringChoices(timeline: Timeline): string[][] {
  const forks = timeline.branches?.forks ?? [];
  const taken = new Set<Exit>();
  const forkAfter = (exit: Exit): Fork | undefined => sectionFrom(forks, exit).fork;

  /** Goes from the start to the nearest new choice, and on to the next, until no new choice can be reached. */
  function takeNewChoices(): string[] {
    const names: string[] = [];
    for (let fork = forkAfter(START); fork;) {
      const way = choicesTo(forks, fork, ({ start }) => start.choice !== undefined && !taken.has(start));
      if (!way) break;
      for (const name of way) {
        while (!fork!.wait) fork = forkAfter(fork!.exits[0]!);
        const exit: Exit = fork!.exits.find(({ choice }) => choice === name)!;
        taken.add(exit);
        names.push(name);
        fork = forkAfter(exit);
      }
    }
    return names;
  }

  const paths: string[][] = [];
  for (let names = takeNewChoices(); names.length > 0; names = takeNewChoices()) paths.push(names);
  return paths.length > 0 ? paths : [[]];
}
