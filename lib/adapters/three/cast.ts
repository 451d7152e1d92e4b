import { type Object3D, PropertyBinding } from 'three';
import { isObject3D, isWithin, NameIndex } from './name-index.js';

/** The option `cast`: for a name in the document, an object or an object's name. */
export type CastOption = Readonly<Record<string, object | string>>;

/** A name in the document, and what plays it. */
export interface Role {
  readonly name: string;
  /** What the game passed for the role. */
  readonly given: object | string;
  /** The things that `given` means. The role is played only if there is exactly one. */
  readonly matches: readonly object[];
  /** The one match, if that is an object of a scene. */
  readonly actor: Object3D | undefined;
  /** Another object that has the role's name, and that the actor replaces. */
  readonly standIn: Object3D | undefined;
}

/** The roles of one play. An `Object3D` among the stage's `targets` is a role too. */
export class Cast {
  readonly roles: readonly Role[];
  readonly actors: readonly Object3D[];
  /** The actors and all that is under them. An actor may be outside the scene. */
  readonly index: NameIndex;
  readonly #byName = new Map<string, Role>();

  constructor(
    cast: CastOption,
    targets: Readonly<Record<string, object>>,
    readonly scene: NameIndex,
  ) {
    const entries = [...Object.entries(targets).filter(([, target]) => isObject3D(target)), ...Object.entries(cast)];
    for (const [name, given] of entries) {
      // A name is looked up in the scene and never among the roles, so that two actors can swap.
      const matches = typeof given === 'string' ? findByName(given, targets, scene) : [given];
      const actor = matches.length === 1 && isObject3D(matches[0]) ? matches[0] : undefined;
      const [namesake, second] = scene.objects(name);
      const standIn = second || namesake === actor ? undefined : namesake;
      this.#byName.set(name, { name, given, matches, actor, standIn });
    }
    this.roles = [...this.#byName.values()];
    this.actors = [...new Set(this.roles.flatMap(({ actor }) => actor ?? []))];
    this.index = new NameIndex(this.actors);
    for (const role of this.roles) {
      const loadedName = PropertyBinding.sanitizeNodeName(role.name);
      if (!this.#byName.has(loadedName)) this.#byName.set(loadedName, role);
    }
  }

  /** The role with a name, as the artist typed it or as a loader changed it. */
  roleOf(name: string): Role | undefined {
    return this.#byName.get(name);
  }

  /** Lists `root`, and the actors that are not under it. */
  withActorsOutside(root: Object3D): Object3D[] {
    return [root, ...this.actors.filter((actor) => !isWithin(actor, root))];
  }

  /** Whether a node is an actor, or a part of one. */
  includes(node: Object3D): boolean {
    return this.actors.some((actor) => isWithin(node, actor));
  }
}

function findByName(name: string, targets: Readonly<Record<string, object>>, scene: NameIndex): object[] {
  if (Object.hasOwn(targets, name)) return [targets[name]!];
  const objects = scene.objects(name);
  return objects.length > 0 ? objects : scene.materials(name);
}

/** Throws if the option `cast` has the wrong shape. The names in it are checked later, when a play starts. */
export function checkCast(cast: unknown): void {
  if (typeof cast !== 'object' || cast === null || Symbol.iterator in cast || isObject3D(cast))
    throw new TypeError('The option "cast" must be a plain object of roles, such as { Speaker: npc }.');
  for (const [role, given] of Object.entries(cast as Record<string, unknown>)) {
    const mistake = mistakeIn(given);
    if (mistake) throw new TypeError(`The option "cast" gives the role "${role}" ${mistake}`);
  }
}

function mistakeIn(given: unknown): string | undefined {
  const fix = 'Pass one object, or the name of one.';
  if (typeof given === 'string') return given === '' ? `an empty name. ${fix}` : undefined;
  if (given === undefined || given === null) return `to ${String(given)}. ${fix}`;
  if (typeof given !== 'object') return `to a ${typeof given}. ${fix}`;
  if (Array.isArray(given)) return `to a list. ${fix}`;
  if ('then' in given) return 'to a promise. Await it, and pass the object.';
  const isModel = !isObject3D(given) && 'scene' in given && 'animations' in given;
  return isModel ? 'to a loaded glTF file. Pass its "scene".' : undefined;
}
