/** Finds problems with a document's targets, by binding them to the scene with the same code that a game runs. */
import leven from 'leven';
import { NumberBox, suggest, type Timeline, type Warning } from '../../../core/index.js';
import { ScenePoser, type Stage } from '../../../runtime/index.js';
import type { Cinematic } from '../document/open-and-compile.js';
import { buildHeadlessStage, redirectConsole } from '../document/headless-stage.js';
import { targetLocator } from '../document/find-references.js';
import { displayPath } from '../files/resolve-src.js';

/** Suggestions of a similar name are limited, because each one compares all the names in the scene. */
const MOST_SUGGESTIONS = 50;
const POINTER = 'KHR_animation_pointer';
/** A target with one of these properties is meant to be an object of the scene, and not a plain object of the game. */
const SCENE_PROPERTY =
  /^[.[](position|rotation|quaternion|scale|visible|material|morphTargetInfluences|fov|zoom|intensity|emissive\w*|roughness|metalness)\b/;

/**
 * Reports problems with models and targets. `fromGame` lists the objects, roles, clips and glTF extensions that the game
 * supplies, which are not reported.
 */
export async function checkTargets(
  cinematic: Cinematic,
  timeline: Timeline,
  fromGame: readonly string[],
): Promise<void> {
  const { diagnostics, scene, models } = cinematic;
  if (models.length === 0) return;
  const { stage } = await buildHeadlessStage(cinematic, (message, extension) => {
    if (!extension || !fromGame.includes(extension))
      diagnostics.add('warning', 'model', { path: scene ? ['scene'] : [], message });
  });
  for (const { path, extensions } of fromGame.includes(POINTER) ? [] : models) {
    const message = `${displayPath(path)} uses ${POINTER}. The command plays it, but a game's GLTFLoader needs a plug-in for it.`;
    if (extensions.includes(POINTER)) diagnostics.add('note', 'model', { path: [], message });
  }
  // If the document has no scene, the game supplies every target, so there is nothing to check.
  if (!scene) return;

  const locate = targetLocator(cinematic.files);
  const { warnings, typos } = await bind(timeline, stage);
  for (const { code, message, target = '', missingObject: owner } of warnings) {
    const path = locate({ target, missingObject: owner }) ?? ['tracks'];
    if (cinematic.recovery!.isPatched(path) || diagnostics.hasMissingClip(path)) continue;
    if (fromGame.some((name) => target.startsWith(name) && /^($|[./[])/.test(target.slice(name.length)))) continue;
    // A target such as `hud.opacity` is probably one that the game passes to `bindScene` in its option `targets`.
    if (owner !== undefined && !typos.has(owner) && !SCENE_PROPERTY.test(target.slice(owner.length))) {
      const note = `Nothing in the scene is named "${owner}", so the game has to supply it. Add --from-game ${owner} if it does.`;
      diagnostics.add('note', code, { path, message: note });
    } else diagnostics.add('warning', code, { path, message });
  }
}

/** Poses the first frame and collects the warnings. `typos` holds the missing names that look like misspellings. */
async function bind(timeline: Timeline, stage: Stage): Promise<{ warnings: Iterable<Warning>; typos: Set<string> }> {
  const warnings = new Map<string, Warning>();
  const typos = new Set<string>();
  let suggestionsLeft = MOST_SUGGESTIONS;
  const suggestName = (name: string, candidates: Iterable<string>): string => {
    const names = suggestionsLeft-- > 0 ? [...candidates] : [];
    const hint = suggest(name, names);
    const lookalikes = hint === '' ? [] : names.filter((other) => isTypo(name.toLowerCase(), other.toLowerCase()));
    if (lookalikes.length > 0 && suggest(name, lookalikes) === hint) typos.add(name);
    return hint;
  };
  const watched: Stage = {
    bindTimeline: (_, tools) => stage.bindTimeline(timeline, { ...tools, suggest: suggestName }),
  };
  const poser = new ScenePoser(timeline, watched, (warning) => warnings.set(warning.message, warning));
  // On the console, three.js only repeats what the stage warns of.
  const ignore = (): void => undefined;
  await redirectConsole(ignore, () => poser.pose(new NumberBox()));
  return { warnings: warnings.values(), typos };
}

function isTypo(typed: string, known: string): boolean {
  const sorted = (text: string): string => Array.from(text).sort().join('');
  return leven(typed, known) <= Math.max(1, typed.length / 3) || sorted(typed) === sorted(known);
}
