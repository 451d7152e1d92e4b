import type { Object3D } from 'three';
import {
  type Binding,
  type BindingTools,
  clipTimeAt,
  clipWeightAt,
  type PlacedClip,
  type SceneLookup,
  type Timeline,
} from '../../index.js';
import { AnimationChannel, type ClipState, movedIndices } from './animation-channel.js';
import type { OriginBinding } from './origin/origin-binding.js';
import { accessorOf, propertyOf } from './property-accessor.js';
import type { RestPose } from './rest-pose.js';
import type { SceneClips } from './scene-clips.js';
import type { SceneNames } from './scene-names.js';
import type { SceneRefresh } from './scene-refresh.js';

interface PlayingClip extends PlacedClip, ClipState {
  readonly previous: PlayingClip | undefined;
  next: PlayingClip | undefined;
}

/** A scene, with the indexes in which a play or an editor looks up objects and clips by name. */
export interface IndexedScene {
  readonly root: Object3D;
  readonly clips: SceneClips;
  readonly rest: RestPose;
  readonly names: SceneNames;
}

/** Binds all animation tracks as one, because several may animate the same property. */
export function bindAnimations(
  timeline: Timeline,
  scene: IndexedScene,
  refresh: SceneRefresh,
  origin: OriginBinding | undefined,
  tools: BindingTools,
): Binding {
  const placed: PlayingClip[] = [];
  // `scene.rest` always returns the same array for a property, so that array can be the property's key.
  const channelsByRest = new Map<number[], AnimationChannel>();

  for (const { target, placements } of timeline.animations) {
    const root =
      target === undefined ? scene.root : scene.names.findObject(target, `The animation track of "${target}"`);
    if (!root) continue;
    let previous: PlayingClip | undefined;
    for (const placement of placements) {
      const clip = scene.clips.find(placement.clip, root);
      if (!clip) continue;
      const { additive } = placement;
      const state = { placement, length: clip.duration, previous, next: undefined, additive, time: 0, weight: 0 };
      placed.push(state);
      if (previous && !additive) previous.next = state;
      if (!additive) previous = state;

      for (const [index, node] of scene.clips.nodes.of(clip, root).entries()) {
        if (!node) continue;
        const track = clip.tracks[index]!;
        const found = accessorOf(node, track.name);
        if (!found) {
          const message = `The animation clip "${clip.name}" plays only in part: there is no property "${track.name}". Export it again for this model.`;
          tools.warn({ code: 'missing-target', message, target: placement.clip });
          continue;
        }
        refresh.add(found.targetObject!, propertyOf(found));
        const [holder] = origin?.redirect([found.targetObject!, [propertyOf(found)]]) ?? [found.targetObject];
        const accessor = holder === found.targetObject ? found : accessorOf(holder as Object3D, track.name)!;
        const rest = scene.rest.of(accessor);
        if (!channelsByRest.has(rest))
          channelsByRest.set(rest, new AnimationChannel(accessor, rest, track.ValueTypeName));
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

/** Tells an editor which properties a clip would move, by the same rules as a play. */
export function findAnimated(
  scene: IndexedScene,
  clip: string,
  actor: Object3D | undefined,
): ReturnType<SceneLookup['findAnimated']> {
  const found = actor && scene.clips.find(clip, actor);
  if (!found) return [];
  return scene.clips.nodes.of(found, actor).flatMap((node, index) => {
    const track = found.tracks[index]!;
    const accessor = node && accessorOf(node, track.name);
    if (!accessor) return [];
    const steps = [propertyOf(accessor), accessor.propertyIndex ?? []].flat().map(String);
    return { path: [accessor.targetObject!, steps] as const, indices: movedIndices(track, scene.rest.of(accessor)) };
  });
}
