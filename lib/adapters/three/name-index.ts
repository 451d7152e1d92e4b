import { type Material, type Mesh, type Object3D, PropertyBinding } from 'three';

/** The objects and materials under some roots, by name: as the artist typed it, or as a loader changed it. */
export class NameIndex {
  /**
   * Objects by their names in the glTF file. These are searched first, because GLTFLoader may give a node's name to a
   * group, and add a number to the name of the node itself.
   */
  readonly #byNameInFile = new Map<string, Set<Object3D>>();
  readonly #byName = new Map<string, Set<Object3D>>();
  readonly #materials = new Map<string, Set<Material>>();

  constructor(roots: readonly Object3D[], gameCamera?: Object3D) {
    let unnamedCamera: Object3D | undefined;
    const addObject = (object: Object3D): void => {
      if ('isCamera' in object && object.name === '' && object !== gameCamera) unnamedCamera ??= object;
      add(this.#byName, object.name, object);
      add(this.#byNameInFile, nameInFile(object), object);
      const { material } = object as Partial<Mesh>;
      if (material) for (const each of [material].flat()) add(this.#materials, each.name, each);
    };
    for (const root of roots) root.traverse(addObject);
    // The studio and the command-line tool call a model's unnamed camera "Camera", so that name must work here too.
    if (unnamedCamera && !this.#byName.has('Camera')) add(this.#byName, 'Camera', unnamedCamera);
  }

  get objectNames(): string[] {
    return [...this.#byNameInFile.keys(), ...this.#byName.keys()];
  }

  get materialNames(): string[] {
    return [...this.#materials.keys()];
  }

  /** Whether a name is a path such as `Parent/Child`. It is not if an object has that whole name. */
  isPath(name: string): boolean {
    return name.includes('/') && !this.#byNameInFile.has(name) && !this.#byName.has(name);
  }

  /** Returns all objects with a name. `Parent/Child` finds only those named `Child` somewhere under `Parent`. */
  objects(name: string): Object3D[] {
    if (this.isPath(name)) {
      const [parent, child] = splitAtLastSlash(name);
      return this.objectsUnder(this.objects(parent), child);
    }
    return [...(this.#named(name) ?? [])];
  }

  objectsUnder(parents: readonly Object3D[], name: string): Object3D[] {
    const [named, loaded] = [this.#named(name), this.#byName.get(name)];
    const below = parents.flatMap((parent) => parent.children.flatMap(objectsIn));
    return [...new Set(below.filter((node) => named?.has(node) === true || loaded?.has(node)))];
  }

  materials(name: string): Material[] {
    return [...(this.#materials.get(name) ?? [])];
  }

  #named(name: string): Set<Object3D> | undefined {
    const exact = this.#byNameInFile.get(name) ?? this.#byName.get(name);
    return exact ?? this.#byName.get(PropertyBinding.sanitizeNodeName(name));
  }
}

export function splitAtLastSlash(path: string): [parent: string, child: string] {
  const slash = path.lastIndexOf('/');
  return [path.slice(0, slash), path.slice(slash + 1)];
}

export function isObject3D(value: unknown): value is Object3D {
  return (value as Partial<Object3D> | null | undefined)?.isObject3D === true;
}

/** An object and all the objects under it. */
export function objectsIn(root: Object3D): Object3D[] {
  const objects: Object3D[] = [];
  root.traverse((object) => objects.push(object));
  return objects;
}

/** Whether `node` is `ancestor`, or is somewhere under it. */
export function isWithin(node: Object3D | null, ancestor: Object3D): boolean {
  for (let next = node; next; next = next.parent) if (next === ancestor) return true;
  return false;
}

/** The object's name in the glTF file, which GLTFLoader keeps in `userData`. Empty if the game has renamed it. */
export function nameInFile({ name, userData }: Object3D): string {
  const original: unknown = userData.name;
  if (typeof original !== 'string') return '';
  return [name, name.replace(/_\d+$/, '')].includes(PropertyBinding.sanitizeNodeName(original)) ? original : '';
}

function add<Item>(index: Map<string, Set<Item>>, name: string, item: Item): void {
  if (name !== '') index.set(name, (index.get(name) ?? new Set<Item>()).add(item));
}
