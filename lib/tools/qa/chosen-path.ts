/** The path through a cinematic's branches that a video or an A/B is made of. */
import type { Subscription } from 'rxjs';
import type { Timeline } from '../../core/index.js';
import { latestOf, type Path, wholePath } from '../../runtime/index.js';
import type { FrameMonitor } from './frame-monitor.js';

/** Which way to take through a cinematic that has choices. */
export interface ChoiceOptions {
  /**
   * Answers the questions in the order in which they come. Any further question gets its default, or else its first
   * choice. The story does not stop at the questions.
   */
  readonly choices?: readonly string[];
}

/** @throws RangeError if a choice does not fit its question, or the path never ends. */
export function pathToEnd(timeline: Timeline, { choices }: ChoiceOptions): Path {
  const path = wholePath(latestOf(timeline), choices);
  const { fork } = path.legs.at(-1)!;
  if (!fork) return path;
  throw new RangeError(
    `The cinematic never ends on this path, because it repeats for ever at ${Number(fork.at.toFixed(3))} s. Give "choices" that lead to the end, or add a way out of that loop.`,
  );
}

export function choicesOf({ answers }: Path): string[] {
  return answers.map(({ name }) => name);
}

/**
 * Gives the choices to each play that the game starts, until the subscription ends. A play that has taken another way
 * already is left to the player.
 */
export function answerInAdvance({ director, updated$ }: FrameMonitor, choices: readonly string[]): Subscription {
  return updated$.subscribe(() => {
    const { play, path } = director.status;
    const made = choicesOf(path);
    const isOnTheWay = !path.straightTo && made.length < choices.length && made.every((name, i) => name === choices[i]);
    // `play` would end a pause.
    if (play && director.state !== 'paused' && isOnTheWay) void director.play({ choices: choices.slice(made.length) });
  });
}
