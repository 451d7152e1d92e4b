/** What a director is bound to, as the editor sees it. three.js's objects are known by their marks, not by their classes. */
import { type AnimationSource, listClips } from '../../../core/index.js';
import type { DirectorOptions, Stage } from '../../../runtime/index.js';
import type { Cast } from '../edits/add.js';
import { keyValueOf, type Loose, partsOf, type Property } from './properties.js';
import { TargetFinder } from './target-finder.js';

interface SceneObject {
  readonly name: string;
  readonly type: string;
  readonly parent: SceneObject | null;
  readonly children: readonly SceneObject[];
  readonly userData: Loose;
  readonly isCamera?: boolean;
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
  readonly targets: TargetFinder;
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
    this.targets = new TargetFinder(bind);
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

  read(target: string): unknown {
    const { place } = this.targets.find(target).properties[0]!;
    return place && keyValueOf(place.parent[place.name]);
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
