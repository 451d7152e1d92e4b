import { type AnimationClip, type Object3D, PropertyBinding } from 'three';
import type { Cast } from '../cast.js';
import { isWithin, nameInFile, objectsIn } from '../name-index.js';

/** For each track of a clip, the node that it animates, or undefined if there is none. */
export type TrackNodes = readonly (Object3D | undefined)[];

/** Finds the nodes that a clip animates. A clip names its nodes itself, so the cast has to be applied to those names. */
export class ClipNodes {
  readonly #known = new Map<Object3D, Map<AnimationClip, TrackNodes>>();

  constructor(
    private readonly root: Object3D,
    private readonly cast: Cast,
  ) {}

  /** `target` is the object of the animation track, or the root if the track names none. */
  of(clip: AnimationClip, target: Object3D): TrackNodes {
    const known = this.#known.get(target) ?? new Map<AnimationClip, TrackNodes>();
    this.#known.set(target, known);
    if (!known.has(clip)) {
      const names = clip.tracks.map(({ name }) => PropertyBinding.parseTrackName(name).nodeName);
      // If several actors have a node's name, the actor whose role the clip names is the likeliest.
      const actors = new Set([...names.flatMap((name) => this.cast.roleOf(name)?.actor ?? []), ...this.cast.actors]);
      const reachable = [...actors].filter((actor) => target === this.root || isWithin(actor, target));
      const nodes = names.map((name) => this.#find(name, target, reachable));
      known.set(clip, nodes);
    }
    return known.get(clip)!;
  }

  #find(name: string, target: Object3D, actors: readonly Object3D[]): Object3D | undefined {
    const { cast } = this;
    const found = findNode(target, name);
    if (!name || cast.roles.length === 0) return found;
    const role = cast.roleOf(name);
    if (role?.actor && actors.includes(role.actor)) return role.actor;
    // An actor's own clip may name the actor, although that name is also the role of another actor.
    if (cast.includes(target)) return found ?? this.#findInActor(name, target);
    if (role) return found && role.actor;
    const replaced = found && cast.roles.find(({ standIn }) => standIn && isWithin(found, standIn));
    if (replaced) return replaced.actor && this.#findInActor(name, replaced.actor);
    if (found && cast.scene.objects(name).length <= 1) return found;
    return actors.flatMap((actor) => this.#findInActor(name, actor) ?? [])[0] ?? found;
  }

  /** GLTFLoader numbers repeated names, so the `Hips` of one character may be `Hips_1` in another of the same file. */
  #findInActor(name: string, actor: Object3D): Object3D | undefined {
    const exact = findNode(actor, name);
    if (exact) return exact;
    const [namesake] = this.cast.scene.objects(name);
    const wanted = PropertyBinding.sanitizeNodeName((namesake && nameInFile(namesake)) || name);
    const nodes = objectsIn(actor);
    return nodes.find((node) => PropertyBinding.sanitizeNodeName(nameInFile(node) || node.name) === wanted);
  }
}

function findNode(root: Object3D, name: string): Object3D | undefined {
  return (PropertyBinding.findNode(root, name) as Object3D | null) ?? undefined;
}
