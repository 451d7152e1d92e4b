import {
  ALWAYS,
  type Binding,
  EPSILON,
  NumberBox,
  reasonOf,
  suggest,
  type Timeline,
  timelineWith,
  type Warning,
} from '../../core/index.js';
import type { Path } from '../paths/path.js';
import { bindTracks } from './bind-tracks.js';
import { plainStage } from './plain-stage.js';
import { PoseSchedule, type ScheduledBinding } from './pose-schedule.js';
import { bindProperty, splitPath } from './property-binding.js';
import { bindSoundPlaces } from './sound-places.js';
import { SpatialPose, type SpatialScene } from './spatial-scene.js';
import type { BindingTools, Stage } from './stage.js';
import type { WaitedTime } from './waited-time.js';
import { yieldToShots } from './yield-to-shots.js';

/** What a director adds to a timeline. */
interface PlaySettings {
  /** The path whose timeline is posed. */
  readonly path?: Path;
  readonly waited?: WaitedTime;
  /** What the stage has looked up in this play. */
  readonly lookups?: Map<object, unknown>;
  /** The positions of an earlier version of the timeline with the same stems, which the mixer is still reading. */
  readonly spatialScene?: SpatialScene | undefined;
}

/** The stage of a director with no `bind`. Only the game's own tracks that need no target are posed. */
const NO_STAGE: Stage = { bindTimeline: (_, tools) => tools.bindTracks({ find: () => undefined, bindKeys: () => [] }) };

/** Binds a timeline to a scene at the first pose, and poses it until released. A binding that throws is dropped. */
export class ScenePoser {
  /** Undefined if no sound has a position. */
  readonly spatialScene: SpatialScene | undefined;

  /** Undefined until the first pose. */
  #bindings: Binding[] | undefined;
  #schedule: PoseSchedule | undefined;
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
    private readonly play: PlaySettings = {},
  ) {
    this.#stage = !targets ? NO_STAGE : 'bindTimeline' in targets ? (targets as Stage) : plainStage(targets);
    if (!timeline.audio.some(({ space }) => space)) return;
    this.spatialScene = play.spatialScene ?? {
      listener: new SpatialPose(),
      sources: timeline.audio.map(({ space }) => new SpatialPose(space?.source)),
      zones: timeline.zones.map(({ centre }) => new SpatialPose(centre)),
    };
  }

  pose(storyTime: NumberBox): void {
    // The time is copied, because a binding may seek, and that would change the caller's `storyTime`.
    const time = this.#time;
    time.value = storyTime.value;
    if (this.#schedule?.isBehind(time)) this.release(true);
    if (!this.#schedule) {
      this.#takePreview()?.();
      const entries = this.#bind();
      this.#bindings = [...new Set(entries.map(({ binding }) => binding))];
      this.#schedule = new PoseSchedule(entries, this.#drop);
    }
    this.#schedule.pose(time);
  }

  /**
   * Takes over from the poser of a shorter path with the same past. The past is posed again, and then each target gets
   * back the value that it had, which the game may have changed.
   */
  continueFrom(before: ScenePoser): void {
    const started = before.#schedule?.started;
    const restores = Array.from(started ?? [], (binding) => binding.saveValues?.());
    before.release(true);
    if (started) this.pose(before.#time);
    for (const restore of restores) restore?.();
  }

  /** Remembers the pose that the scene has now. The result is the weight of that pose in each later one, from 1 to 0. */
  holdPose(): NumberBox | undefined {
    this.#schedule?.holdPose();
    return this.#schedule?.heldWeight;
  }

  /**
   * Makes the stage show the shot of a story time until the first pose. The scene is posed only to find that view, and
   * is put back at once, so the game may still add targets and change values. The game's own tracks are not run.
   */
  previewShot(storyTime: NumberBox): void {
    if (this.timeline.cuts.length === 0 || !this.#stage.contents) return;
    const preview = this.#posePreview(storyTime, undefined);
    this.#dropPreview = preview.holdShot();
    preview.release(true);
  }

  /** Finds where the sounds are at a story time, in the way that `previewShot` finds its view. There is no listener. */
  previewSounds(storyTime: NumberBox): SpatialScene | undefined {
    const { spatialScene } = this;
    if (!spatialScene || !this.#stage.contents) return undefined;
    this.#posePreview(storyTime, spatialScene).release(true);
    spatialScene.listener.isKnown = false;
    return spatialScene;
  }

  #posePreview(storyTime: NumberBox, spatialScene: SpatialScene | undefined): ScenePoser {
    const posed = this.timeline.posed.filter(({ type }) => type === 'property');
    const timeline = timelineWith(this.timeline, { posed });
    const preview = new ScenePoser(timeline, this.#stage, () => undefined, { spatialScene });
    preview.pose(storyTime);
    return preview;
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
    // A shot that has not started has changed nothing, and the game may have moved its objects since they were bound.
    const started = this.#schedule?.started;
    this.#bindings = this.#schedule = undefined;
    for (const binding of bindings) {
      try {
        binding.release?.(revert && started!.has(binding));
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

  #bind(): ScheduledBinding[] {
    const { timeline, warn, play } = this;
    /** A stage gets one stand-in for the tracks of a timeline with shots or jumps, since those have times of their own. */
    const standIns = new Map<Binding, ScheduledBinding[]>();
    const tools: BindingTools = {
      story: play.path?.story ?? timeline,
      spatialScene: this.spatialScene,
      oncePerPlay<Result>(key: object, lookUp: () => Result): Result {
        const result = (play.lookups?.get(key) as Result | undefined) ?? lookUp();
        play.lookups?.set(key, result);
        return result;
      },
      warn,
      suggest,
      splitPath,
      waitedBetween: (from, to) => play.waited?.between(from, to) ?? 0,
      bindProperty: (track, owner, steps) => bindProperty(track, owner, steps, warn),
      bindTracks: (targets) => {
        const onError = (type: string, cause: unknown): void => this.#fail(`The track "${type}" is left out`, cause);
        const entries = bindTracks(timeline, play.path, targets, warn, onError);
        for (const { binding, type } of entries) this.#types.set(binding, type);
        if (entries.every(({ window }) => window === ALWAYS)) return entries.map(({ binding }) => binding);
        const standIn = { pose: () => undefined };
        standIns.set(standIn, yieldToShots(entries));
        return [standIn];
      },
    };
    try {
      const places = this.spatialScene && bindSoundPlaces(timeline, this.spatialScene);
      const bindings = [...(places ? [places] : []), ...this.#stage.bindTimeline(timeline, tools)];
      return bindings.flatMap((binding) => standIns.get(binding) ?? scheduled(binding));
    } catch (cause) {
      this.#fail('The scene is not posed', cause);
      return [];
    }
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

function scheduled(binding: Binding): ScheduledBinding {
  const { during } = binding;
  return { binding, window: during ? { ...during, shift: 0, last: during.to - 2 * EPSILON } : ALWAYS };
}
