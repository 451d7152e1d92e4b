import type { CinematicDocument } from '../../../compiler/index.js';
import { type AnimationSource, invalidValue, suggest } from '../../../core/index.js';
import { type ModelPaths, stageModels } from '../check/outlines.js';
import { animationsIn } from './document-parts.js';
import type { Findings } from './findings.js';
import { readModel } from './model.js';

/**
 * The compiler's option `animations`, as plain data: the clips of some glTF files, and with a length of 0 any others
 * that a document names. `fromGame` lists the names that no file needs to have.
 */
export async function measureAnimations(
  document: CinematicDocument,
  models: ModelPaths,
  fromGame: readonly string[],
  findings: Findings,
): Promise<AnimationSource[]> {
  const paths = [models.scene ?? [], models.extras].flat();
  const clips = (await Promise.all(paths.map(readModel))).flatMap((model) => model.clips);
  const known = new Set(clips.map(({ name }) => name));
  const unknown = new Set<string>();
  for (const { clip, path, isOpenEnded } of animationsIn(document)) {
    if (known.has(clip)) continue;
    unknown.add(clip);
    if (paths.length > 0 && !fromGame.includes(clip)) {
      const fix = `Neither the scene nor any model given with --animations has this clip.${suggest(clip, known)}`;
      findings.add('warning', 'missing-target', invalidValue(path, clip, fix));
    } else if (isOpenEnded && document.duration === undefined) {
      const fix = `Its length is unknown, and the timeline's is taken without it. Give the model with --animations, or the document a "duration".`;
      findings.add('note', 'unmeasured-animation', invalidValue(path, clip, fix));
    }
  }
  const owned = known.size < clips.length ? await clipsByActor(document, models, findings) : [];
  return [...clips, ...owned, ...[...unknown].map((name) => ({ name, duration: 0 }))];
}

/** Where clips share a name, each actor becomes a model that holds just the clips that it would play. */
async function clipsByActor(
  document: CinematicDocument,
  models: ModelPaths,
  findings: Findings,
): Promise<AnimationSource[]> {
  const { played } = await stageModels(document, models, () => undefined);
  const uses = animationsIn(document);
  return played.flatMap(({ target, clip, duration, isAmbiguous }) => {
    if (isAmbiguous) {
      const { path } = uses.find((use) => use.target === target && use.clip === clip)!;
      const fix = `Several files have a clip of this name that fits, and the longest plays. Rename the clips, or give each file's actor the name of its track's "target".`;
      findings.add('warning', 'ambiguous-target', invalidValue(path, clip, fix));
    }
    return target === undefined ? [] : { name: target, children: [], animations: [{ name: clip, duration }] };
  });
}
