import { type Material, type Mesh, type Object3D, PropertyBinding } from 'three';
import type { LookupTools, Warning } from '../../index.js';
import { pathToRoot } from './frozen-matrices.js';

/** Finds things under a root by name: as the artist typed it (`Door.001`), or as a loader changed it (`Door001`). */
export class SceneNames {
  /**
   * Objects by their names in the glTF file. These are searched first, because GLTFLoader may give a node's name to a
   * group, and add a number to the name of the node itself.
   */
  readonly #byNameInFile = new Map<string, Set<Object3D>>();
  readonly #byName = new Map<string, Set<Object3D>>();
  readonly #materials = new Map<string, Set<Material>>();

  constructor(
    root: Object3D,
    private readonly otherTargets: Readonly<Record<string, object>>,
    private readonly tools: LookupTools,
    gameCamera?: Object3D,
  ) {
    let unnamedCamera: Object3D | undefined;
    root.traverse((object) => {
      if ('isCamera' in object && object.name === '' && object !== gameCamera) unnamedCamera ??= object;
      add(this.#byName, object.name, object);
      add(this.#byNameInFile, nameInFile(object), object);
      for (const material of [(object as Partial<Mesh>).material ?? []].flat())
        add(this.#materials, material.name, material);
    });
    // The studio and the command-line tool call a model's unnamed camera "Camera", so that name must work here too.
    if (unnamedCamera && !this.#byName.has('Camera')) add(this.#byName, 'Camera', unnamedCamera);
  }

  /** Returns the one object with a name. If there is not exactly one, it warns that `subject` is left out. */
  findObject(name: string, subject: string): Object3D | undefined {
    const objects = this.#objects(name);
    if (objects.length === 0) this.#warnOfMissing(name, subject, this.#objectNames(), { target: name });
    return this.#requireUnique(objects, name, subject, name);
  }

  /** Splits a property track's target into an owner and a path. A name may have dots, so the longest name wins. */
  findOwner(target: string): { readonly owner: object; readonly path: string } | undefined {
    const subject = `The track "${target}"`;
    const splits = [...target.matchAll(/[.[]/g)].map((match) => match.index).reverse();
    for (const split of splits) {
      const name = target.slice(0, split);
      const [step = ''] = this.tools.splitPath(target.slice(split));
      const extra = Object.hasOwn(this.otherTargets, name) ? [this.otherTargets[name]!] : [];
      const groups = [extra, this.#objects(name), [...(this.#materials.get(name) ?? [])]].filter(
        (group) => group.length > 0,
      );
      // A mesh and its material may share a name. In "Cube.01.scale", 01 is part of the name and not a property.
      const owners: readonly object[] | undefined =
        groups.find(([first]) => step in first!) ?? (/^\d+$/.test(step) ? undefined : groups[0]);
      if (!owners) continue;
      const owner = this.#requireUnique(owners, name, subject, target);
      return owner && { owner, path: target.slice(split) };
    }
    // Numbers after a dot are taken as part of the name, the way that Blender numbers its copies.
    const name = /^[^.[]*(\.\d+)?/.exec(target)![0];
    const known = [...this.#objectNames(), ...this.#materials.keys(), ...Object.keys(this.otherTargets)];
    const message = `${subject} is left out: name a property too, such as "${target}.position.y".`;
    if (splits.length > 0) this.#warnOfMissing(name, subject, known, { target, missingObject: name });
    else this.tools.warn({ code: 'bad-target', message, target });
    return undefined;
  }

  /** Returns all objects with a name. `Parent/Child` finds only those named `Child` somewhere under `Parent`. */
  #objects(name: string): Object3D[] {
    const direct = this.#byNameInFile.get(name) ?? this.#byName.get(name);
    const slash = name.lastIndexOf('/');
    if (direct ?? slash < 0) return [...(direct ?? this.#byName.get(PropertyBinding.sanitizeNodeName(name)) ?? [])];

    const parents = this.#objects(name.slice(0, slash));
    const last = name.slice(slash + 1);
    const candidates = new Set([...this.#objects(last), ...(this.#byName.get(last) ?? [])]);
    return [...candidates].filter((object) => ancestors(object).some((ancestor) => parents.includes(ancestor)));
  }

  #objectNames(): string[] {
    return [...this.#byNameInFile.keys(), ...this.#byName.keys()];
  }

  #requireUnique<Found extends object>(
    found: readonly Found[],
    name: string,
    subject: string,
    target: string,
  ): Found | undefined {
    if (found.length <= 1) return found[0];
    const paths = found.flatMap((item) => ('isObject3D' in item ? ancestors(item as unknown as Object3D) : []));
    const unique = paths.map((parent) => `${parent.name}/${name}`).find((path) => this.#objects(path).length === 1);
    const fix = unique ? `Rename one, or say which by its parent. Did you mean "${unique}"?` : 'Rename all but one.';
    const message = `${subject} is left out: the name "${name}" is not unique, ${found.length} things have it. ${fix}`;
    this.tools.warn({ code: 'ambiguous-target', message, target });
    return undefined;
  }

  #warnOfMissing(name: string, subject: string, known: readonly string[], fields: Partial<Warning>): void {
    const message = `${subject} is left out: nothing in the scene is named "${name}".${this.tools.suggest(name, known)}`;
    this.tools.warn({ code: 'missing-target', message, ...fields });
  }
}

function add<Item>(index: Map<string, Set<Item>>, name: string, item: Item): void {
  if (name !== '') index.set(name, (index.get(name) ?? new Set<Item>()).add(item));
}

/** The object's name in the glTF file, which GLTFLoader keeps in `userData`. Empty if the game has renamed it. */
function nameInFile({ name, userData }: Object3D): string {
  const original: unknown = userData.name;
  if (typeof original !== 'string') return '';
  return [name, name.replace(/_\d+$/, '')].includes(PropertyBinding.sanitizeNodeName(original)) ? original : '';
}

function ancestors(object: Object3D): Object3D[] {
  return pathToRoot(object).slice(1);
}
