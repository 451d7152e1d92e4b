import {
  type Binding,
  EPSILON,
  INSTANT,
  lastAtOrBelow,
  NumberBox,
  searchFor,
  type TrackWindow,
} from '../../core/index.js';
import { KeyBatch } from './key-batch.js';
import { KeyBinding } from './property-binding.js';

/** A binding, and when it is posed. One binding may have several entries, for windows that do not overlap. */
export interface ScheduledBinding {
  readonly binding: Binding;
  readonly window: TrackWindow;
}

/** Neighbouring key bindings are combined into batches, which never throw. */
type Step = Binding | KeyBatch<KeyBinding>;

/** Neighbouring bindings that have the same window. */
interface Group {
  readonly window: TrackWindow;
  readonly bindings: Binding[];
  /** Made when the group is first posed. A binding that has thrown is removed. */
  steps: Step[] | undefined;
}

/**
 * Poses each binding in its window, so that a frame costs only as much as the shots that it shows.
 *
 * A binding whose window has ended leaves its last pose behind. The schedule therefore poses the scene at each such end
 * that it has passed since the last frame, in order. A seek ahead then gives what playing gives. The schedule cannot go
 * back over the start or the end of a window: for that, the scene is put back and bound again.
 */
export class PoseSchedule {
  /** While a crossfade lasts: the weight of the pose that `holdPose` has remembered. */
  readonly heldWeight = new NumberBox();
  readonly #groups: Group[] = [];
  /** The starts and the ends of the windows, in order. They divide time into intervals. */
  readonly #edges: Float64Array;
  /** The groups to pose in each interval. The interval at an index ends at the edge with that index. */
  readonly #intervals: Group[][];
  #interval = 0;
  readonly #time = new NumberBox();
  readonly #ownTime = new NumberBox();
  readonly #dropped = new Set<Binding>();
  #blends: Map<Binding, ((weight: number) => void) | undefined> | undefined;

  constructor(
    entries: readonly ScheduledBinding[],
    /** Is told once of each binding that throws. */
    private readonly onError: (binding: Binding, cause: unknown) => void,
  ) {
    const edges = (this.#edges = edgesOf(entries));
    const edgeAt = (time: number): number => (Number.isFinite(time) ? edges[lastAtOrBelow(edges, time)]! : time);
    for (const { binding, window: exact } of entries) {
      const window = { ...exact, from: edgeAt(exact.from), to: edgeAt(exact.to) };
      const last = this.#groups.at(-1);
      if (last && isSameWindow(last.window, window)) last.bindings.push(binding);
      else this.#groups.push({ window, bindings: [binding], steps: undefined });
    }
    this.#intervals = Array.from({ length: this.#edges.length + 1 }, () => []);
    for (const group of this.#groups) {
      const { from, to } = group.window;
      const last = to === Infinity ? this.#edges.length : lastAtOrBelow(this.#edges, to);
      for (let index = lastAtOrBelow(this.#edges, from) + 1; index <= last; index++)
        this.#intervals[index]!.push(group);
    }
  }

  /** The bindings that have been posed. */
  get started(): Set<Binding> {
    return new Set(this.#groups.flatMap(({ bindings, steps }) => (steps ? bindings : [])));
  }

  /** Whether a time lies before the interval of the last pose. */
  isBehind(storyTime: NumberBox): boolean {
    return this.#interval > 0 && Math.max(0, storyTime.value) + INSTANT < this.#edges[this.#interval - 1]!;
  }

  pose(storyTime: NumberBox): void {
    const time = this.#time;
    // A wait at 0 is posed just before 0. It shows the first shot all the same, as there is nothing else to show.
    time.value = Math.max(0, storyTime.value) + INSTANT;
    for (const target = searchFor(this.#edges, time) + 1; this.#interval < target; this.#interval++) {
      time.value = this.#edges[this.#interval]!;
      this.#poseGroups(true);
    }
    time.value = storyTime.value;
    this.#poseGroups(false);
  }

  /** Remembers the values that the scene has now, and blends them into each pose for as long as `heldWeight` is above 0. */
  holdPose(): void {
    const bindings = this.#groups.flatMap((group) => group.bindings);
    this.#blends = new Map(bindings.map((binding) => [binding, binding.holdPose?.()]));
    this.heldWeight.value = 1;
  }

  /** Poses the present interval at `#time`. If that `isEnd` of the interval, only the last poses of windows matter. */
  #poseGroups(isEnd: boolean): void {
    const groups = this.#intervals[this.#interval]!;
    const now = this.#time.value;
    let hasEnding = false;
    for (let index = 0; isEnd && index < groups.length; index++) hasEnding ||= groups[index]!.window.to === now;
    if (isEnd && !hasEnding) return;
    if (this.heldWeight.value <= 0) this.#blends = undefined;
    for (let index = 0; index < groups.length; index++) {
      const group = groups[index]!;
      const { from, to, shift, last } = group.window;
      if (isEnd && to === now) this.#ownTime.value = last;
      else this.#ownTime.value = Math.max(from, isEnd ? now - 2 * EPSILON : now) - shift;
      this.#poseSteps((group.steps ??= this.#stepsOf(group.bindings)), isEnd);
    }
  }

  #poseSteps(steps: Step[], isEnd: boolean): void {
    const time = this.#ownTime;
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index]!;
      try {
        if (step instanceof KeyBatch) step.pose(time);
        else step.pose(time.value);
        if (this.#blends && !isEnd) this.#blend(step);
      } catch (cause) {
        steps.splice(index--, 1);
        this.#drop(step as Binding, cause);
      }
    }
  }

  #blend(step: Step): void {
    for (const binding of step instanceof KeyBatch ? step.properties : [step])
      this.#blends!.get(binding)?.(this.heldWeight.value);
  }

  #stepsOf(bindings: readonly Binding[]): Step[] {
    const steps: (Binding | KeyBinding[])[] = [];
    for (const binding of bindings) {
      const last = steps.at(-1);
      if (this.#dropped.has(binding)) continue;
      if (!(binding instanceof KeyBinding)) steps.push(binding);
      else if (Array.isArray(last)) last.push(binding);
      else steps.push([binding]);
    }
    return steps.map((step) => (Array.isArray(step) ? new KeyBatch(step, this.#drop) : step));
  }

  readonly #drop = (binding: Binding, cause: unknown): void => {
    this.#dropped.add(binding);
    this.onError(binding, cause);
  };
}

/** Edges that differ only by a rounding error count as one, or that error would decide whose last pose stays. */
function edgesOf(entries: readonly ScheduledBinding[]): Float64Array {
  const times = Float64Array.from(
    entries.flatMap(({ window }) => [window.from, window.to]).filter(Number.isFinite),
  ).sort();
  return times.filter((time, index) => index === 0 || time - times[index - 1]! > EPSILON / 10);
}

function isSameWindow(a: TrackWindow, b: TrackWindow): boolean {
  return a.from === b.from && a.to === b.to && a.shift === b.shift && a.last === b.last;
}
