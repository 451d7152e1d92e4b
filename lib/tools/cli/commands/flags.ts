/** What the commands' definitions share. */
import { type Command, InvalidArgumentError } from 'commander';
import { LANGUAGE_TAG } from '../../../compiler/index.js';
import type { Progress } from '../progress.js';
import type { Report } from '../report.js';

export interface CommonFlags {
  readonly json?: boolean;
  readonly quiet?: boolean;
}

/** What the arguments ask for. Its code is loaded when it is run. */
export interface Job {
  readonly file: string;
  readonly flags: CommonFlags;
  work(progress: Progress): Promise<Report>;
}

export type Choose = (job: Job) => void;

export function addDocumentFlags(command: Command): Command {
  return command
    .option('--root <folder>', 'what a "src" that starts with / is relative to')
    .option('--track-type <type>', "a track type of the game's, to be let through; repeatable", gather)
    .option('--animations <model>', 'a glTF file that has the animation clips; repeatable', gather);
}

/** For a flag that can be repeated. */
export function gather(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function addExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText('after', ['\nExamples:', ...examples.map((example) => `  twopop ${example}`)].join('\n'));
}

export function numberFrom(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Write a number from ${least} to ${most}, with a point for decimals.`);
  };
}

export function wholeFrom(least: number, most: number, example: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Write a whole number from ${least} to ${most}, such as ${example}.`);
  };
}

export const sampleRate = wholeFrom(8000, 384000, 44100);

export function language(text: string): string {
  if (LANGUAGE_TAG.test(text)) return text;
  throw new InvalidArgumentError('Write a language tag, such as en, de or pt-BR.');
}
