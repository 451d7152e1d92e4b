import type { Camera } from 'three';
import { worldMatrixOf } from './frozen-matrices.js';
import { copyLens } from './lens.js';

/** A camera's view, kept for a frame that is drawn just before a play's first update or just after its end. */
export class HeldShot {
  readonly #original: Camera;
  readonly #copy: Camera;

  /** Make it before the play's bindings are released. */
  constructor(camera: Camera) {
    this.#original = camera;
    this.#copy = copyView(camera);
  }

  /** The shot's own camera, or a copy of it if the release has taken back its `lookAt` or reverted its keys. */
  get camera(): Camera {
    const original = this.#original;
    const copy = this.#copy;
    const isUnchanged =
      worldMatrixOf(original).equals(copy.matrix) && original.projectionMatrix.equals(copy.projectionMatrix);
    return isUnchanged ? original : copy;
  }
}

/** `Camera.clone` would also copy the children, and it throws on `userData` that is not JSON. */
function copyView(camera: Camera): Camera {
  const copy = copyLens(camera);
  copy.name = camera.name;
  copy.layers.mask = camera.layers.mask;
  copy.matrixAutoUpdate = false;
  copy.matrix.copy(worldMatrixOf(camera)).decompose(copy.position, copy.quaternion, copy.scale);
  copy.updateMatrixWorld(true);
  return copy;
}
