import { Matrix4, type Object3D } from 'three';

export const TRANSFORM_PROPERTIES = ['position', 'rotation', 'quaternion', 'scale', 'pivot'];

const IDENTITY = /* @__PURE__ */ new Matrix4();

/** A node that a game's own track may move, and its transform when the track was bound. */
type WatchedNode = { readonly node: Object3D } & Pick<Object3D, 'position' | 'quaternion' | 'scale'>;

/**
 * Updates the matrices of the nodes that a play moves, where three.js would not. To save time, a game may *freeze* a
 * matrix by turning off `matrixAutoUpdate` or `matrixWorldAutoUpdate`. Both flags keep their values. In a scene that
 * leaves them on, this class costs nothing.
 */
export class FrozenMatrices {
  /** The moved nodes whose local matrix is frozen. */
  readonly #needsUpdateMatrix: Object3D[] = [];
  /** The moved nodes whose world matrix, or that of a node under them, three.js would leave stale. */
  readonly #stale = new Set<Object3D>();
  readonly #watched: WatchedNode[] = [];
  /** The topmost of the stale nodes, and the nodes at or under them whose `matrixWorldAutoUpdate` is off. */
  #plan: { readonly tops: readonly Object3D[]; readonly frozen: readonly Object3D[] } | undefined;

  /** `scene` is the top of the tree that is drawn. */
  constructor(private readonly scene: Object3D) {}

  /** Records that a track writes the node's position, rotation or scale. Call this before they are read. */
  addMoved(node: Object3D): void {
    decomposeManualMatrix(node);
    if (!node.matrixAutoUpdate && !this.#needsUpdateMatrix.includes(node)) this.#needsUpdateMatrix.push(node);
    this.addMatrix(node);
  }

  /** Records that a track writes the node's local matrix. */
  addMatrix(node: Object3D): void {
    if (this.#stale.has(node) || !goesStale(node, this.scene)) return;
    this.#stale.add(node);
    this.#plan = undefined;
  }

  /**
   * Watches a node that a game's own track uses, and starts to update its matrices once it moves. The class waits for a
   * move because the track may only read the node, or may write the matrices itself.
   */
  watch(node: Object3D): void {
    const { position, quaternion, scale } = node;
    this.#watched.push({ node, position: position.clone(), quaternion: quaternion.clone(), scale: scale.clone() });
  }

  update(): void {
    this.#checkWatched();
    const composed = this.#needsUpdateMatrix;
    for (let i = 0; i < composed.length; i++) composed[i]!.updateMatrix();
    const { tops, frozen } = (this.#plan ??= this.#makePlan());
    // Unfreeze the nodes briefly and let three.js update them, because cameras and skinned meshes compute other
    // matrices from their world matrix.
    for (let i = 0; i < frozen.length; i++) frozen[i]!.matrixWorldAutoUpdate = true;
    for (let i = 0; i < tops.length; i++) {
      tops[i]!.updateWorldMatrix(true, false);
      tops[i]!.updateMatrixWorld(true);
    }
    for (let i = 0; i < frozen.length; i++) frozen[i]!.matrixWorldAutoUpdate = false;
  }

  #checkWatched(): void {
    const watched = this.#watched;
    for (let i = watched.length - 1; i >= 0; i--) {
      const { node, position, quaternion, scale } = watched[i]!;
      if (node.position.equals(position) && node.quaternion.equals(quaternion) && node.scale.equals(scale)) continue;
      watched.splice(i, 1);
      if (!node.matrixAutoUpdate) this.#needsUpdateMatrix.push(node);
      this.addMatrix(node);
    }
  }

  #makePlan(): { tops: Object3D[]; frozen: Object3D[] } {
    const stale = this.#stale;
    const tops = [...stale].filter((node) => !pathToRoot(node).some((other) => other !== node && stale.has(other)));
    return { tops, frozen: tops.flatMap(frozenUnder) };
  }
}

/**
 * Whether a move of the node would not show: a matrix is frozen, or the node is outside the scene, as a light's `target`
 * may be.
 */
export function goesStale(node: Object3D, scene: Object3D): boolean {
  const path = pathToRoot(node);
  if (!node.matrixAutoUpdate || path.at(-1) !== scene) return true;
  return [...path, ...frozenUnder(node)].some(({ matrixWorldAutoUpdate }) => !matrixWorldAutoUpdate);
}

/** A node, its parent, and so on up to the root of its tree. */
export function pathToRoot(node: Object3D): Object3D[] {
  const path: Object3D[] = [];
  for (let next: Object3D | null = node; next; next = next.parent) path.push(next);
  return path;
}

/** The world matrix as it will be drawn. Three.js 0.160 would overwrite one that the game has frozen. */
export function worldMatrixOf(node: Object3D): Matrix4 {
  if (node.matrixWorldAutoUpdate) node.updateWorldMatrix(true, false);
  return node.matrixWorld;
}

/**
 * Copies a matrix that the game wrote by hand into the node's position, rotation and scale. Otherwise a track that
 * only turns the node would also send it to the origin.
 */
export function decomposeManualMatrix(node: Object3D): void {
  if (node.matrixAutoUpdate && node.matrixWorldAutoUpdate) return;
  if (node.matrixAutoUpdate) node.updateMatrix();
  const drawn = node.matrix.clone();
  const parentWorld = node.parent?.matrixWorld ?? IDENTITY;
  const hasOwnWorld = !node.matrixWorld.equals(IDENTITY) && !node.matrixWorld.equals(parentWorld);
  if (!node.matrixWorldAutoUpdate && hasOwnWorld && drawn.equals(IDENTITY))
    drawn.copy(parentWorld).invert().multiply(node.matrixWorld);
  if (drawn.equals(IDENTITY) || drawn.determinant() === 0) return;
  node.updateMatrix();
  if (node.matrix.equals(drawn)) return;
  drawn.decompose(node.position, node.quaternion, node.scale);
  node.matrix.copy(drawn);
}

function frozenUnder(root: Object3D): Object3D[] {
  const frozen: Object3D[] = [];
  root.traverse((node) => node.matrixWorldAutoUpdate || frozen.push(node));
  return frozen;
}
