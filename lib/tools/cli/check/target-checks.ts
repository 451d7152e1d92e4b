/** Binds a document to its scene with the code that a play uses, and reports what that code warns of. */
import leven from 'leven';
import type { CinematicDocument } from '../../../compiler/index.js';
import { NumberBox, suggest, type Timeline, type Warning } from '../../../core/index.js';
import { ScenePoser, type Stage } from '../../../runtime/index.js';
import type { Cinematic } from '../document/cinematic.js';
import type { Reference } from '../document/document-parts.js';
import { readModel } from '../document/model.js';
import { WarningPlaces } from '../document/warning-places.js';
import { shown } from '../files/source-path.js';
import { stageModels, withConsole } from './outlines.js';

/** To look for a near name takes a pass over the whole scene. */
const MOST_SUGGESTIONS = 50;
const POINTER = 'KHR_animation_pointer';
const UNKNOWN_OWNER = /^The track "[^]*nothing in the scene is named "([^"]*)"\.(?: Did you mean "([^"]*)")?/;
/** Properties that mark a target as an object of the scene, and not as something else of the game's. */
const SCENE_PROPERTY =
  /^[.[](position|rotation|quaternion|scale|visible|material|morphTargetInfluences|fov|zoom|intensity|emissive\w*|roughness|metalness)\b/;

/** `fromGame` lists the objects, clips and glTF extensions that the game supplies. */
export async function checkTargets(
  cinematic: Cinematic,
  document: CinematicDocument,
  timeline: Timeline,
  fromGame: readonly string[],
): Promise<void> {
  const { findings, models } = cinematic;
  if (models.scene === undefined && models.extras.length === 0) return;
  const { stage } = await stageModels(document, models, (message) => {
    if (fromGame.some((name) => message.includes(`"${name}"`) || message.includes(`(${name})`))) return;
    findings.add('warning', 'model', { path: models.scene === undefined ? [] : ['scene'], message });
  });
  if (!fromGame.includes(POINTER)) await notePointers(cinematic);
  // With no scene, the targets are the game's.
  if (models.scene === undefined) return;

  const places = new WarningPlaces(document);
  for (const { code, message } of await bindingWarnings(timeline, stage)) {
    const reference = places.next(message);
    const path = reference?.path ?? ['tracks'];
    if (cinematic.isStandIn(path) || findings.hasMissingClip(path)) continue;
    if (reference && fromGame.some((name) => startsWithName(reference.name, name))) continue;
    const owner = reference && gameObjectIn(reference, message);
    if (owner === undefined) findings.add('warning', code, { path, message });
    else {
      const text = `Nothing in the scene is named "${owner}", so the game has to supply it. Add --from-game ${owner} if it does.`;
      findings.add('note', code, { path, message: text });
    }
  }
}

async function notePointers({ models, findings }: Cinematic): Promise<void> {
  for (const path of [models.scene ?? [], models.extras].flat()) {
    if (!(await readModel(path)).extensions.includes(POINTER)) continue;
    const message = `${shown(path)} uses ${POINTER}. The command plays it, but a game's GLTFLoader needs a plug-in for it.`;
    findings.add('note', 'model', { path: [], message });
  }
}

async function bindingWarnings(timeline: Timeline, stage: Stage): Promise<Warning[]> {
  const warnings = new Map<string, Warning>();
  let suggestionsLeft = MOST_SUGGESTIONS;
  const limited: Stage = {
    bindTimeline: (bound, tools) =>
      stage.bindTimeline(bound, { ...tools, suggest: (...given) => (suggestionsLeft-- > 0 ? suggest(...given) : '') }),
  };
  const poser = new ScenePoser(timeline, limited, (warning) => warnings.set(warning.message, warning));
  // three.js repeats on the console what the stage warns of.
  await withConsole(
    () => undefined,
    () => poser.pose(new NumberBox()),
  );
  return [...warnings.values()];
}

function startsWithName(target: string, name: string): boolean {
  return target.startsWith(name) && /^($|[./[])/.test(target.slice(name.length));
}

/**
 * The owner in a target such as `hud.opacity`, which is like no name in the scene and is keyed unlike an object of a
 * scene. A game gives those to `bindScene` as `targets`. Undefined for any other warning.
 */
function gameObjectIn({ name: target }: Reference, message: string): string | undefined {
  const [, owner, nearest = ''] = UNKNOWN_OWNER.exec(message) ?? [];
  if (owner === undefined || SCENE_PROPERTY.test(target.slice(owner.length))) return undefined;
  const [typed, known] = [owner.toLowerCase(), nearest.toLowerCase()];
  const sorted = (text: string): string => Array.from(text).sort().join('');
  const isTypo = leven(typed, known) <= Math.max(1, typed.length / 3) || sorted(typed) === sorted(known);
  return isTypo ? undefined : owner;
}
