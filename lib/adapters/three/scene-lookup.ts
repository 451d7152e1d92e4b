import { PropertyBinding } from 'three';
import type { LookupTools, SceneLookup } from '../../index.js';
import type { AnimationScene } from './bind-animations.js';
import { findProperties } from './bind-properties.js';
import { access, movedIndices, reaches } from './channel.js';

/** Tells an editor what a track would write, by the same rules as a play. */
export function lookUp({ root, names, clips, rest }: Omit<AnimationScene, 'refresh'>, tools: LookupTools): SceneLookup {
  const findObject = (name: string): typeof root | undefined => names.findObject(name, `"${name}"`);
  return {
    findObject,
    findProperties: (target) => findProperties(target, names, tools),
    findAnimated(clip, target) {
      const actor = target === undefined ? root : findObject(target);
      return (
        (actor &&
          clips.find(clip, actor)?.tracks.flatMap((track) => {
            const accessor = reaches(actor, track) ? access(actor, track.name) : undefined;
            if (!accessor) return [];
            const { propertyName } = PropertyBinding.parseTrackName(track.name);
            const steps = [propertyName, accessor.propertyIndex ?? []].flat().map(String);
            return { path: [accessor.targetObject!, steps] as const, indices: movedIndices(track, rest.of(accessor)) };
          })) ??
        []
      );
    },
  };
}
