/** Follows the places of sound that change from shot to shot: the source of a shared stem, and the reverb zones. */
import {
  type AudioTrack,
  type Binding,
  ClipClock,
  EPSILON,
  NumberBox,
  type ObjectOrPoint,
  searchFor,
  type StoryRange,
  type TimeMap,
  type Timeline,
} from '../../core/index.js';
import type { SpatialScene } from './spatial-scene.js';

/**
 * A silent stem moves to the place of its next clip this many seconds before that clip starts. The picture follows what
 * is heard, so a move at the very start would be late by the output latency.
 */
const LEAD_SECONDS = 0.25;

/** A value that changes at some times. `values` has one more entry than `times`: the first is for the time before them. */
interface Steps<Value> {
  readonly times: Float64Array;
  readonly values: readonly Value[];
}

/** Returns the binding to pose before those of the stage, or undefined if no place changes. */
export function bindSoundPlaces({ audio, zones, map }: Timeline, scene: SpatialScene): Binding | undefined {
  const sources = audio.flatMap((stem, index) =>
    stem.clips.some(({ source }) => source !== undefined)
      ? { pose: scene.sources[index]!, ...sourcesOf(stem, map) }
      : [],
  );
  const rooms = zones.flatMap(({ during }, index) =>
    during ? { pose: scene.zones[index]!, ...presenceOf(during) } : [],
  );
  if (sources.length + rooms.length === 0) return undefined;
  const time = new NumberBox();
  return {
    label: 'space',
    pose(storyTime) {
      time.value = storyTime + EPSILON;
      for (let i = 0; i < sources.length; i++) {
        const { pose, times, values } = sources[i]!;
        pose.setSource(values[searchFor(times, time) + 1]);
      }
      for (let i = 0; i < rooms.length; i++) {
        const { pose, times, values } = rooms[i]!;
        pose.isPresent = values[searchFor(times, time) + 1]!;
      }
    },
  };
}

function sourcesOf({ mode, clips, space }: AudioTrack, map: TimeMap): Steps<ObjectOrPoint | undefined> {
  const clock = new ClipClock(mode, map);
  const sorted = [...clips].sort((a, b) => a.at - b.at);
  const times = Float64Array.from(sorted.slice(1), (clip, before) => {
    const start = clock.startOf(clip);
    return Math.min(start, Math.max(start - LEAD_SECONDS, clock.endOf(sorted[before]!)));
  });
  return { times, values: sorted.map(({ source = space?.source }) => source ?? undefined) };
}

function presenceOf(ranges: readonly StoryRange[]): Steps<boolean> {
  const changes = ranges.flatMap(({ from, to }) => [
    { at: from, change: 1 },
    { at: to, change: -1 },
  ]);
  changes.sort((a, b) => a.at - b.at);
  let count = 0;
  const values = [false, ...changes.map(({ change }) => (count += change) > 0)];
  return { times: Float64Array.from(changes, ({ at }) => at), values };
}
