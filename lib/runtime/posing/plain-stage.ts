import { findProperty, splitPath } from './property-binding.js';
import { isObject } from './property-writers.js';
import type { Stage } from './stage.js';

/** The stage for a `bind` that is a plain object. Targets are paths into that object. */
export function plainStage(root: object): Stage {
  return {
    bindTimeline(timeline, tools) {
      if (timeline.animations.length > 0 || timeline.cuts.length > 0) {
        const message = 'Animation and camera tracks are left out: they need a scene. Pass bind: bindScene(scene).';
        tools.warn({ code: 'bad-target', message });
      }
      if (tools.spatialScene?.sources.some(({ source }) => typeof source === 'string')) {
        const message = 'Sounds do not follow their objects: that needs a scene. Pass bind: bindScene(scene).';
        tools.warn({ code: 'bad-target', message });
      }
      return tools.bindTracks({
        find(name) {
          const value = findProperty(name, root, splitPath(name), (warning) => tools.warn(warning))?.value;
          return isObject(value) ? value : undefined;
        },
        bindKeys: (track) => [tools.bindProperty(track, root, splitPath(track.target)) ?? []].flat(),
      });
    },
  };
}
