import type { BufferAttribute, Material, Object3D, PerspectiveCamera } from 'three';
import { ALWAYS } from '../../core/index.js';
import type { Binding, StoryRange } from '../../index.js';
import { DeformedMeshes } from './culling.js';
import { FrozenMatrices, goesStale, pathToRoot, TRANSFORM_PROPERTIES } from './frozen-matrices.js';
import { LENS_PROPERTIES } from './lens.js';
import { SceneUpdates } from './scene-updates.js';
import { Timetable } from './timetable.js';
import { Transparency } from './transparency.js';

const SHAPE_PROPERTIES = ['morphTargetInfluences', 'instanceMatrix', 'count'];

/**
 * Makes changed properties show in the picture, by updating matrices, projections, transparency and culling. Every kind
 * of track registers what it writes, and this binding is posed after the tracks.
 */
export class SceneRefresh implements Binding {
  readonly label = 'scene';
  readonly timetable = new Timetable<SceneUpdates>();
  /** The top of the tree that the root is in. */
  readonly scene: Object3D;
  readonly #updatesByRange = new Map<string, SceneUpdates>();
  readonly #keyedTransparent = new Set<Material>();
  readonly #deformed = new DeformedMeshes();
  /** For each moved node, whether three.js would leave its matrices stale. */
  readonly #moved = new Map<Object3D, boolean>();
  readonly #customTargets = new Set<Object3D>();
  #movedWhenSearched = 0;

  /** `roots` are the scene's root, and then the actors that are not under it. */
  constructor(private readonly roots: readonly Object3D[]) {
    this.scene = pathToRoot(roots[0]!).at(-1)!;
  }

  /**
   * Records that a track writes `holder[property]`, or a part of it, in a range of time. Call this before the property's
   * value is read.
   */
  add(holder: object, property: string, during: StoryRange): void {
    if ('updateProjectionMatrix' in holder && LENS_PROPERTIES.includes(property))
      addOnce(this.#updatesIn(during).lenses, holder as PerspectiveCamera);
    else if ('isObject3D' in holder) this.#addNode(holder as Object3D, property, during);
    else if ('isMaterial' in holder && property === 'opacity')
      this.#updatesIn(during).transparency.add(holder as Material);
    else if ('isMaterial' in holder && property === 'transparent') this.#keyedTransparent.add(holder as Material);
    else if ('isBufferAttribute' in holder && property === 'array')
      addOnce(this.#updatesIn(during).attributes, holder as BufferAttribute);
  }

  /** Records an object that a game's own track has asked for. The track may change it, or anything under it. */
  addCustomTarget(object: object): void {
    const node = object as Object3D;
    if (!('isObject3D' in object) || this.#customTargets.has(node)) return;
    this.#customTargets.add(node);
    node.traverse((part) => {
      if (this.#addMoved(part)) this.#updatesIn(ALWAYS).matrices.watch(part);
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
    const { current } = this.timetable;
    for (let i = 0; i < current.length; i++) current[i]!.item.update();
  }

  release(revert: boolean): void {
    this.findSkins();
    const started = [...this.#updatesByRange.values()].filter(({ hasStarted }) => hasStarted);
    for (const updates of started) updates.update();
    if (revert) for (const { transparency } of started) transparency.revert();
    this.#deformed.release();
  }

  #addNode(node: Object3D, property: string, during: StoryRange): void {
    if (SHAPE_PROPERTIES.includes(property)) this.#deformed.add(node);
    const movesNode = property === 'matrix' || TRANSFORM_PROPERTIES.includes(property);
    if (!movesNode || !this.#addMoved(node)) return;
    const { matrices } = this.#updatesIn(during);
    if (property === 'matrix') matrices.addMatrix(node);
    else matrices.addMoved(node);
  }

  /** Returns whether the node's matrices need updates. */
  #addMoved(node: Object3D): boolean {
    if (!this.#moved.has(node)) this.#moved.set(node, goesStale(node, this.scene));
    return this.#moved.get(node)!;
  }

  #updatesIn(during: StoryRange): SceneUpdates {
    const key = `${during.from} ${during.to}`;
    if (!this.#updatesByRange.has(key)) {
      const updates = new SceneUpdates(new FrozenMatrices(this.scene), new Transparency(this.#keyedTransparent));
      this.#updatesByRange.set(key, updates);
      this.timetable.add(updates, during);
    }
    return this.#updatesByRange.get(key)!;
  }
}

function addOnce<Item>(list: Item[], item: Item): void {
  if (!list.includes(item)) list.push(item);
}
