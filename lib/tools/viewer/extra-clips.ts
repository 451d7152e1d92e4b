/** Makes the clips of the files given with `--animations` playable on a scene that was loaded from another file. */
import { type AnimationClip, type Object3D, PropertyBinding } from 'three';
import { SceneClips } from '../../adapters/three/animation/scene-clips.js';
import { SceneNames } from '../../adapters/three/scene-names.js';
import type { LookupTools } from '../../runtime/index.js';
import type { ClipUse } from './protocol.js';
import { nameInTracks } from './track-names.js';

/** A loaded glTF file. */
export interface Model {
  readonly scene: Object3D;
  readonly animations: readonly AnimationClip[];
}

/** Describes the clip that was chosen for one pair of a clip name and a target. */
export interface ChosenClip extends ClipUse {
  readonly duration: number;
  /** Whether a clip of another file fits the target as well. */
  readonly isAmbiguous: boolean;
}

/** These searches give no warnings, because the stage warns of missing names when it binds. */
const SILENT: LookupTools = { warn: () => undefined, suggest: () => '', splitPath: () => [] };

/** A file of clips, indexed before any of its actors is moved into the scene. */
class ClipFile {
  readonly names: SceneNames;
  readonly #nodes = new Map<string, Object3D>();

  constructor(readonly model: Model) {
    this.names = new SceneNames(model.scene, {}, SILENT);
    model.scene.traverse((node) => void this.#nodes.set(node.uuid, node).set(node.name, node));
  }

  /**
   * Copies a clip so that it animates the nodes under `target`. `fit` counts the tracks that found a node. The loader
   * numbers repeated names, so the `Hips` of this file may be `Hips_1` in a scene with two characters.
   */
  retarget(clip: AnimationClip, target: Object3D): { readonly clip: AnimationClip; readonly fit: number } {
    const nodesByName = new Map<string, Object3D[]>();
    target.traverse(
      (node) => void nodesByName.set(nameInFile(node), [...(nodesByName.get(nameInFile(node)) ?? []), node]),
    );
    const copy = clip.clone();
    let fit = 0;
    for (const track of copy.tracks) {
      const { nodeName } = PropertyBinding.parseTrackName(track.name);
      const source = this.#nodes.get(nodeName);
      const namesakes = source ? (nodesByName.get(nameInFile(source)) ?? []) : [];
      const [node] = namesakes.sort((a, b) => sharedAncestors(b, source!) - sharedAncestors(a, source!));
      if (!node) continue;
      track.name = nameInTracks(node, target) + track.name.slice(nodeName.length);
      fit++;
    }
    return { clip: copy, fit };
  }
}

/**
 * If the document plays a clip that the scene lacks, this adds the clip to its target's own `animations`. An actor
 * that is only in one of the extra files is moved into the scene, as the game would do.
 */
export function addExtraClips(main: Model, extras: readonly Model[], uses: readonly ClipUse[]): ChosenClip[] {
  const files = extras.map((model) => new ClipFile(model));
  const namesOfScene = (): SceneNames => new SceneNames(main.scene, {}, SILENT);
  let names = namesOfScene();
  const added: Object3D[] = [];
  for (const target of new Set(uses.flatMap((use) => use.target ?? []))) {
    if (names.findObject(target, '')) continue;
    const [actor] = files.flatMap((file) => file.names.findObject(target, '') ?? []);
    if (!actor || main.scene.getObjectById(actor.id)) continue;
    const parts = partsOf(actor);
    main.scene.add(...parts);
    added.push(...parts);
    names = namesOfScene();
  }

  const ownClips = new SceneClips(main.scene, main.animations, names.cast, SILENT);
  const distinct = new Map(uses.map((use) => [JSON.stringify([use.target, use.clip]), use]));
  return [...distinct.values()].flatMap((use) => {
    const target = use.target === undefined ? main.scene : names.findObject(use.target, '');
    if (!target) return [];
    const own = ownClips.find(use.clip, target);
    // A clip of the scene may only seem to fit an added actor, because another actor's bones have the same names.
    const keepsOwn = own && animates(own, target) && !added.some((part) => part.getObjectById(target.id));
    const [best, second] = keepsOwn ? [] : rankedClips(files, use, target);
    if (best) target.animations = [...target.animations, best.clip];
    const duration = (best?.clip ?? own)?.duration;
    const isAmbiguous = second?.isOwner === best?.isOwner && second?.fit === best?.fit && second !== undefined;
    return duration === undefined ? [] : { target: use.target, clip: use.clip, duration, isAmbiguous };
  });
}

interface Candidate {
  readonly clip: AnimationClip;
  readonly fit: number;
  /** Whether the clip animates the target and its file has an object of the target's name. */
  readonly isOwner: boolean;
}

/**
 * Lists the files' clips that have the wanted name, with the best match for `target` first. The order of the files does
 * not matter.
 */
function rankedClips(files: readonly ClipFile[], use: ClipUse, target: Object3D): Candidate[] {
  const candidates = files.flatMap((file) => {
    const actor = use.target === undefined ? undefined : file.names.findObject(use.target, '');
    return file.model.animations
      .filter(({ name }) => name === use.clip)
      .map((original): Candidate => {
        const { clip, fit } = file.retarget(original, target);
        return { clip, fit, isOwner: fit > 0 && actor !== undefined && animates(original, actor) };
      });
  });
  return candidates.sort(
    (a, b) => Number(b.isOwner) - Number(a.isOwner) || b.fit - a.fit || b.clip.duration - a.clip.duration,
  );
}

function animates({ tracks }: AnimationClip, root: Object3D): boolean {
  return tracks.some(({ name }) => PropertyBinding.findNode(root, PropertyBinding.parseTrackName(name).nodeName));
}

/** The name in the file, before the loader made it unique. */
function nameInFile({ name, uuid, userData }: Object3D): string {
  return PropertyBinding.sanitizeNodeName(typeof userData.name === 'string' ? userData.name : name) || uuid;
}

/** Counts how many levels of parents have the same names above both nodes. */
function sharedAncestors({ parent: a }: Object3D, { parent: b }: Object3D): number {
  return a && b && nameInFile(a) === nameInFile(b) ? 1 + sharedAncestors(a, b) : 0;
}

/** The top-level node that holds an actor, and the skinned meshes that exporters put beside it. */
function partsOf(actor: Object3D): Object3D[] {
  if (!actor.parent) return [actor];
  if (actor.parent.parent) return partsOf(actor.parent);
  const isSkinned = (node: Object3D): boolean =>
    node.getObjectByProperty('isSkinnedMesh', true) !== undefined && !node.getObjectByProperty('isBone', true);
  return actor.parent.children.filter((node) => node === actor || isSkinned(node));
}
