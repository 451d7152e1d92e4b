import { problem } from '../timeline/document-error.js';
import type { CinematicDocument } from '../timeline/schema.js';
import { suggest } from '../timeline/suggest.js';
import { animationsIn } from './document-parts.js';
import type { Findings } from './findings.js';
import { readModel } from './model.js';

export interface Animation {
  readonly name: string;
  /** 0 where it is unknown. */
  readonly duration: number;
}

/**
 * The clips of some glTF files, and any others that a document names. A game gives these from its model, so to lack them
 * is no fault of the document's.
 */
export async function measureAnimations(
  document: CinematicDocument | undefined,
  models: readonly string[],
  findings: Findings,
): Promise<Animation[]> {
  const lengths = new Map<string, number>();
  for (const model of models) for (const [name, length] of (await readModel(model)).clips) lengths.set(name, length);
  const known = new Set(lengths.keys());
  for (const { name, path, isOpenEnded } of document ? animationsIn(document) : []) {
    if (known.has(name)) continue;
    lengths.set(name, 0);
    if (models.length > 0) {
      const fix = `Neither the scene nor any model given with --animations has this clip.${suggest(name, known)}`;
      findings.add('warning', 'missing-target', problem(path, name, fix));
    } else if (isOpenEnded && document?.duration === undefined) {
      const fix = `Its length is unknown, and the timeline's is taken without it. Give the model with --animations, or the document a "duration".`;
      findings.add('note', 'unmeasured-animation', problem(path, name, fix));
    }
  }
  return [...lengths].map(([name, duration]) => ({ name, duration }));
}
