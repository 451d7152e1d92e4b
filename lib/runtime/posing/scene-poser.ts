import {
  type BindContext,
  type Binding,
  NumberBox,
  type PropertyTrack,
  reasonOf,
  suggest,
  type Timeline,
  timelineWith,
  type Warning,
} from '../../core/index.js';
import { BUILT_IN_BINDERS } from '../tracks/built-in.js';
import { KeyBatch } from './key-batch.js';
import { bindProperty, findProperty, KeyBinding, splitPath } from './property-binding.js';
import { isObject } from './property-writers.js';
import { SpatialPose, type SpatialScene } from './spatial-scene.js';
import type { BindingTools, Stage } from './stage.js';

type Step = Binding | KeyBatch<KeyBinding>;

/** The stage of a director with no `bind`. Only the game's own tracks that need no target are posed. */
const NO_STAGE: Stage = { bindTimeline: (_, tools) => tools.bindTracks({ find: () => undefined, bindKeys: () => [] }) };

/** Binds a timeline to a scene at the first pose, and poses it until released. A binding that throws is dropped. */
export class ScenePoser {
  /** Undefined if no sound has a position. */
  readonly spatialScene: SpatialScene | undefined;

  /** Undefined until the first pose. */
  #bindings: Binding[] | undefined;
  /**
   * The bindings that have not thrown, in order. Neighbouring key bindings are combined into batches, which never
   * throw.
   */
  #steps: Step[] = [];
  readonly #time = new NumberBox();
  readonly #stage: Stage;
  /** The type of each binding's track. */
  readonly #types = new WeakMap<Binding, string>();
  /** Removes the shot that `previewShot` has left on the stage. */
  #dropPreview: (() => void) | undefined;

  constructor(
    private readonly timeline: Timeline,
    targets: object | undefined,
    private readonly warn: (warning: Warning) => void,
    /** The positions of an earlier version of the timeline with the same sound, which the mixer is still reading. */
    earlierPositions?: SpatialScene,
  ) {
    this.#stage = !targets ? NO_STAGE : 'bindTimeline' in targets ? (targets as Stage) : plainStage(targets);
    if (!timeline.audio.some(({ space }) => space)) return;
    this.spatialScene = earlierPositions ?? {
      listener: new SpatialPose(),
      sources: timeline.audio.map(({ space }) => new SpatialPose(space?.source)),
      zones: timeline.zones.map(({ centre }) => new SpatialPose(centre)),
    };
  }

  pose(storyTime: NumberBox): void {
    // The time is copied, because a binding may seek, and that would change the caller's `storyTime`.
    const time = this.#time;
    time.value = storyTime.value;
    if (!this.#bindings) {
      this.#takePreview()?.();
      this.#steps = inBatches((this.#bindings = this.#bind()), this.#drop);
    }
    const steps = this.#steps;
    for (let i = 0; i < steps.length; i++) {
      const step = steps[i]!;
      if (step instanceof KeyBatch) {
        step.pose(time);
        continue;
      }
      try {
        step.pose(time.value);
      } catch (cause) {
        steps.splice(i--, 1);
        this.#drop(step, cause);
      }
    }
  }

  /**
   * Makes the stage show the shot of a story time until the first pose. The scene is posed only to find that view, and
   * is put back at once, so the game may still add targets and change values. The game's own tracks are not run.
   */
  previewShot(storyTime: NumberBox): void {
    const { timeline } = this;
    if (timeline.cuts.length === 0 || !this.#stage.contents) return;
    const tracks = timeline.tracks.filter(({ type }) => type === 'property');
    const preview = new ScenePoser(timelineWith(timeline, { tracks }), this.#stage, () => undefined);
    preview.pose(storyTime);
    this.#dropPreview = preview.holdShot();
    preview.release(true);
  }

  /** Keeps the present shot on the stage until the returned function is called. Call this before `release`. */
  holdShot(): (() => void) | undefined {
    if (!this.#bindings) return this.#takePreview();
    const camera = this.#bindings.find((binding) => binding.holdShot !== undefined);
    try {
      return camera?.holdShot?.();
    } catch (cause) {
      this.#fail('The shot is not held', cause);
      return undefined;
    }
  }

  release(revert: boolean): void {
    this.#takePreview()?.();
    const bindings = this.#bindings ?? [];
    this.#steps = [];
    this.#bindings = undefined;
    for (const binding of bindings) {
      try {
        binding.release?.(revert);
      } catch (cause) {
        this.#fail(`The track "${this.#labelOf(binding)}" was not released`, cause, binding.label);
      }
    }
  }

  #takePreview(): (() => void) | undefined {
    const drop = this.#dropPreview;
    this.#dropPreview = undefined;
    return drop;
  }

  #bind(): Binding[] {
    const { warn } = this;
    const tools: BindingTools = {
      spatialScene: this.spatialScene,
      warn,
      suggest,
      splitPath,
      bindProperty: (track, owner, steps) => bindProperty(track, owner, steps, warn),
      bindTracks: (targets) => this.#bindTracks(targets),
    };
    try {
      return this.#stage.bindTimeline(this.timeline, tools);
    } catch (cause) {
      this.#fail('The scene is not posed', cause);
      return [];
    }
  }

  #bindTracks(targets: Pick<BindContext, 'find' | 'bindKeys'>): Binding[] {
    const { timeline, warn } = this;
    const bindNumber: BindContext['bindNumber'] = (target, valueAt) => targets.bindKeys(computedTrack(target, valueAt));
    const context: BindContext = { ...targets, timeline, warn, bindNumber };
    const binders = new Map([...BUILT_IN_BINDERS, ...timeline.trackTypes].map((binder) => [binder.type, binder]));
    return timeline.tracks.flatMap(({ type, compiled }) => {
      try {
        const bindings = [binders.get(type)?.bind?.(compiled, context) ?? []].flat();
        for (const binding of bindings) this.#types.set(binding, type);
        return bindings;
      } catch (cause) {
        this.#fail(`The track "${type}" is left out`, cause);
        return [];
      }
    });
  }

  readonly #drop = (binding: Binding, cause: unknown): void => {
    this.#fail(`The track "${this.#labelOf(binding)}" is left out`, cause, binding.label);
  };

  #labelOf(binding: Binding): string {
    return binding.label ?? this.#types.get(binding) ?? '';
  }

  #fail(consequence: string, cause: unknown, target?: string): void {
    this.warn({ code: 'bad-target', message: `${consequence}, because it threw: ${reasonOf(cause)}`, target, cause });
  }
}

/** A property track with no keys, whose value comes from a function. */
function computedTrack(target: string, valueAt: (storyTime: number) => number): PropertyTrack {
  const none = new Float64Array();
  return { target, valueType: 'number', times: none, width: 1, numbers: none, states: [], eases: [], valueAt };
}

function inBatches(bindings: readonly Binding[], drop: (binding: Binding, cause: unknown) => void): Step[] {
  const steps: (Binding | KeyBinding[])[] = [];
  for (const binding of bindings) {
    const last = steps.at(-1);
    if (!(binding instanceof KeyBinding)) steps.push(binding);
    else if (Array.isArray(last)) last.push(binding);
    else steps.push([binding]);
  }
  return steps.map((step) => (Array.isArray(step) ? new KeyBatch(step, drop) : step));
}

/** The stage for a `bind` that is a plain object. Targets are paths into that object. */
function plainStage(root: object): Stage {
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
