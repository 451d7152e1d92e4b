import { type Camera, MathUtils, Matrix4, OrthographicCamera, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { worldMatrixOf } from './frozen-matrices.js';
import { isPerspective } from './lens.js';

export type BlendableCamera = PerspectiveCamera | OrthographicCamera;

/** Under this field of view, in degrees, the edges of the view are parallel to within rounding. */
const LEAST_FOV = 1e-6;

const shift = /* @__PURE__ */ new Matrix4();

/**
 * A perspective camera whose lines of sight may meet at a point other than its position. Only the projection moves, so
 * fog, levels of detail and the listener still measure from the camera's position.
 */
class OffsetPerspectiveCamera extends PerspectiveCamera {
  /** Where the lines of sight meet, in the camera's space. It is undefined while the base class is being constructed. */
  readonly apex: Vector3 | undefined = new Vector3();

  override updateProjectionMatrix(): void {
    const { apex, near, far } = this;
    this.near += apex?.z ?? 0;
    this.far += apex?.z ?? 0;
    super.updateProjectionMatrix();
    this.near = near;
    this.far = far;
    if (!apex || apex.lengthSq() === 0) return;
    this.projectionMatrix.multiply(shift.makeTranslation(-apex.x, -apex.y, -apex.z));
    this.projectionMatrixInverse.copy(this.projectionMatrix).invert();
  }
}

/**
 * Blends the views of perspective and orthographic cameras. Two numbers describe a view: its size at the camera's
 * position (0 for a perspective camera), and its field of view (0 for an orthographic one). Blending both numbers
 * flattens the perspective gradually, with no jump at either end.
 */
export class CameraBlend {
  readonly #perspective = Object.assign(new OffsetPerspectiveCamera(), { name: 'blend' });
  readonly #orthographic = Object.assign(new OrthographicCamera(), { name: 'blend' });
  readonly #position = new Vector3();
  readonly #rotation = new Quaternion();
  /** The view's rectangle at the camera's position: x and y are its centre, and z is half its height. */
  readonly #window = new Vector3();
  /** `skew` is `filmOffset / filmGauge`. `leastNear` is the smallest `near` of the perspective cameras in the mix. */
  readonly #lens = { fov: 0, skew: 0, aspect: 1, near: 0, far: 0, leastNear: 0, layers: 0 };
  readonly #next = { position: new Vector3(), rotation: new Quaternion(), scale: new Vector3(), window: new Vector3() };

  /** Starts a mix from one camera's view. */
  start(camera: BlendableCamera): void {
    const lens = this.#lens;
    lens.near = lens.leastNear = Infinity;
    lens.far = -Infinity;
    this.mixIn(camera, 1);
  }

  /** Moves the mix towards a camera's view. An ease that overshoots gives a `share` outside 0 to 1. */
  mixIn(camera: BlendableCamera, share: number): void {
    const lens = this.#lens;
    const { position, rotation, scale, window } = this.#next;
    worldMatrixOf(camera).decompose(position, rotation, scale);
    let fov = 0;
    let skew = 0;
    if (isPerspective(camera)) {
      fov = camera.getEffectiveFOV();
      skew = camera.filmOffset / camera.filmGauge;
      window.set(0, 0, 0);
      lens.aspect = camera.aspect;
      lens.leastNear = Math.min(lens.leastNear, camera.near);
    } else {
      const { left, right, top, bottom, zoom } = camera;
      window.set((left + right) / 2, (top + bottom) / 2, (top - bottom) / (2 * zoom));
      lens.aspect = (right - left) / (top - bottom);
    }

    if (share === 1) {
      this.#position.copy(position);
      this.#rotation.copy(rotation);
      this.#window.copy(window);
      lens.fov = fov;
      lens.skew = skew;
    } else {
      this.#position.lerp(position, share);
      this.#rotation.slerp(rotation, share);
      this.#window.lerp(window, share);
      lens.fov += (fov - lens.fov) * share;
      lens.skew += (skew - lens.skew) * share;
    }
    // The blend takes the widest depth range, so that it clips nothing that either shot shows.
    lens.near = Math.min(lens.near, camera.near);
    lens.far = Math.max(lens.far, camera.far);
    if (share >= 0.5) lens.layers = camera.layers.mask;
  }

  /** Returns a camera with the mixed view. The next mix changes the same camera. */
  finish(): Camera {
    const lens = this.#lens;
    const isFlat = lens.fov < LEAST_FOV && this.#window.z !== 0;
    const camera = isFlat ? this.#setOrthographic() : this.#setPerspective();
    camera.position.copy(this.#position);
    camera.quaternion.copy(this.#rotation);
    camera.layers.mask = lens.layers;
    camera.far = lens.far;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return camera;
  }

  #setOrthographic(): OrthographicCamera {
    const camera = this.#orthographic;
    const { x, y, z: halfHeight } = this.#window;
    camera.left = x - halfHeight * this.#lens.aspect;
    camera.right = x + halfHeight * this.#lens.aspect;
    camera.top = y + halfHeight;
    camera.bottom = y - halfHeight;
    camera.near = this.#lens.near;
    return camera;
  }

  #setPerspective(): PerspectiveCamera {
    const camera = this.#perspective;
    const { fov, skew, aspect, near, leastNear } = this.#lens;
    const { x, y, z: halfHeight } = this.#window;
    camera.fov = Math.max(LEAST_FOV, fov);
    camera.aspect = aspect;
    camera.filmOffset = skew * camera.filmGauge;
    const behind = Math.max(0, halfHeight) / Math.tan(MathUtils.degToRad(camera.fov / 2));
    camera.apex!.set(x - (behind * camera.filmOffset) / camera.getFilmWidth(), y, behind);
    // An orthographic camera may see behind itself, but the near plane has to stay in front of the apex.
    camera.near = Math.max(near, leastNear - behind);
    return camera;
  }
}
