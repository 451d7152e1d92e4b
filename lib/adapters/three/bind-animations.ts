import { type Object3D, PropertyBinding } from 'three';
import {
  type AnimationPlacement,
  type Binding,
  type BindingTools,
  clipTimeAt,
  clipWeightAt,
  type Timeline,
} from '../../index.js';
import { access, Channel, type ClipState, reaches, type RestPose } from './channel.js';
import type { SceneClips } from './scene-clips.js';
import type { SceneNames } from './scene-names.js';
import type { SceneRefresh } from './scene-refresh.js';

interface PlacedClip extends ClipState {
  readonly placement: AnimationPlacement;
  readonly length: number;
  readonly previous: PlacedClip | undefined;
  next: PlacedClip | undefined;
}

/** What animation tracks are bound against. */
export interface AnimationScene {
  readonly root: Object3D;
  readonly clips: SceneClips;
  readonly rest: RestPose;
  readonly names: SceneNames;
  readonly refresh: SceneRefresh;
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
      const clip = scene.clips.find(placement.clip, root);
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
        scene.refresh.add(accessor.targetObject!, PropertyBinding.parseTrackName(track.name).propertyName);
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
        state.time = clipTimeAt(state, storyTime);
        state.weight = clipWeightAt(state, storyTime, state.previous, state.next);
      }
      for (const channel of channels) channel.pose();
    },
    release(revert) {
      if (revert) for (const channel of channels) channel.revert();
    },
  };
}
