import { type AnimationSource, invalidValue, suggest } from '../../../core/index.js';
import type { DiagnosticList } from './diagnostic-list.js';
import { buildHeadlessStage, type Staging } from './headless-stage.js';
import { clipUsesIn } from './find-references.js';

/**
 * Makes the compiler's option `animations`, as plain data, from the clips of the models. A clip that the document names
 * and no model has gets a length of 0, and a warning unless `fromGame` lists it.
 */
export async function measureAnimations(
  staging: Staging,
  fromGame: readonly string[],
  diagnostics: DiagnosticList,
): Promise<AnimationSource[]> {
  const clips = staging.models.flatMap((model) => model.clips);
  const known = new Set(clips.map(({ name }) => name));
  const uses = clipUsesIn(staging.files, staging.cast);
  const unknown = uses.filter(({ clip }) => !known.has(clip));
  for (const { clip, path, isOpenEnded } of unknown) {
    if (staging.models.length > 0 && !fromGame.includes(clip)) {
      const fix = `Neither the scene nor any model given with --animations has this clip.${suggest(clip, known)}`;
      diagnostics.add('warning', 'missing-target', invalidValue(path, clip, fix));
    } else if (isOpenEnded) {
      const fix = `Its length is unknown, and the timeline's is taken without it. Give the model with --animations, or the document a "duration".`;
      diagnostics.add('note', 'unmeasured-animation', invalidValue(path, clip, fix));
    }
  }

  // Clips in different files may share a name. To tell the compiler which length applies, each animated object (an
  // actor) is listed as a model that holds only the clip that the stage chose for it.
  const chosen = known.size < clips.length ? (await buildHeadlessStage(staging, () => undefined)).chosen : [];
  const actors = chosen.flatMap(({ target, clip, duration, isAmbiguous }) => {
    if (isAmbiguous) {
      const { path } = uses.find((use) => use.target === target && use.clip === clip)!;
      const fix = `Several files have a clip of this name that fits, and the longest plays. Rename the clips, or give each file's actor the name of its track's "target".`;
      diagnostics.add('warning', 'ambiguous-target', invalidValue(path, clip, fix));
    }
    return target === undefined ? [] : { name: target, children: [], animations: [{ name: clip, duration }] };
  });
  const unknownNames = new Set(unknown.map(({ clip }) => clip));
  return [...clips, ...actors, ...[...unknownNames].map((name) => ({ name, duration: 0 }))];
}
