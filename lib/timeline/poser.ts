import { reasonOf, type Warning } from '../time/warning.js';
import { bindProperty, splitPath } from './property-binding.js';
import type { Binding, BindingTools, Stage } from './stage.js';
import { suggest } from './suggest.js';
import type { Timeline } from './timeline.js';

/** Holds a scene from the first pose until it is released. A binding that throws is dropped, and the rest play. */
export class Poser {
  #bindings: Binding[] | undefined;
  readonly #stage: Stage | undefined;

  constructor(
    private readonly timeline: Timeline,
    targets: Stage | object | undefined,
    private readonly warn: (warning: Warning) => void,
  ) {
    this.#stage = !targets || 'bindTimeline' in targets ? targets : plainStage(targets);
  }

  pose(storyTime: number): void {
    const bindings = (this.#bindings ??= this.#bind());
    for (let i = 0; i < bindings.length; i++) {
      try {
        bindings[i]!.pose(storyTime);
      } catch (cause) {
        this.#fail(`The track "${bindings.splice(i--, 1)[0]!.label}" is left out`, cause);
      }
    }
  }

  release(restore: boolean): void {
    const bindings = this.#bindings ?? [];
    this.#bindings = undefined;
    for (const binding of bindings) {
      try {
        binding.release(restore);
      } catch (cause) {
        this.#fail(`The track "${binding.label}" was not restored`, cause);
      }
    }
  }

  #bind(): Binding[] {
    const { warn } = this;
    const tools: BindingTools = {
      warn,
      suggest,
      splitPath,
      bindProperty: (track, owner, steps) => bindProperty(track, owner, steps, warn),
    };
    try {
      return this.#stage?.bindTimeline(this.timeline, tools) ?? [];
    } catch (cause) {
      this.#fail('The scene is not posed', cause);
      return [];
    }
  }

  #fail(consequence: string, cause: unknown): void {
    this.warn({ code: 'bad-target', message: `${consequence}, because it threw: ${reasonOf(cause)}`, cause });
  }
}

/** Targets are paths into a plain object. */
function plainStage(root: object): Stage {
  return {
    bindTimeline(timeline, tools) {
      if (timeline.animations.length > 0 || timeline.cuts.length > 0) {
        const message = 'Animation and camera tracks are left out: they need a scene. Pass bind: bindScene(scene).';
        tools.warn({ code: 'bad-target', message });
      }
      return timeline.properties.flatMap((track) => tools.bindProperty(track, root, splitPath(track.target)) ?? []);
    },
  };
}
