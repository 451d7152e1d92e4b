import type { Binding, BindingTools } from '../../index.js';
import { bindPropertyTrack } from './bind-properties.js';
import type { SceneNames } from './scene-names.js';
import type { SceneRefresh } from './scene-refresh.js';

/** Binds property tracks, mouths and the game's own tracks, in the document's order. */
export function bindTracks(
  targets: Readonly<Record<string, object>>,
  names: SceneNames,
  refresh: SceneRefresh,
  tools: BindingTools,
): Binding[] {
  const keyed = new Set<Binding>();
  const bindings = tools.bindTracks({
    find(name) {
      const found = Object.hasOwn(targets, name) ? targets[name] : names.findObject(name, `The track of "${name}"`);
      if (found) refresh.addLent(found);
      return found;
    },
    bindKeys(track) {
      const bound = bindPropertyTrack(track, names, refresh, tools);
      for (const binding of bound) keyed.add(binding);
      return bound;
    },
  });
  // A game's own track may read the world positions and projections that the clips and keys before it have changed.
  const refreshEarly: Binding = { label: refresh.label, pose: () => refresh.pose() };
  return bindings.flatMap((binding, index) =>
    !keyed.has(binding) && (index === 0 || keyed.has(bindings[index - 1]!)) ? [refreshEarly, binding] : binding,
  );
}
