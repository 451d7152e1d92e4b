/** Finds the values in a scene that a target writes, so that the studio can tell when two targets overlap. */
import { suggest, type Timeline } from '../../../core/index.js';
import {
  findProperty,
  isObject,
  type LookupTools,
  type PropertyPath,
  type SceneLookup,
  splitPath,
  type Stage,
} from '../../../runtime/index.js';
import { ANGLES, isRotatable, type Rotatable } from './object-rotation.js';

/** A property of the scene, or one component of it. */
export interface FoundProperty {
  /** The same for all targets that can overwrite one another, such as `position` and `position.x`. */
  readonly group: unknown;
  /** The names of the components that the target writes, in the order in which a key lists them. */
  readonly components: readonly string[];
  /** The components of the group that the target overwrites. For a quaternion, these are all three Euler angles. */
  readonly slots: readonly string[];
  /** Whether a key holds a list or a colour, and not one component. */
  readonly isWhole: boolean;
  /** Set for the rotation of an object. */
  readonly rotation?: { readonly form: 'rotation' | 'quaternion'; readonly object: Rotatable | undefined };
  /** Undefined for a target that the scene does not have. */
  readonly path?: PropertyPath;
  /** Undefined for a target that the scene does not have. */
  readonly place?: { readonly parent: Record<string, unknown>; readonly name: string };
}

export interface FoundTarget {
  /** There is always at least one. For a target that the scene does not have, it is guessed from the name. */
  readonly properties: readonly FoundProperty[];
  /** The warning that a play would give about the target. */
  readonly warning: string | undefined;
}

const AXES = ['x', 'y', 'z', 'w'];
const CHANNELS = ['r', 'g', 'b'];
const USUAL_COMPONENTS = new Map(
  Object.entries({ position: ANGLES, scale: ANGLES, rotation: ANGLES, quaternion: AXES, color: CHANNELS }),
);

/** Finds the scene properties that targets write. Results are cached, so a changed scene needs a new finder. */
export class TargetFinder {
  readonly #targets = new Map<string, FoundTarget>();
  readonly #clips = new Map<string, FoundProperty[]>();
  readonly #tools: LookupTools = { suggest, splitPath, warn: ({ message }) => (this.#warning ??= message) };
  #lookup: SceneLookup | undefined;
  #warning: string | undefined;

  /** `bind` is the director's option of that name. */
  constructor(
    private readonly bind: object | undefined,
    /** Gives the timeline that the scene is posed for. */
    private readonly story?: () => Timeline,
  ) {}

  find(target: string): FoundTarget {
    if (!this.#targets.has(target)) {
      this.#warning = undefined;
      const isPlain = this.bind !== undefined && !('bindTimeline' in this.bind);
      const paths = isPlain ? [[this.bind, splitPath(target)] as const] : this.#scene?.findProperties(target);
      const found = (paths ?? []).flatMap((path) => this.#describe(target, path) ?? []);
      this.#targets.set(target, {
        properties: found.length > 0 ? found : [guessProperty(target)],
        warning: this.#warning,
      });
    }
    return this.#targets.get(target)!;
  }

  /** A property's present value as its keys hold it. On a stage with an origin, that is relative to the origin. */
  valueAt(path: PropertyPath): unknown {
    const [owner, steps] = this.#keyValuePath(path);
    return steps.reduce<unknown>((holder, step) => (isObject(holder) ? holder[step] : undefined), owner);
  }

  /** An object's present rotation as its keys hold it. */
  rotationOf(object: Rotatable): Rotatable {
    return this.#keyValuePath([object, ['rotation']])[0] as Rotatable;
  }

  findObject(name: string): object | undefined {
    return this.#scene?.findObject(name);
  }

  /** The properties that an animation clip moves. Their slots are only those that the clip changes. */
  findAnimated(clip: string, target: string | undefined): readonly FoundProperty[] {
    const key = JSON.stringify([clip, target]);
    if (!this.#clips.has(key)) {
      const moved = (this.#scene?.findAnimated(clip, target) ?? []).flatMap(({ path, indices }) => {
        const found = indices.length > 0 ? this.#describe(clip, path) : undefined;
        if (!found || found.rotation?.form === 'quaternion') return found ?? [];
        return { ...found, slots: found.slots.filter((_, index) => indices.includes(index)) };
      });
      this.#clips.set(key, moved);
    }
    return this.#clips.get(key)!;
  }

  get #scene(): SceneLookup | undefined {
    return (this.#lookup ??= (this.bind as Partial<Stage> | undefined)?.contents?.lookUp(this.#tools));
  }

  #keyValuePath(path: PropertyPath): PropertyPath {
    return (this.story && this.#scene?.findKeyValue?.(path, this.story())) ?? path;
  }

  #describe(target: string, [owner, steps]: PropertyPath): FoundProperty | undefined {
    const found = findProperty(target, owner, steps, (warning) => this.#tools.warn(warning));
    const name = steps.at(-1);
    if (!found || name === undefined) return undefined;
    const { parent, value } = found;
    const whole = isObject(value) ? componentsOf(value) : [];
    const isWhole = whole.length > 0;
    const [group, components] = isWhole ? [value, whole] : [parent, [name]];
    const property = {
      group,
      components,
      slots: components,
      isWhole,
      path: [owner, steps] as const,
      place: { parent, name },
    };
    const [form] = steps;
    return isRotatable(owner) && name !== 'order' ? withRotation(property, form, owner.quaternion, owner) : property;
  }
}

/** The slots that both properties write. */
export function sharedSlots(a: FoundProperty, b: FoundProperty): string[] {
  return a.group === b.group ? a.slots.filter((slot) => b.slots.includes(slot)) : [];
}

function componentsOf(value: Record<string, unknown>): string[] {
  if (Array.isArray(value)) return Object.keys(value);
  const [axes, channels] = [AXES, CHANNELS].map((names) => names.filter((name) => typeof value[name] === 'number'));
  return axes!.length > 0 ? axes! : channels!;
}

/** Guesses a property from the target's name. The property is not in this scene, but the game's scene may have it. */
function guessProperty(target: string): FoundProperty {
  const [, owner, name = '', component] = /^(.*?)\.(\w+)(?:\.([xyzwrgb]))?$/.exec(target) ?? [];
  const usual = USUAL_COMPONENTS.get(name);
  if (!usual) return { group: target, components: [''], slots: [''], isWhole: false };
  const components = component === undefined ? usual : [component];
  const property = { group: `${owner!}.${name}`, components, slots: components, isWhole: component === undefined };
  return withRotation(property, name, `${owner!}.rotation`);
}

/** An object's `rotation` and its `quaternion` overwrite one another, so they share a group. */
function withRotation(property: FoundProperty, form: unknown, group: unknown, object?: Rotatable): FoundProperty {
  if (form !== 'rotation' && form !== 'quaternion') return property;
  return {
    ...property,
    group,
    slots: form === 'quaternion' ? ANGLES : property.components,
    rotation: { form, object },
  };
}
