/** The shape in which each command declares its flags and its help, and the flags that several commands share. */
import { InvalidArgumentError } from 'commander';
import { LANGUAGE_TAG } from '../../compiler/index.js';
import type { Progress } from './progress.js';
import type { Report } from './report.js';

export interface CommandDefinition {
  readonly name: string;
  readonly summary: string;
  readonly description: string;
  readonly argument: readonly [name: string, help?: string];
  readonly flags: readonly Flag[];
  readonly examples: readonly string[];
  /** Checks the file and the flags together, which per-flag rules cannot do. Returns an error message, if any. */
  findMisuse?(file: string | undefined, flags: Readonly<Record<string, unknown>>): string | undefined;
  /** Imports the function that does the work, so that a run loads the code of only one command. */
  load(): Promise<(file: string, flags: never, progress: Progress) => Promise<Report>>;
}

export type Flag = readonly [usage: string, help: string, rules?: FlagRules];

export interface FlagRules {
  /** Converts the text on the command line. `earlier` is the value so far of a flag that is repeated. */
  readonly parse?: (text: string, earlier: never) => unknown;
  readonly choices?: readonly string[];
  readonly default?: unknown;
  /** The flags that cannot be used together with this one, in camel case. */
  readonly conflicts?: string[];
  readonly isRequired?: boolean;
}

/** A rule that refuses the text, with the advice `fix`, if `convert` gives undefined. */
export function parsedBy(convert: (text: string) => unknown, fix: string): FlagRules {
  return {
    parse(text) {
      const value = convert(text);
      if (value === undefined) throw new InvalidArgumentError(fix);
      return value;
    },
  };
}

export function numberFrom(least: number, most: number): FlagRules {
  return parsedBy(
    (text) => (text.trim() !== '' && Number(text) >= least && Number(text) <= most ? Number(text) : undefined),
    `Write a number from ${least} to ${most}, with a point for decimals.`,
  );
}

export function integerFrom(least: number, most: number, example: number): FlagRules {
  return parsedBy(
    (text) => (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined),
    `Write a whole number from ${least} to ${most}, such as ${example}.`,
  );
}

export const REPEATABLE: FlagRules = { parse: (text, earlier: readonly string[] = []) => [...earlier, text] };
export const SAMPLE_RATE = integerFrom(8000, 384000, 44100);
export const LANGUAGE = parsedBy(
  (text) => LANGUAGE_TAG.exec(text)?.[0],
  'Write a language tag, such as en, de or pt-BR.',
);

export const CHOOSE: Flag = [
  '--choose <names>',
  'the choices to take, in order, with commas between them; repeatable; by default, the default of each question',
  REPEATABLE,
];

export const CAST: Flag = [
  '--cast <role=object>',
  'the object of the scene that plays a role, as in bindScene; repeatable',
  {
    parse(text, earlier: Readonly<Record<string, string>> = {}) {
      const [, role, object] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
      if (role === undefined) throw new InvalidArgumentError('Write a role and an object, such as Speaker=Ada.');
      return { ...earlier, [role]: object };
    },
  },
];

export const DOCUMENT_FLAGS: readonly Flag[] = [
  ['--root <folder>', 'what a "src" that starts with / is relative to'],
  ['--track-type <type>', "accept this track type of the game's own; repeatable", REPEATABLE],
  ['--animations <model>', 'a glTF file that has the animation clips; repeatable', REPEATABLE],
];
