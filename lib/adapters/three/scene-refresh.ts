import type { BufferAttribute, Material, Object3D, PerspectiveCamera } from 'three';
import type { Binding } from '../../index.js';
import { DeformedMeshes } from './culling.js';
import { FrozenMatrices, TRANSFORM_PROPERTIES } from './frozen-matrices.js';
import { LENS_PROPERTIES } from './lens.js';
import { Transparency } from './transparency.js';

const SHAPE_PROPERTIES = ['morphTargetInfluences', 'instanceMatrix', 'count'];

/**
 * Makes changed properties show in the picture, by updating matrices, projections, transparency and culling. Every kind
 * of track registers what it writes, and this binding is posed after the tracks.
 */
export class SceneRefresh implements Binding {
  readonly label = 'scene';
  readonly matrices: FrozenMatrices;

  readonly #lenses: PerspectiveCamera[] = [];
  readonly #attributes: BufferAttribute[] = [];
  readonly #transparency = new Transparency();
  readonly #deformed = new DeformedMeshes();
  readonly #moved = new Set<Object3D>();
  readonly #customTargets = new Set<Object3D>();
  #movedWhenSearched = 0;

  /** `roots` are the scene's root, and then the actors that are not under it. */
  constructor(private readonly roots: readonly Object3D[]) {
    this.matrices = new FrozenMatrices(roots[0]!);
  }

  /** Records that a track writes `holder[property]`, or a part of it. Call this before the property's value is read. */
  add(holder: object, property: string): void {
    if ('updateProjectionMatrix' in holder && LENS_PROPERTIES.includes(property))
      addOnce(this.#lenses, holder as PerspectiveCamera);
    else if ('isObject3D' in holder) this.#addNode(holder as Object3D, property);
    else if ('isMaterial' in holder && property === 'opacity') this.#transparency.add(holder as Material);
    else if ('isMaterial' in holder && property === 'transparent') this.#transparency.exclude(holder as Material);
    else if ('isBufferAttribute' in holder && property === 'array')
      addOnce(this.#attributes, holder as BufferAttribute);
  }

  /** Records every step of a path, because one such as `Sun.shadow.camera.far` leads through several objects. */
  addPath(owner: object, steps: readonly string[]): void {
    let holder: unknown = owner;
    for (const step of steps) {
      if (typeof holder !== 'object' || holder === null) return;
      this.add(holder, step);
      holder = Reflect.get(holder, step);
    }
  }

  /** Records an object that a game's own track has asked for. The track may change it, or anything under it. */
  addCustomTarget(object: object): void {
    const node = object as Object3D;
    if (!('isObject3D' in object) || this.#customTargets.has(node)) return;
    this.#customTargets.add(node);
    node.traverse((part) => {
      this.#moved.add(part);
      this.matrices.watch(part);
      if ('isInstancedMesh' in part || (part as { morphTargetInfluences?: unknown }).morphTargetInfluences)
        this.#deformed.add(part);
    });
  }

  /**
   * Turns off culling for the skinned meshes that the tracks deform. Call this after binding, before the first pose.
   */
  findSkins(): void {
    if (this.#moved.size === this.#movedWhenSearched) return;
    this.#movedWhenSearched = this.#moved.size;
    for (const root of this.roots) this.#deformed.addSkins(root, this.#moved);
  }

  pose(): void {
    // Search again, because a game's own track may have looked up a new object while it was being posed.
    this.findSkins();
    this.matrices.update();
    this.#transparency.update();
    const lenses = this.#lenses;
    for (let i = 0; i < lenses.length; i++) lenses[i]!.updateProjectionMatrix();
    const attributes = this.#attributes;
    for (let i = 0; i < attributes.length; i++) attributes[i]!.needsUpdate = true;
  }

  release(revert: boolean): void {
    this.pose();
    if (revert) this.#transparency.revert();
    this.#deformed.release();
  }

  #addNode(node: Object3D, property: string): void {
    if (SHAPE_PROPERTIES.includes(property)) this.#deformed.add(node);
    else if (property === 'matrix') this.matrices.addMatrix(node);
    else if (TRANSFORM_PROPERTIES.includes(property)) this.matrices.addMoved(node);
    if (property === 'matrix' || TRANSFORM_PROPERTIES.includes(property)) this.#moved.add(node);
  }
}

function addOnce<Item>(list: Item[], item: Item): void {
  if (!list.includes(item)) list.push(item);
}
