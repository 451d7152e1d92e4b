/**
 * Keeps three.js from culling the meshes that a play deforms. Three.js culls a mesh, and its shadow, by a bounding sphere
 * that it works out once, and bones, morph targets and instances can carry the vertices out of that sphere. Measuring it in
 * every frame would be slow. So such a mesh is not culled during the play, and afterwards its sphere is grown to hold the
 * pose that is left.
 */
import { type InstancedMesh, Matrix4, Mesh, type Object3D, type SkinnedMesh, Sphere, Vector3 } from 'three';
import { pathToRoot, worldMatrixOf } from './frozen-matrices.js';

/** How many plays keep each mesh from being culled. Plays may overlap, and the last to end turns culling on again. */
const playCounts = /* @__PURE__ */ new WeakMap<Object3D, number>();

/** The meshes that one play deforms. */
export class DeformedMeshes {
  /** `before` bounds the pose before the play, to which the game's own animation is likely to return. */
  readonly #meshes = new Map<Mesh, { readonly before: Sphere | undefined; readonly isCounted: boolean }>();

  /** Turns off culling for a mesh, points or a line, and ignores other objects. Call this before the first pose. */
  add(mesh: Object3D): void {
    if (!hasGeometry(mesh) || this.#meshes.has(mesh)) return;
    const isCounted = mesh.frustumCulled || playCounts.has(mesh);
    this.#meshes.set(mesh, { before: isSkinned(mesh) ? sphereAroundSkin(mesh) : undefined, isCounted });
    if (isCounted) playCounts.set(mesh, (playCounts.get(mesh) ?? 0) + 1);
    mesh.frustumCulled = false;
  }

  /** Adds each skinned mesh under `root` that does not move as one piece with all its bones. */
  addSkins(root: Object3D, moved: Pick<ReadonlySet<Object3D>, 'has'>): void {
    const movedAncestorOf = (node: Object3D): Object3D | undefined => pathToRoot(node).find((each) => moved.has(each));
    root.traverse((node) => {
      if (!isSkinned(node)) return;
      const moving = movedAncestorOf(node);
      // In the `detached` bind mode, a parent that the mesh shares with its bones moves the mesh twice.
      const isRigid = node.bindMode === 'attached' || !moving;
      if (!isRigid || node.skeleton.bones.some((bone) => movedAncestorOf(bone) !== moving)) this.add(node);
    });
  }

  /** Restores culling, and grows each mesh's bounds to fit its pose. Call this after the last pose and any revert. */
  release(): void {
    for (const [mesh, { isCounted }] of this.#meshes) {
      if (!isCounted) continue;
      const others = playCounts.get(mesh)! - 1;
      if (others > 0) playCounts.set(mesh, others);
      else playCounts.delete(mesh);
      mesh.frustumCulled = others === 0;
    }
    for (const [mesh, { before }] of this.#meshes) growBounds(mesh, before);
    this.#meshes.clear();
  }
}

function hasGeometry(node: Object3D): node is Mesh {
  return 'geometry' in node;
}

function isSkinned(node: Object3D): node is SkinnedMesh {
  return 'isSkinnedMesh' in node && Boolean((node as Partial<SkinnedMesh>).skeleton);
}

/** Grows a mesh's bounds to hold its pose. They never shrink, since the game may have set them for its own clips. */
function growBounds(mesh: Mesh, before: Sphere | undefined): void {
  growAroundMorphs(mesh);
  if (!isSkinned(mesh) && !('isInstancedMesh' in mesh)) return;
  const bounded = mesh as Pick<InstancedMesh, 'boundingSphere' | 'boundingBox' | 'computeBoundingSphere'>;
  const earlier = bounded.boundingSphere?.clone();
  if (isSkinned(mesh)) bounded.boundingSphere = sphereAroundSkin(mesh);
  else bounded.computeBoundingSphere();
  for (const sphere of [earlier, before]) if (sphere) bounded.boundingSphere!.union(sphere);
  // Rays are tested against the box too. Three.js measures it again when something asks for it.
  bounded.boundingBox = null;
}

/**
 * Grows a geometry's bounds to hold its morphed vertices. This is needed only if a weight is negative or the weights
 * add up to more than 1, because three.js's own bounds cover the other cases.
 */
function growAroundMorphs(mesh: Mesh): void {
  const { geometry, morphTargetInfluences: weights = [] } = mesh;
  if (weights.every((weight) => weight >= 0) && weights.reduce((sum, weight) => sum + weight, 0) <= 1) return;
  if (!geometry.boundingSphere) geometry.computeBoundingSphere();
  const vertex = new Vector3();
  for (let index = 0; index < (geometry.attributes.position?.count ?? 0); index++) {
    // A skinned mesh's own method would apply its bones as well.
    Mesh.prototype.getVertexPosition.call(mesh, index, vertex);
    geometry.boundingSphere!.expandByPoint(vertex);
    geometry.boundingBox?.expandByPoint(vertex);
  }
}

/**
 * Returns a sphere around the present pose, in the mesh's own space. It transforms the geometry's sphere by each bone,
 * and merges the results. A skinned vertex is a weighted mean of its bones' transforms, so it lies inside. This costs
 * one step for each bone, while three.js's tighter sphere costs several for each vertex.
 */
function sphereAroundSkin(mesh: SkinnedMesh): Sphere {
  const { geometry, skeleton, bindMatrix } = mesh;
  if (!geometry.boundingSphere) geometry.computeBoundingSphere();
  const toMesh = (mesh.bindMode === 'attached' ? worldMatrixOf(mesh) : bindMatrix).clone().invert();
  const [whole, part, matrix] = [new Sphere(), new Sphere(), new Matrix4()];
  skeleton.bones.forEach((bone, index) => {
    matrix.copy(toMesh).multiply(worldMatrixOf(bone)).multiply(skeleton.boneInverses[index]!).multiply(bindMatrix);
    whole.union(part.copy(geometry.boundingSphere!).applyMatrix4(matrix));
  });
  return whole;
}
