/** Works out the path through a timeline's branches that `--choose` asks for. */
import { completeChoices, inAdvance, type StoryGraph, walk } from '../../../runtime/index.js';
import { Failure } from '../failure.js';

export interface ChooseFlags {
  readonly choose?: readonly string[];
}

/**
 * The choices for every question from the start to the end: those of `--choose`, and then the defaults. Undefined for a
 * timeline with no branches.
 *
 * @throws {@link Failure} if a name does not fit its question, or if the path never ends.
 */
export function choicesOf(story: StoryGraph, { choose = [] }: ChooseFlags): string[] | undefined {
  const known = new Set(story.branches?.forks.flatMap(({ exits }) => exits.map(({ choice }) => choice)));
  const given = choose.flatMap((text) => (known.has(text) ? text : text.split(',').map((name) => name.trim())));
  let choices: string[];
  try {
    choices = completeChoices(story, given);
  } catch (error) {
    throw error instanceof RangeError ? new Failure(`--choose does not fit the cinematic. ${error.message}`) : error;
  }
  if (walk(story, inAdvance(choices)).legs.at(-1)!.fork) {
    const subject = choices.length > 0 ? `The path of the choices ${listChoices(choices)}` : 'The cinematic';
    throw new Failure(
      `${subject} never ends, because it goes into a loop with no way out. Take another path with --choose, or add a choice that leaves the loop.`,
    );
  }
  return story.branches && choices;
}

/** Says which path was taken. The list is empty if there was no question, and else has one sentence. */
export function describeChoices(choices: readonly string[] = []): string[] {
  return choices.length > 0
    ? [`The path takes the ${choices.length > 1 ? 'choices' : 'choice'} ${listChoices(choices)}.`]
    : [];
}

export function listChoices(choices: readonly string[]): string {
  return choices.map((name) => `"${name}"`).join(', ');
}
