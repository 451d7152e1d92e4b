import type { AnimationClip, Object3D } from 'three';
import { chooseClips, type Fit, isRelated, listClips, type OwnedClip } from '../../core/index.js';
import type { AnimationSource, LookupTools } from '../../index.js';
import { isTrackUnder } from './property-accessor.js';

/** Finds the clip that an animation track means, among the clips given to `bindScene` and the scene's own. */
export class SceneClips {
  readonly #given: OwnedClip<AnimationClip>[];
  readonly #inScene: OwnedClip<AnimationClip>[];

  constructor(
    root: Object3D,
    sources: readonly AnimationSource<AnimationClip>[],
    private readonly tools: LookupTools,
  ) {
    this.#given = listClips(sources);
    this.#inScene = listClips<AnimationClip>([root]);
  }

  /**
   * Returns the clip of this name that fits `target` best. Warns if there is none, if it does not fit the target, or if
   * another clip of that name fits equally well.
   */
  find(name: string, target: Object3D): AnimationClip | undefined {
    const [best, ...others] = chooseClips(this.#candidates(name, target), [target], (clip) => fitOf(clip, target));
    if (!best) {
      const names = [...this.#given.map(({ clip }) => clip), ...target.animations].map((clip) => clip.name);
      const hint = this.tools.suggest(name, names) || ' Pass the clips to bindScene as { animations }.';
      const message = `The animation clip "${name}" is left out: there is no clip of that name.${hint}`;
      this.tools.warn({ code: 'missing-target', message, target: name });
      return undefined;
    }
    const movesTarget = fitOf(best, target).tracks > 0;
    const outside = best.tracks.find((track) => !isTrackUnder(target, track));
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

  /**
   * Lists the clips with this name. If `bindScene` was given such a clip, the other clips that belong to the target's
   * ancestors or descendants are left out.
   */
  #candidates(name: string, target: Object3D): OwnedClip<AnimationClip>[] {
    const given = this.#given.filter(({ clip }) => clip.name === name);
    const related = this.#inScene.filter((owned) => owned.clip.name === name && isRelated(owned, target));
    const counts = ({ clip, owner }: OwnedClip<AnimationClip>): boolean =>
      owner === target || given.length === 0 || given.some((other) => other.clip === clip);
    return [...related.filter(counts), ...given];
  }
}

function fitOf(clip: AnimationClip, target: Object3D): Fit {
  const tracks = clip.tracks.filter((track) => isTrackUnder(target, track)).length;
  return { tracks, isComplete: tracks === clip.tracks.length };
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
