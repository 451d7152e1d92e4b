import type { AnimationClip, Object3D } from 'three';
import {
  chooseClips,
  type Fit,
  isRelated,
  listClips,
  type ModelNode,
  nodesUnder,
  type OwnedClip,
} from '../../../core/index.js';
import type { AnimationSource, LookupTools } from '../../../index.js';
import type { Cast } from '../cast.js';
import { ClipNodes } from './clip-nodes.js';
import { isWithin } from '../name-index.js';

/** Finds the clip that an animation track means, among the clips given to `bindScene` and the scene's own. */
export class SceneClips {
  readonly nodes: ClipNodes;
  readonly #given: OwnedClip<AnimationClip>[];
  readonly #inScene: OwnedClip<AnimationClip>[];
  readonly #found = new Map<string, AnimationClip | undefined>();
  readonly #withCasts = new Map<Cast, SceneClips>();

  constructor(
    private readonly root: Object3D,
    sources: readonly AnimationSource<AnimationClip>[],
    private readonly cast: Cast,
    private readonly tools: LookupTools,
    /** Has listed the same clips already. */
    original?: SceneClips,
  ) {
    this.#given = original ? original.#given : listClips(sources);
    this.#inScene = original ? original.#inScene : listClips<AnimationClip>(cast.withActorsOutside(root));
    this.nodes = new ClipNodes(root, cast);
  }

  /** The same clips, for the cast of a shot. */
  withCast(cast: Cast): SceneClips {
    if (cast === this.cast) return this;
    if (!this.#withCasts.has(cast)) this.#withCasts.set(cast, new SceneClips(this.root, [], cast, this.tools, this));
    return this.#withCasts.get(cast)!;
  }

  /**
   * Returns the clip of this name that fits `target` best. Warns if there is none, if it does not fit the target, or if
   * another clip of that name fits equally well.
   */
  find(name: string, target: Object3D): AnimationClip | undefined {
    const key = `${target.id} ${name}`;
    if (!this.#found.has(key)) this.#found.set(key, this.#find(name, target));
    return this.#found.get(key);
  }

  #find(name: string, target: Object3D): AnimationClip | undefined {
    const [best, ...others] = this.#choose(name, target);
    if (!best) {
      const names = [...this.#given.map(({ clip }) => clip), ...target.animations].map((clip) => clip.name);
      const hint = this.tools.suggest(name, names) || ' Pass the clips to bindScene as { animations }.';
      const message = `The animation clip "${name}" is left out: there is no clip of that name.${hint}`;
      this.tools.warn({ code: 'missing-target', message, target: name });
      return undefined;
    }
    const movesTarget = this.#fitOf(best, target).tracks > 0;
    const outside = best.tracks[this.nodes.of(best, target).indexOf(undefined)];
    if (outside) {
      const message = `The animation clip "${name}" ${movesTarget ? 'plays only in part' : 'is left out'}: it animates "${outside.name}", which is not under "${target.name}". Target an object that contains all that it moves.`;
      this.tools.warn({ code: 'missing-target', message, target: name });
    }
    if (movesTarget && others.some((other) => !haveSameKeys(best, other))) {
      const message = `Several animation clips named "${name}" fit ${target.name ? `"${target.name}"` : 'the scene'}, and the one that plays may be another actor's. Rename the clips; or name the actor as the track's "target", and give bindScene's "animations" the loaded models instead of their clips.`;
      this.tools.warn({ code: 'ambiguous-target', message, target: name });
    }
    return best;
  }

  /** Lists the clips that `target` may mean by a name, the likeliest first. */
  #choose(name: string, target: Object3D): AnimationClip[] {
    const actors = target === this.root ? this.cast.actors : this.cast.includes(target) ? [target] : [];
    const standIns = this.cast.roles.flatMap(
      ({ actor, standIn }) => (actor && isWithin(target, actor) && standIn) || [],
    );
    const own = this.#candidates(name, target, [target, ...actors]);
    // An actor that lacks the clip borrows it from the object that it replaces.
    const candidates = own.length > 0 ? own : this.#candidates(name, target, standIns);
    const possible = chooseClips(candidates, [target], (clip) => this.#fitOf(clip, target));
    if (possible.length <= 1) return possible;
    // A clone may have any name, but it shares its geometry with the model that it was cloned from.
    for (const objects of [actors, standIns]) {
      const owned = candidates.filter(({ owner }) => owner && objects.some((object) => isSameModel(owner, object)));
      const likelier = possible.filter((clip) => owned.some((other) => other.clip === clip));
      if (likelier.length > 0) return likelier;
    }
    return possible;
  }

  /**
   * Lists the clips with this name. If `bindScene` was given such a clip, the other clips that belong to the ancestors
   * or descendants of `relatives` are left out.
   */
  #candidates(name: string, target: Object3D, relatives: readonly Object3D[]): OwnedClip<AnimationClip>[] {
    const given = this.#given.filter(({ clip }) => clip.name === name);
    const related = this.#inScene.filter(
      (owned) => owned.clip.name === name && relatives.some((relative) => isRelated(owned, relative)),
    );
    const counts = ({ clip, owner }: OwnedClip<AnimationClip>): boolean =>
      owner === target || given.length === 0 || given.some((other) => other.clip === clip);
    return [...related.filter(counts), ...given];
  }

  #fitOf(clip: AnimationClip, target: Object3D): Fit {
    const tracks = this.nodes.of(clip, target).filter((node) => node !== undefined).length;
    return { tracks, isComplete: tracks === clip.tracks.length };
  }
}

/** Whether two objects have a node or a geometry in common. */
function isSameModel(a: ModelNode<AnimationClip>, b: Object3D): boolean {
  const partOf = (node: object): unknown => ('geometry' in node ? node.geometry : node);
  const parts = new Set(nodesUnder(a).map(partOf));
  return nodesUnder(b).some((node) => parts.has(partOf(node)));
}

/** Whether two clips have the same keys, as they do when one file has been loaded twice. */
function haveSameKeys(a: AnimationClip, b: AnimationClip): boolean {
  const equal = (x: ArrayLike<unknown>, y: ArrayLike<unknown>): boolean =>
    x.length === y.length && Array.from(x).every((value, index) => value === y[index]);
  return (
    a.duration === b.duration &&
    a.tracks.length === b.tracks.length &&
    a.tracks.every(({ name, times, values }, index) => {
      const other = b.tracks[index]!;
      return name === other.name && equal(times, other.times) && equal(values, other.values);
    })
  );
}
