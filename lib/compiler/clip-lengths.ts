import {
  type AnimationSource,
  checkFinite,
  chooseClips,
  type Fit,
  listClips,
  type ModelNode,
  modelOf,
  type NamedClip,
  nodesUnder,
  type OwnedClip,
} from '../core/index.js';

/** The lengths of animation clips, for a compiler that has the option `animations` but no scene. */
export class ClipLengths {
  readonly #clips = new Map<string, OwnedClip<NamedClip>[]>();
  readonly #models: readonly ModelNode[];
  readonly #known = new Map<string, number[]>();

  constructor(sources: readonly AnimationSource[]) {
    for (const owned of listClips(sources)) {
      const { name, duration } = owned.clip;
      checkFinite(duration, `The length of "${name}"`);
      this.#clips.set(name, [...(this.#clips.get(name) ?? []), owned]);
    }
    this.#models = sources.flatMap((source) => modelOf(source) ?? []);
  }

  /**
   * Lists the lengths in seconds that a clip may have on a target, longest first. The list is empty for an unknown
   * clip. It has several entries if clips with that name differ in length, and nothing says which one belongs to the
   * target.
   */
  of(clip: string, target: string | undefined): readonly number[] {
    const key = JSON.stringify([clip, target]);
    if (!this.#known.has(key)) this.#known.set(key, this.#choose(this.#clips.get(clip) ?? [], target));
    return this.#known.get(key)!;
  }

  #choose(candidates: readonly OwnedClip<NamedClip>[], target: string | undefined): number[] {
    const clips = candidates.map(({ clip }) => clip);
    if (target === undefined || lengthsOf(clips).length <= 1) return lengthsOf(clips);
    const targets = findNodes(this.#models.flatMap(nodesUnder), target);
    return lengthsOf(chooseClips(candidates, targets, targets.length > 0 ? fitUnder(targets) : fitByName(target)));
  }
}

function lengthsOf(clips: readonly NamedClip[]): number[] {
  return [...new Set(clips.map(({ duration }) => duration))].sort((a, b) => b - a);
}

/** A name as three.js's loaders change it: `Door.001` becomes `Door001`, and `Left Hand` becomes `Left_Hand`. */
function loadedName(name: string): string {
  return name.replace(/\s/g, '_').replace(/[[\].:/]/g, '');
}

/** Finds nodes by name. For `Parent/Child`, looks only under `Parent`, or everywhere if there is no such parent. */
function findNodes(nodes: readonly ModelNode[], name: string): ModelNode[] {
  const direct = nodes.filter((node) => loadedName(node.name) === loadedName(name));
  const slash = name.lastIndexOf('/');
  if (direct.length > 0 || slash < 0) return direct;
  const parents = findNodes(nodes, name.slice(0, slash));
  return findNodes(parents.length > 0 ? parents.flatMap(nodesUnder) : nodes, name.slice(slash + 1));
}

/** The node in a track's name, such as `Hips` in `Hips.position`. It is empty where the track animates the target itself. */
function nodeOfTrack({ name }: { readonly name: string }): string {
  return loadedName(name.replace(/(\.(material|materials|bones|map)(\[.+?\])?)?\.[^.[\]]+(\[.+\])?$/, ''));
}

function fitUnder(targets: readonly ModelNode[]): (clip: NamedClip) => Fit {
  const names = new Set(['', ...targets.flatMap(nodesUnder).flatMap(({ name, uuid }) => [loadedName(name), uuid])]);
  return ({ tracks }) => {
    // A clip that does not list its tracks may animate anything.
    if (!tracks) return { tracks: 1, isComplete: true };
    const count = tracks.filter((track) => names.has(nodeOfTrack(track))).length;
    return { tracks: count, isComplete: count === tracks.length };
  };
}

/** Scores a clip by whether it animates the target itself. Without a model, the target's children are unknown. */
function fitByName(target: string): (clip: NamedClip) => Fit {
  const name = loadedName(target.slice(target.lastIndexOf('/') + 1));
  return ({ tracks }) => ({
    tracks: Number(tracks?.some((track) => [name, ''].includes(nodeOfTrack(track))) ?? true),
    isComplete: false,
  });
}
