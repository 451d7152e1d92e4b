import { type Camera, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { worldMatrixOf } from '../frozen-matrices.js';
import { SavedPose } from './authored-pose.js';

/** A part of a unit direction that is smaller than this is a rounding error. */
const LEAST_PART = 1e-9;

/** A smaller angle between two rotations, in radians, is a rounding error. */
const LEAST_TURN = 1e-6;

const ZERO = /* @__PURE__ */ new Vector3();
const matrix = /* @__PURE__ */ new Matrix4();
const vector = /* @__PURE__ */ new Vector3();
const scale = /* @__PURE__ */ new Vector3();
const inverse = /* @__PURE__ */ new Quaternion();
const turn = /* @__PURE__ */ new Quaternion();

/** Where the origin was before tracks moved the actor that it is, or that it is on. */
export interface OriginPin {
  readonly actor: Object3D;
  /** The origin's matrix in the space of the actor's parent. */
  readonly matrix: Matrix4;
  /** Where the tracks last put the actor. If the actor is elsewhere, the game has moved it. */
  readonly lastPose: SavedPose;
}

/** The origin's position and rotation in the world. Its scale is ignored, since models are scaled to fix their units. */
export class OriginFrame {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  /** While this is set, the frame does not follow the origin. Otherwise an actor would move its own origin. */
  pin: OriginPin | undefined;

  constructor(readonly origin: Object3D) {}

  /**
   * Prepares for a play, whose tracks may move `movedActor` and the origin with it. The pin of the play before is kept
   * until the game moves its actor, so that a replay starts from the same place.
   */
  start(movedActor: Object3D | undefined): void {
    const { pin } = this;
    const kept = pin?.lastPose.isCurrent ? pin : undefined;
    const actor = movedActor ?? kept?.actor;
    this.pin = actor && {
      actor,
      matrix: kept?.actor === actor ? kept.matrix : this.#matrixBeside(actor),
      lastPose: new SavedPose(actor),
    };
    this.update();
  }

  update(): void {
    const { pin } = this;
    matrix.copy(pin?.matrix ?? worldMatrixOf(this.origin));
    if (pin?.actor.parent) matrix.premultiply(worldMatrixOf(pin.actor.parent));
    matrix.decompose(this.position, this.rotation, scale);
    // An origin that is scaled to nothing has no direction.
    if (!Number.isFinite(this.rotation.w)) this.rotation.identity();
  }

  /** Changes a point from the origin's space to the world's. */
  toWorld(point: Vector3): Vector3 {
    return point.applyQuaternion(this.rotation).add(this.position);
  }

  /** Gives a node the position that `authored` has relative to the origin. */
  placePosition(node: Object3D, authored: Object3D): void {
    const pivot = pivotOf(node);
    this.toWorld(vector.copy(authored.position).add(pivot));
    if (node.parent) vector.applyMatrix4(matrix.copy(worldMatrixOf(node.parent)).invert());
    if (Number.isFinite(vector.x)) node.position.copy(vector.sub(pivot));
  }

  /** Gives a node a rotation relative to the origin. */
  placeRotation(node: Object3D, rotation: Quaternion): void {
    turn.multiplyQuaternions(this.rotation, rotation);
    if (node.parent) {
      worldMatrixOf(node.parent).decompose(vector, inverse, scale);
      turn.premultiply(inverse.invert());
    }
    if (Number.isFinite(turn.w)) node.quaternion.copy(turn);
  }

  /** Writes a node's present pose, relative to the origin, into `authored`. */
  measure(node: Object3D, authored: Object3D): void {
    const pivot = pivotOf(node);
    const world = worldMatrixOf(node);
    world.decompose(vector, turn, scale);
    inverse.copy(this.rotation).invert();
    authored.position.copy(pivot).applyMatrix4(world).sub(this.position).applyQuaternion(inverse).sub(pivot);
    authored.rotation.order = node.rotation.order;
    // If the rotation is the same, keep the Euler angles that tracks wrote. A track that keys one relies on the others.
    if (authored.quaternion.angleTo(turn.premultiply(inverse)) > LEAST_TURN) authored.quaternion.copy(turn);
  }

  /** Turns a camera to a point in the world, with its `up` taken relative to the origin. */
  aim(camera: Camera, point: Vector3): void {
    vector.setFromMatrixPosition(worldMatrixOf(camera)).sub(point).normalize();
    vector.applyQuaternion(inverse.copy(this.rotation).invert());
    // The roll of a camera that looks straight down would otherwise depend on rounding.
    if (Math.abs(vector.x) < LEAST_PART) vector.x = 0;
    if (Math.abs(vector.z) < LEAST_PART) vector.z = 0;
    this.placeRotation(camera, turn.setFromRotationMatrix(matrix.lookAt(vector, ZERO, camera.up)));
  }

  #matrixBeside({ parent }: Object3D): Matrix4 {
    const world = worldMatrixOf(this.origin).clone();
    return parent ? world.premultiply(worldMatrixOf(parent).clone().invert()) : world;
  }
}

/** Three.js turns a node about the point `position + pivot`. Older releases have no pivot. */
function pivotOf(node: Object3D): Vector3 {
  return (node as Partial<Object3D>).pivot ?? ZERO;
}
