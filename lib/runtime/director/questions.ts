import { suggest, type Timeline, type Wait } from '../../core/index.js';
import type { Path } from '../paths/path.js';
import type { Snapshot } from '../saving/snapshot-format.js';

/** A choice as it is taken. */
export interface ChoiceEvent {
  /** The name of the choice. */
  readonly name: string;
  /** The name of the wait that offered it. */
  readonly wait: string;
  /** Whether it was taken because the wait's `timeout` was up. */
  readonly timedOut: boolean;
}

type HiddenChoice = NonNullable<Snapshot['hiddenChoices']>[number];

/** What the player is shown of the wait that the story is at: the choices that are not hidden, and the time left. */
export class Questions {
  /** The real seconds for which the present wait has been shown. */
  secondsShown = 0;
  #hidden: readonly HiddenChoice[] = [];
  /** The wait of the path that the story is at, and that wait as the game sees it. */
  #present: Wait | undefined;
  #shown: Wait | undefined;
  /** The `secondsShown` that the next wait starts with, after a restore. */
  #restoredSeconds = 0;

  get hidden(): readonly HiddenChoice[] {
    return this.#hidden;
  }

  /** The real seconds until the wait's timeout, or undefined if there is none. */
  get secondsLeft(): number | undefined {
    const timeout = this.#shown?.timeout;
    return timeout === undefined ? undefined : Math.max(0, timeout - this.secondsShown);
  }

  /** The choice to take if the player takes none: the default, or the first one shown if the default is hidden. */
  get fallback(): string | undefined {
    const [shown = [], all = []] = [this.#shown?.choices, this.#present?.choices];
    const offered = shown.length > 0 ? shown : all;
    return (offered.find(({ name }) => name === this.#present?.default) ?? offered[0])?.name;
  }

  /** The game's view of a wait of the path. A question is a new object each time that it is asked. */
  show(wait: Wait | undefined, path: Path): Wait | undefined {
    if (wait !== this.#present) {
      this.#present = wait;
      this.#shown = wait && this.#withShownChoices(path.original(wait));
      this.secondsShown = this.#restoredSeconds;
    }
    this.#restoredSeconds = 0;
    return this.#shown;
  }

  /** Whether the game has been shown this wait of the path. */
  isShown(wait: Wait | undefined): wait is Wait {
    return wait !== undefined && wait === this.#present;
  }

  /** Forgets the present wait, so that its time starts again from `secondsShown` if the story is still at it. */
  restart(secondsShown: number): void {
    this.#present = this.#shown = undefined;
    this.secondsShown = this.#restoredSeconds = secondsShown;
  }

  /** Hides or shows the choices with a name, in one wait or, if `wait` is null, in all. */
  setHidden(choice: string, wait: string | null, isHidden: boolean, path: Path): void {
    const others = this.#hidden.filter(([name, where]) => name !== choice || (wait !== null && where !== wait));
    // To show a choice in one wait after hiding it in all, it stays hidden in each of the others.
    const isEverywhere = ([name, where]: HiddenChoice): boolean => name === choice && where === null;
    const expanded = others.flatMap((entry): HiddenChoice[] =>
      isEverywhere(entry)
        ? waitsOffering(path.story, choice).flatMap((name) => (name === wait ? [] : [[choice, name]]))
        : [entry],
    );
    this.setAllHidden(isHidden ? [...expanded, [choice, wait]] : expanded, path);
  }

  setAllHidden(hidden: readonly HiddenChoice[], path: Path): void {
    this.#hidden = hidden;
    const shown = this.#present && this.#withShownChoices(path.original(this.#present));
    if (String(shown?.choices?.map(nameOf)) !== String(this.#shown?.choices?.map(nameOf))) this.#shown = shown;
  }

  #withShownChoices(wait: Wait): Wait {
    const isHidden = (choice: string): boolean =>
      this.#hidden.some(([name, where]) => name === choice && (where ?? wait.name) === wait.name);
    if (!wait.choices) return wait;
    return { ...wait, choices: wait.choices.filter(({ name }) => !isHidden(name)).map((choice) => ({ ...choice })) };
  }
}

function nameOf({ name }: { readonly name: string }): string {
  return name;
}

function waitsOffering({ waits }: Timeline, choice: string): string[] {
  return [...new Set(waits.filter(({ choices }) => choices?.some(({ name }) => name === choice)).map(nameOf))];
}

/** Throws unless the timeline has a choice with this name, in the wait with the name `wait` if that is given. */
export function checkChoice({ waits }: Pick<Timeline, 'waits'>, choice: unknown, wait?: string): void {
  if (typeof choice !== 'string') throw new RangeError('Pass the name of a choice, such as wait.choices[0].name.');
  if (wait !== undefined && !waits.some(({ name }) => name === wait)) {
    // A game without types may pass the wait itself.
    const given: unknown = wait;
    const name = String(given);
    throw new RangeError(`The timeline has no wait "${name}".${suggest(name, waits.map(nameOf))}`);
  }
  const names = waits.flatMap(({ name, choices = [] }) => ((wait ?? name) === name ? choices.map(nameOf) : []));
  if (names.includes(choice)) return;
  const subject = wait === undefined ? 'The timeline has' : `The wait "${wait}" offers`;
  throw new RangeError(`${subject} no choice "${choice}".${suggest(choice, names)}`);
}
