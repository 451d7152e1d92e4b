import { Object3D, Quaternion, type Vector3 } from 'three';

/** A copy of a node's position and rotation. */
export class SavedPose {
  readonly #position: Vector3;
  readonly #quaternion: Quaternion;
  readonly #angles: Object3D['rotation'];

  constructor(private readonly node: Object3D) {
    this.#position = node.position.clone();
    this.#quaternion = node.quaternion.clone();
    this.#angles = node.rotation.clone();
  }

  get isCurrent(): boolean {
    return this.node.position.equals(this.#position) && this.node.quaternion.equals(this.#quaternion);
  }

  save(): void {
    this.#position.copy(this.node.position);
    this.#quaternion.copy(this.node.quaternion);
    this.#angles.copy(this.node.rotation);
  }

  restorePosition(to = this.node): void {
    to.position.copy(this.#position);
  }

  /** Several sets of Euler angles give one rotation, and a track that keys one angle relies on the other two. */
  restoreRotation(to = this.node): void {
    to.quaternion.copy(this.#quaternion);
    if (!to.rotation.equals(this.#angles)) to.rotation.copy(this.#angles);
  }

  restore(to = this.node): void {
    this.restorePosition(to);
    this.restoreRotation(to);
  }
}

/**
 * Where the document has put an object, relative to the origin. Tracks write to this and never to the object, so no
 * value is transformed twice. There is one for each object, which all stages share.
 */
export class AuthoredPose extends Object3D {
  /** The object's own pose from before plays moved it to an origin. Undefined while the object is not at one. */
  home: SavedPose | undefined;
}

const authoredPoses = /* @__PURE__ */ new WeakMap<Object3D, AuthoredPose>();

export function authoredPoseOf(node: Object3D): AuthoredPose {
  if (!authoredPoses.has(node)) authoredPoses.set(node, new AuthoredPose());
  return authoredPoses.get(node)!;
}

/** Removes the part of a rotation that turns about the y axis. A tilt that stands a model upright is kept. */
export function removeHeading(rotation: Quaternion): void {
  rotation.premultiply(new Quaternion(0, -rotation.y, 0, rotation.w).normalize());
}
