/** What a director is bound to, as the editor sees it. three.js's objects are known by their marks, not by their classes. */
import type { DirectorOptions } from '../director/options.js';
import { type AnimationSource, listClips } from '../timeline/clip-choice.js';
import { findProperty, splitPath } from '../timeline/property-binding.js';
import type { Stage } from '../timeline/stage.js';
import type { Cast } from './edits/add.js';
import { keyValueOf, type Loose, partsOf, type Property } from './properties.js';

interface SceneObject {
  readonly name: string;
  readonly type: string;
  readonly parent: SceneObject | null;
  readonly children: readonly SceneObject[];
  readonly userData: Loose;
  readonly isCamera?: boolean;
}

/** As much of three.js's Euler and Quaternion as turns one into the other. */
interface Turn {
  clone(): Turn;
  fromArray(parts: readonly number[]): Turn;
  setFromEuler(angles: Turn): Turn;
  setFromQuaternion(turn: Turn): Turn;
}

/** Something that a target can start with. */
export interface Subject {
  readonly name: string;
  readonly kind: string;
  readonly object: object;
  readonly children: readonly Subject[];
}

/** A look at the scene as it is now. */
export class Scene implements Cast {
  readonly subjects: readonly Subject[];
  /** For the compiler's option of that name. */
  readonly animations: readonly AnimationSource[];
  readonly #extras: Loose;
  readonly #byName = new Map<string, Subject>();

  constructor(bind: DirectorOptions['bind']) {
    const { contents } = (bind ?? {}) as Partial<Stage>;
    const extras = contents?.targets ?? (bind && !('bindTimeline' in bind) ? (bind as Loose) : {});
    const objects = contents ? flatten(contents.root as SceneObject) : [];
    const counts = new Map<string, number>();
    for (const object of objects) counts.set(nameOf(object), (counts.get(nameOf(object)) ?? 0) + 1);
    const subjectsAt = (object: SceneObject, parent: string | undefined): Subject[] => {
      const own = nameOf(object);
      const name = counts.get(own)! > 1 && parent !== undefined ? `${parent}/${own}` : own;
      const children = object.children.flatMap((child) => subjectsAt(child, own === '' ? parent : name));
      return own === '' ? children : [this.#add({ name, kind: object.type, object, children })];
    };
    this.subjects = [
      ...(contents ? subjectsAt(contents.root as SceneObject, undefined) : []),
      ...Object.entries(extras).map(([name, object]) =>
        this.#add({ name, kind: '', object: Object(object) as object, children: [] }),
      ),
    ];
    this.animations = contents ? [...contents.animations, contents.root as SceneObject] : [];
    this.#extras = extras;
  }

  get objects(): string[] {
    return [...this.#byName.keys()];
  }

  get cameras(): string[] {
    return this.objects.filter((name) => (this.#byName.get(name)!.object as SceneObject).isCamera);
  }

  get clips(): string[] {
    return [...new Set(listClips(this.animations).map(({ clip }) => clip.name))];
  }

  subject(name: string): Subject | undefined {
    return this.#byName.get(name);
  }

  propertiesOf({ name, object }: Subject): Property[] {
    const extra = Object.hasOwn(this.#extras, name) ? keyValueOf(this.#extras[name]) : undefined;
    const whole = extra === undefined ? [] : [{ label: name, target: name, value: extra, parts: undefined }];
    return typeof this.#extras[name] === 'string' ? whole : [...whole, ...partsOf(object, name)];
  }

  /**
   * An object's `rotation` and its `quaternion` are one thing, and a track of either would overrule a track of the other.
   * So a key of one goes to the other, if only that `hasTrack`.
   */
  keyFor(target: string, value: unknown, hasTrack: (target: string) => boolean): [target: string, value: unknown] {
    const [, name = '', field, axis] = /^(.*)\.(rotation|quaternion)(?:\.([xyzw]))?$/.exec(target) ?? [];
    const other = `${name}.${field === 'rotation' ? 'quaternion' : 'rotation'}`;
    const object = this.#byName.get(name)?.object as Partial<Record<'rotation' | 'quaternion', Turn>> | undefined;
    if (!object?.rotation || !object.quaternion || hasTrack(target) || !hasTrack(other)) return [target, value];
    const [angles, turn] = [object.rotation.clone(), object.quaternion.clone()];
    const given = field === 'rotation' ? angles : turn;
    if (axis) Object.assign(given, { [axis]: value });
    else given.fromArray(value as number[]);
    return [other, keyValueOf(field === 'rotation' ? turn.setFromEuler(angles) : angles.setFromQuaternion(turn))];
  }

  read(target: string): unknown {
    const [name] = this.objects.filter((each) => target.startsWith(each)).sort((a, b) => b.length - a.length);
    if (name === undefined) return undefined;
    const owner = Object.hasOwn(this.#extras, name) ? this.#extras[name] : this.#byName.get(name)!.object;
    const steps = splitPath(target.slice(name.length));
    const readFrom = (object: unknown): unknown =>
      keyValueOf(findProperty(target, object as object, steps, () => undefined)?.value);
    // A lens property, such as `fov`, may belong to a camera under the named object.
    const camera = Object.hasOwn(this.#extras, name)
      ? undefined
      : flatten(owner as SceneObject).find(({ isCamera }) => isCamera);
    return readFrom(owner) ?? (camera && readFrom(camera));
  }

  #add(subject: Subject): Subject {
    this.#byName.set(subject.name, subject);
    return subject;
  }
}

function flatten(object: SceneObject): SceneObject[] {
  return [object, ...object.children.flatMap(flatten)];
}

/** As the artist typed it, if the loader has only taken out what it does not allow. */
function nameOf({ name, userData: { name: typed } }: SceneObject): string {
  return typeof typed === 'string' && typed.replace(/\s/g, '_').replace(/[[\].:/]/g, '') === name ? typed : name;
}
