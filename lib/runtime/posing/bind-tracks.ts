import {
  type BindContext,
  type Binding,
  castName,
  type PosedTrack,
  type PropertyTrack,
  startsIn,
  type StoryRange,
  type Timeline,
  type Warning,
} from '../../core/index.js';
import type { Path } from '../paths/path.js';
import { BUILT_IN_BINDERS } from '../tracks/built-in.js';
import type { TrackTargets } from './stage.js';
import type { TrackEntry } from './yield-to-shots.js';

interface TrackBinding extends TrackEntry {
  /** The type of the binding's track. */
  readonly type: string;
}

/**
 * Binds the posed tracks of a timeline, in order. If the timeline is that of a `path`, a track may come in several
 * parts. Each part of a property track has keys of its own, and the parts of any other track share their bindings.
 */
export function bindTracks(
  timeline: Timeline,
  path: Path | undefined,
  targets: TrackTargets,
  warn: (warning: Warning) => void,
  onError: (type: string, cause: unknown) => void,
): TrackBinding[] {
  const binders = new Map([...BUILT_IN_BINDERS, ...timeline.trackTypes].map((binder) => [binder.type, binder]));
  const keyed = new Set<Binding>();
  const shared = new Map<number, readonly Binding[]>();

  const spans = new Map<number, StoryRange>();
  for (const { part, window } of timeline.posed)
    if (part !== undefined) spans.set(part, { from: spans.get(part)?.from ?? window.from, to: window.to });

  function bind({ type, compiled, casts, part, window }: PosedTrack): readonly Binding[] {
    const bindKeys: BindContext['bindKeys'] = (track) => {
      const cast = casts.length > 0 ? withTarget(track, castName(track.target, casts)) : track;
      const bindings = targets.bindKeys(cast, part === undefined ? window : spans.get(part)!);
      for (const binding of bindings) keyed.add(binding);
      return bindings;
    };
    const context: BindContext = {
      // A game's own track has the story's times, and a mouth follows the sound of the path.
      timeline: type === 'mouth' ? timeline : (path?.story ?? timeline),
      warn,
      find: (name) => targets.find(castName(name, casts)),
      bindKeys,
      bindNumber: (target, valueAt) => bindKeys(computedTrack(target, valueAt)),
      isPlayed(time) {
        if (!path || part === undefined) return true;
        const storyTime = time + path.story.posed[part]!.window.shift;
        return path.legs.some(({ from, to, fork }) => startsIn(storyTime, { from, to: fork ? to : Infinity }));
      },
    };
    try {
      return [binders.get(type)?.bind?.(compiled, context) ?? []].flat();
    } catch (cause) {
      onError(type, cause);
      return [];
    }
  }

  const entries: TrackBinding[] = [];
  timeline.posed.forEach((track, index) => {
    const { type, window, part: order = index } = track;
    if (type === 'property' || !shared.has(order)) shared.set(order, bind(track));
    for (const binding of shared.get(order)!) {
      const before = entries.at(-1);
      const isAfterKeys =
        !before || keyed.has(before.binding) || before.window.from !== window.from || before.window.to !== window.to;
      if (targets.refresh && !keyed.has(binding) && isAfterKeys)
        entries.push({ binding: targets.refresh, window, order, type });
      entries.push({ binding, window, order, type });
    }
  });
  return entries;
}

function withTarget(track: PropertyTrack, target: string): PropertyTrack {
  return target === track.target ? track : { ...track, target };
}

/** A property track with no keys, whose value comes from a function. */
function computedTrack(target: string, valueAt: (storyTime: number) => number): PropertyTrack {
  const none = new Float64Array();
  return { target, valueType: 'number', times: none, width: 1, numbers: none, states: [], eases: [], valueAt };
}
