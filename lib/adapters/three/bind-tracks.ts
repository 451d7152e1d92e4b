import type { Binding, BindingTools, PropertyPath, Timeline } from '../../index.js';
import { AnimationBindings } from './animation/bind-animations.js';
import type { IndexedScene } from './indexed-scene.js';
import type { OriginBinding } from './origin/origin-binding.js';
import type { SceneRefresh } from './scene-refresh.js';

/**
 * Binds all that moves the scene, in the order in which it is posed: the clips, the other tracks in the document's order,
 * the origin, and the updates that make the changes show.
 */
export function bindTracks(
  timeline: Timeline,
  scene: IndexedScene,
  refresh: SceneRefresh,
  origin: OriginBinding | undefined,
  tools: BindingTools,
): Binding[] {
  const { animations, posed } = timeline;
  const clips = animations.length > 0 ? new AnimationBindings(animations, scene, refresh, origin, tools) : undefined;

  const tracks = tools.bindTracks({
    // A game's own track may read the world positions and projections that the clips and keys before it have changed.
    refresh: {
      label: refresh.label,
      pose() {
        origin?.place();
        refresh.pose();
      },
    },
    find(name) {
      const found = scene.names.findAnything(name, `The track of "${name}"`);
      if (found) refresh.addCustomTarget(found);
      return found;
    },
    bindKeys(track, during) {
      return scene.pathsOf(track.target).flatMap((path) => {
        forEachStep(path, (holder, step) => {
          refresh.add(holder, step, during);
          clips?.addKeyed(holder, step, during);
        });
        return tools.bindProperty(track, ...(origin?.redirect(path, during) ?? path)) ?? [];
      });
    },
  });

  const cuts = origin?.bindCuts(timeline.cuts) ?? [];
  const advance: Binding = {
    label: refresh.label,
    pose(storyTime) {
      refresh.timetable.advance(storyTime);
      origin?.timetable.advance(storyTime);
    },
  };
  // Each call of a binding allocates memory for its time argument, so a binding with nothing to do is left out.
  const hasRanges = animations.some(({ during }) => during) || posed.some(({ window }) => window.from > -Infinity);
  return [
    ...(hasRanges || cuts.length > 0 ? [advance] : []),
    ...(clips?.bindings ?? []),
    ...tracks,
    ...(clips?.bindEndsOfKeys() ?? []),
    ...(origin ? [...cuts, origin] : []),
    refresh,
  ];
}

/** A path such as `Sun.shadow.camera.far` leads through several objects, and a change may matter to any of them. */
function forEachStep([owner, steps]: PropertyPath, visit: (holder: object, step: string) => void): void {
  let holder: unknown = owner;
  for (const step of steps) {
    if (typeof holder !== 'object' || holder === null) return;
    visit(holder, step);
    holder = Reflect.get(holder, step);
  }
}
