/** The scene that a director is bound to. three.js objects are recognised by flags such as `isCamera`, not by class. */
import { type AnimationSource, listClips, nodesUnder, type Timeline } from '../../../core/index.js';
import type { DirectorOptions, Stage } from '../../../runtime/index.js';
import type { SceneContents } from '../edits/add-track-or-item.js';
import { type AnyObject, keyValueOf, partsOf, type Property } from './keyable-properties.js';
import { TargetFinder } from './target-finder.js';

interface SceneObject {
  readonly name: string;
  readonly type: string;
  readonly parent: SceneObject | null;
  readonly children: readonly SceneObject[];
  readonly userData: AnyObject;
  readonly isCamera?: boolean;
}

/** A named object of the scene, or one of the game's extra targets. */
export interface SceneNode {
  readonly name: string;
  readonly kind: string;
  readonly object: object;
  readonly children: readonly SceneNode[];
}

/** A snapshot of the scene's tree of objects. */
export class SceneTree implements SceneContents {
  readonly roots: readonly SceneNode[];
  /** The value for the compiler's `animations` option. */
  readonly animations: readonly AnimationSource[];
  readonly targets: TargetFinder;
  /** All nodes by name. */
  readonly nodes = new Map<string, SceneNode>();
  readonly #extras: AnyObject;

  /** `story` gives the timeline that the scene is posed for. */
  constructor(bind: DirectorOptions['bind'], story?: () => Timeline) {
    const { contents } = (bind ?? {}) as Partial<Stage>;
    const extras = contents?.targets ?? (bind && !('bindTimeline' in bind) ? (bind as AnyObject) : {});
    const objects = contents ? (nodesUnder(contents.root as SceneObject) as SceneObject[]) : [];
    const counts = new Map<string, number>();
    for (const object of objects) counts.set(nameOf(object), (counts.get(nameOf(object)) ?? 0) + 1);
    const nodesAt = (object: SceneObject, parent: string | undefined): SceneNode[] => {
      const own = nameOf(object);
      const name = counts.get(own)! > 1 && parent !== undefined ? `${parent}/${own}` : own;
      const children = object.children.flatMap((child) => nodesAt(child, own === '' ? parent : name));
      return own === '' ? children : [this.#add({ name, kind: object.type, object, children })];
    };
    this.roots = [
      ...(contents ? nodesAt(contents.root as SceneObject, undefined) : []),
      ...Object.entries(extras).map(([name, object]) =>
        this.#add({ name, kind: '', object: Object(object) as object, children: [] }),
      ),
    ];
    this.animations = contents ? [...contents.animations, contents.root as SceneObject] : [];
    this.targets = new TargetFinder(bind, story);
    this.#extras = extras;
  }

  get objects(): string[] {
    return [...this.nodes.keys()];
  }

  get cameras(): string[] {
    return this.objects.filter((name) => (this.nodes.get(name)!.object as SceneObject).isCamera);
  }

  get clips(): string[] {
    return [...new Set(listClips(this.animations).map(({ clip }) => clip.name))];
  }

  propertiesOf({ name, object }: SceneNode): Property[] {
    const extra = Object.hasOwn(this.#extras, name) ? keyValueOf(this.#extras[name]) : undefined;
    const whole = extra === undefined ? [] : [{ label: name, target: name, value: extra }];
    const read = (field: string): unknown => this.targets.valueAt([object, [field]]);
    return typeof this.#extras[name] === 'string' ? whole : [...whole, ...partsOf(object, name, read)];
  }

  read(target: string): unknown {
    const { path } = this.targets.find(target).properties[0]!;
    return path && keyValueOf(this.targets.valueAt(path));
  }

  #add(node: SceneNode): SceneNode {
    this.nodes.set(node.name, node);
    return node;
  }
}

/** The name to show. If the glTF loader only cleaned up the name from the modelling tool, this is the original name. */
function nameOf({ name, userData: { name: typed } }: SceneObject): string {
  return typeof typed === 'string' && typed.replace(/\s/g, '_').replace(/[[\].:/]/g, '') === name ? typed : name;
}
