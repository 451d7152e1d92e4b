import type { CinematicDocument } from '../../../compiler/index.js';
import { reasonOf } from '../../../core/index.js';
import type { Stage } from '../../../runtime/index.js';
import type { Model, PlayedClip } from '../../viewer/extra-clips.js';
import { animationsIn } from '../document/document-parts.js';
import { readModel } from '../document/model.js';
import { Failure } from '../failure.js';
import { shown } from '../files/source-path.js';

/** The paths of the glTF files that a document plays on. */
export interface ModelPaths {
  readonly scene: string | undefined;
  /** Those of `--animations`. */
  readonly extras: readonly string[];
}

/**
 * Builds in Node the scene that `video` would draw, from the JSON of its files. `warn` hears of each part of a model
 * that would be left out.
 */
export async function stageModels(
  document: CinematicDocument,
  { scene, extras }: ModelPaths,
  warn: (message: string) => void,
): Promise<{ readonly stage: Stage; readonly played: readonly PlayedClip[] }> {
  const { loadOutline, stageOutlines } = await import('virtual:outline');
  const load = async (path: string): Promise<Model> => {
    const { json, clips } = await readModel(path);
    const lengths = clips.map(({ duration }) => duration);
    const warnOfFile = (message: string): void => warn(`${shown(path)}: ${message}`);
    return withConsole(warnOfFile, () => loadOutline(json, lengths, warnOfFile)).catch((cause: unknown) => {
      throw new Failure(`${path} is not a whole glTF model: ${reasonOf(cause).replace(/\.$/, '')}. Export it again.`);
    });
  };
  const main = scene === undefined ? undefined : await load(scene);
  const others: Model[] = [];
  for (const path of extras) others.push(await load(path));
  return withConsole(warn, () => stageOutlines(main, others, animationsIn(document)));
}

/** three.js warns on the console, which would bypass `--json` and the escaping of what a file says. */
export async function withConsole<Result>(
  onMessage: (message: string) => void,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const { warn, error } = console;
  console.warn = console.error = (...parts: unknown[]) =>
    onMessage(parts.filter((part) => typeof part !== 'object').join(' '));
  try {
    return await work();
  } finally {
    Object.assign(console, { warn, error });
  }
}
