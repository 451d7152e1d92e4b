import type { Object3D } from 'three';
import { castName } from '../../core/index.js';
import type { AnimationTrack, LookupTools, Warning } from '../../index.js';
import { Cast, type CastOption, type Role } from './cast.js';
import { pathToRoot } from './frozen-matrices.js';
import { isObject3D, isWithin, NameIndex, splitAtLastSlash } from './name-index.js';

/** Finds what a name in a document means: a role of the cast, or else something under the root. */
export class SceneNames {
  readonly cast: Cast;
  readonly #scene: NameIndex;
  readonly #castsOfShots = new Map<string, Cast>();

  constructor(
    root: Object3D,
    private readonly otherTargets: Readonly<Record<string, object>>,
    private readonly tools: LookupTools,
    gameCamera?: Object3D,
    private readonly castOption: CastOption = {},
  ) {
    this.#scene = new NameIndex([root], gameCamera);
    this.cast = new Cast(castOption, otherTargets, this.#scene);
  }

  /** The cast with the roles of a shot added, for the names that the compiler cannot change: those inside clips. */
  castOfShot(casts: AnimationTrack['casts'] = []): Cast {
    if (casts.length === 0) return this.cast;
    const key = JSON.stringify(casts);
    if (!this.#castsOfShots.has(key)) {
      const entries = casts.flatMap(Object.keys).map((role): [string, object | string] => {
        const name = castName(role, casts);
        const [actor, second] = this.#objects(name);
        return [role, actor && !second ? actor : name];
      });
      const roles = Object.fromEntries(entries);
      // The shot's own roles come first, and win.
      const option = { ...roles, ...this.castOption, ...roles };
      this.#castsOfShots.set(key, new Cast(option, this.otherTargets, this.#scene));
    }
    return this.#castsOfShots.get(key)!;
  }

  /** Returns the one object with a name. If there is not exactly one, it warns that `subject` is left out. */
  findObject(name: string, subject: string): Object3D | undefined {
    const objects = this.#objects(name);
    if (objects.length === 0) this.#warnOfMissing(name, subject, this.#objectNames(), { target: name });
    return this.#requireUnique(objects, name, subject, name);
  }

  /** Does the same as {@link findObject}, and also finds the roles and `targets` that are not objects of a scene. */
  findAnything(name: string, subject: string): object | undefined {
    return this.#givenByGame(name)[0] ?? this.findObject(name, subject);
  }

  /** Splits a property track's target into an owner and a path. A name may have dots, so the longest name wins. */
  findOwner(target: string): { readonly owner: object; readonly name: string; readonly path: string } | undefined {
    const subject = `The track "${target}"`;
    const splits = [...target.matchAll(/[.[]/g)].map((match) => match.index).reverse();
    for (const split of splits) {
      const name = target.slice(0, split);
      const [step = ''] = this.tools.splitPath(target.slice(split));
      const groups = [this.#givenByGame(name), this.#objects(name), this.#materials(name)].filter(
        (group) => group.length > 0,
      );
      // A mesh and its material may share a name. In "Cube.01.scale", 01 is part of the name and not a property.
      const owners: readonly object[] | undefined =
        groups.find(([first]) => step in first!) ?? (/^\d+$/.test(step) ? undefined : groups[0]);
      if (!owners) continue;
      const owner = this.#requireUnique(owners, name, subject, target);
      return owner && { owner, name, path: target.slice(split) };
    }
    // Numbers after a dot are taken as part of the name, the way that Blender numbers its copies.
    const name = /^[^.[]*(\.\d+)?/.exec(target)![0];
    const known = [...this.#objectNames(), ...this.#scene.materialNames, ...Object.keys(this.otherTargets)];
    const message = `${subject} is left out: name a property too, such as "${target}.position.y".`;
    if (splits.length > 0) this.#warnOfMissing(name, subject, known, { target, missingObject: name });
    else this.tools.warn({ code: 'bad-target', message, target });
    return undefined;
  }

  /** The object at which the path to `found` starts: `Ada`, for `Ada/Head`. It is `found` if `name` is not a path. */
  startOfPath(name: string, found: Object3D): Object3D {
    if (!this.#scene.isPath(name)) return found;
    const [parentName] = splitAtLastSlash(name);
    const parent = this.#objects(parentName).find((each) => isWithin(found, each));
    return parent ? this.startOfPath(parentName, parent) : found;
  }

  #objects(name: string): Object3D[] {
    const { cast } = this;
    const role = cast.roleOf(name);
    if (role) return role.actor ? [role.actor] : [];
    if (!this.#scene.isPath(name)) {
      // Characters that are cloned from one model have the same bone names. A bare name then means the actor's bone.
      const inScene = this.#scene.objects(name);
      const inCast = inScene.length === 1 ? [] : cast.index.objects(name);
      return inCast.length === 1 || inScene.length === 0 ? inCast : inScene;
    }
    const [parentName, childName] = splitAtLastSlash(name);
    const parents = this.#objects(parentName);
    const actor = cast.roleOf(childName)?.actor;
    if (actor && parents.some((parent) => isWithin(actor.parent, parent))) return [actor];
    return [...new Set([this.#scene, cast.index].flatMap((index) => index.objectsUnder(parents, childName)))];
  }

  #materials(name: string): object[] {
    if (this.cast.roleOf(name)) return [];
    const inScene = this.#scene.materials(name);
    return inScene.length > 0 ? inScene : this.cast.index.materials(name);
  }

  /** A list of the one thing that the game passed for a name in `cast` or in `targets`, or an empty list. */
  #givenByGame(name: string): readonly object[] {
    const role = this.cast.roleOf(name);
    if (role) return role.matches.length === 1 ? role.matches : [];
    return Object.hasOwn(this.otherTargets, name) ? [this.otherTargets[name]!] : [];
  }

  #objectNames(): string[] {
    return [...this.cast.roles.map(({ name }) => name), ...this.#scene.objectNames];
  }

  #requireUnique<Found extends object>(
    found: readonly Found[],
    name: string,
    subject: string,
    target: string,
  ): Found | undefined {
    if (found.length <= 1) return found[0];
    const message = `${subject} is left out: ${this.#explainAmbiguous(found, name)}`;
    this.tools.warn({ code: 'ambiguous-target', message, target });
    return undefined;
  }

  #explainAmbiguous(found: readonly object[], name: string): string {
    const parents = found.flatMap((item) => (isObject3D(item) ? pathToRoot(item).slice(1) : []));
    const unique = parents.map((parent) => `${parent.name}/${name}`).find((path) => this.#objects(path).length === 1);
    const fix = unique ? `Rename one, or say which by its parent. Did you mean "${unique}"?` : 'Rename all but one.';
    return `the name "${name}" is not unique, ${found.length} things have it. ${fix}`;
  }

  #warnOfMissing(name: string, subject: string, known: readonly string[], fields: Partial<Warning>): void {
    const role = this.cast.roleOf(name) ?? this.cast.roleOf(name.split('/')[0]!);
    const [code, reason] = role
      ? this.#explainRole(role, name)
      : (['missing-target', `nothing in the scene is named "${name}".${this.tools.suggest(name, known)}`] as const);
    this.tools.warn({ code, message: `${subject} is left out: ${reason}`, ...fields });
  }

  /** Says why there is no object for `name`, which is a role or a path that starts with one. */
  #explainRole({ name: role, given, matches, actor }: Role, name: string): [Warning['code'], string] {
    const start = `the cast gives the role "${role}" to`;
    if (typeof given === 'string' && matches.length === 0) {
      const hint = this.tools.suggest(given, this.#scene.objectNames);
      return ['missing-target', `${start} "${given}", but nothing in the scene has that name.${hint}`];
    }
    if (typeof given === 'string' && matches.length > 1)
      return ['ambiguous-target', `${start} "${given}", but ${this.#explainAmbiguous(matches, given)}`];
    if (!actor) return ['bad-target', `${start} something that is not an Object3D. Cast an object of the scene.`];
    const part = name.slice(role.length + 1);
    const hint = this.tools.suggest(part, new NameIndex([actor]).objectNames);
    const who = actor.name ? `"${actor.name}"` : 'an unnamed object';
    return ['missing-target', `${start} ${who}, which has nothing named "${part}".${hint}`];
  }
}
