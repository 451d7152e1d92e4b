import type { AnimationClip, Object3D } from 'three';
import type { Binding, BindingTools, Timeline } from '../index.js';
import { access, Channel, type ClipState, reaches, type RestPose } from './channel.js';
import type { SceneNames } from './scene-names.js';

type Placement = Timeline['animations'][number]['placements'][number];

interface PlacedClip extends ClipState {
  readonly placement: Placement;
  readonly length: number;
  readonly previous: PlacedClip | undefined;
  next: PlacedClip | undefined;
}

/** What animation tracks are bound against. */
export interface AnimationScene {
  readonly root: Object3D;
  readonly clips: readonly AnimationClip[];
  readonly rest: RestPose;
  readonly names: SceneNames;
}

/** Binds all animation tracks as one, because several may lie over the same property. */
export function bindAnimations(timeline: Timeline, scene: AnimationScene, tools: BindingTools): Binding {
  const placed: PlacedClip[] = [];
  const channelsByRest = new Map<number[], Channel>();

  for (const { target, placements } of timeline.animations) {
    const root =
      target === undefined ? scene.root : scene.names.findObject(target, `The animation track of "${target}"`);
    if (!root) continue;
    let previous: PlacedClip | undefined;
    for (const placement of placements) {
      const clip = findClip(placement.clip, root, scene.clips, tools);
      if (!clip) continue;
      const { additive } = placement;
      const state = { placement, length: clip.duration, previous, next: undefined, additive, time: 0, weight: 0 };
      placed.push(state);
      if (previous && !additive) previous.next = state;
      if (!additive) previous = state;

      for (const track of clip.tracks) {
        const accessor = reaches(root, track) ? access(root, track.name) : undefined;
        if (!accessor && reaches(root, track)) {
          const message = `The animation clip "${clip.name}" plays only in part: there is no property "${track.name}". Export it again for this model.`;
          tools.warn({ code: 'missing-target', message });
        }
        if (!accessor) continue;
        const rest = scene.rest.of(accessor);
        if (!channelsByRest.has(rest)) channelsByRest.set(rest, new Channel(accessor, rest, track.ValueTypeName));
        channelsByRest.get(rest)!.add(track, state);
      }
    }
  }

  const channels = [...channelsByRest.values()];
  return {
    label: 'animation',
    pose(storyTime) {
      for (const state of placed) {
        const { placement, length, previous, next } = state;
        state.time = placement.clipTime(storyTime, length);
        state.weight = placement.weight(storyTime, length, previous, next);
      }
      for (const channel of channels) channel.pose();
    },
    release(revert) {
      if (revert) for (const channel of channels) channel.revert();
    },
  };
}

/** Several characters may each bring an "Idle": the one meant is the one that animates most of this target. */
function findClip(
  name: string,
  root: Object3D,
  shared: readonly AnimationClip[],
  tools: BindingTools,
): AnimationClip | undefined {
  const clips = [...root.animations, ...shared];
  const reach = (clip: AnimationClip): number => clip.tracks.filter((track) => reaches(root, track)).length;
  const [best] = clips.filter((clip) => clip.name === name).sort((a, b) => reach(b) - reach(a));
  if (!best) {
    const hint =
      tools.suggest(
        name,
        clips.map((clip) => clip.name),
      ) || ' Pass the clips to bindScene as { animations }.';
    tools.warn({
      code: 'missing-target',
      message: `The animation clip "${name}" is left out: there is no clip of that name.${hint}`,
    });
    return undefined;
  }
  const stray = best.tracks.find((track) => !reaches(root, track));
  if (stray) {
    const part = reach(best) === 0 ? 'is left out' : 'plays only in part';
    const message = `The animation clip "${name}" ${part}: it animates "${stray.name}", which is not under "${root.name}". Target an object that contains all that it moves.`;
    tools.warn({ code: 'missing-target', message });
  }
  return best;
}
