import { type Camera, Euler, type Object3D, type OrthographicCamera, Quaternion, Vector3 } from 'three';
import { type BindingTools, type Cut, shotWeight } from '../../index.js';
import { unfitAspect } from './aspect.js';
import { type BlendableCamera, CameraBlend } from './camera-blend.js';
import { type FrozenMatrices, worldMatrixOf } from './frozen-matrices.js';
import { cameraIn, copyLens, isOrthographic, isPerspective } from './lens.js';
import type { OriginFrame } from './origin/origin-frame.js';
import type { SceneNames } from './scene-names.js';

interface Shot {
  readonly weightAt: (storyTime: number) => number | undefined;
  /** Undefined for the gameplay camera. */
  readonly camera: Camera | undefined;
  readonly lookAt: Object3D | Vector3 | undefined;
  /** Whether this camera and the one before it are of kinds that can be blended. */
  readonly blends: boolean;
}

/** A camera rig, or a shot that is being held. Its `camera` is undefined while it has no shot to show. */
export type ShotSource = Readonly<Pick<CameraRig, 'camera'>>;

/** Works out the camera of a story time from the cuts: a shot's own camera, or between two shots a blend of both. */
export class CameraRig {
  /** Undefined while the gameplay camera is in use. */
  camera: Camera | undefined;

  readonly #shots: Shot[] = [];
  readonly #blend = new CameraBlend();
  readonly #orthographic: OrthographicCamera[] = [];
  readonly #point = new Vector3();
  readonly #rotationBeforeAim = new Quaternion();
  readonly #anglesBeforeAim = new Euler();
  #aimed: Camera | undefined;

  constructor(
    cuts: readonly Cut[],
    names: SceneNames,
    private readonly gameCamera: Camera | undefined,
    private readonly matrices: FrozenMatrices,
    private readonly origin: OriginFrame | undefined,
    tools: BindingTools,
  ) {
    for (const cut of cuts) {
      const subject = `The cut at ${cut.at} s`;
      const camera = cut.camera === null ? undefined : findCamera(cut.camera, subject, names, tools);
      if (cut.camera !== null && !camera) continue;
      const lookAt =
        typeof cut.lookAt === 'string'
          ? names.findObject(cut.lookAt, `The "lookAt" of the cut at ${cut.at} s`)
          : cut.lookAt && new Vector3(...cut.lookAt);
      if (camera && lookAt) matrices.addMoved(camera);
      if (camera && isOrthographic(camera) && !this.#orthographic.includes(camera)) this.#orthographic.push(camera);

      const ends = [this.#shots.at(-1)?.camera ?? gameCamera, camera ?? gameCamera];
      const blends = ends.every((end) => end && (isPerspective(end) || isOrthographic(end)));
      if (cut.blend > 0 && !blends) {
        const reason = ends.includes(undefined)
          ? 'Pass the gameplay camera to bindScene as { gameCamera }.'
          : 'Use a PerspectiveCamera or an OrthographicCamera on both sides of it.';
        tools.warn({ code: 'bad-target', message: `${subject} cannot blend, so it cuts. ${reason}` });
      }
      this.#shots.push({ weightAt: shotWeight(cut), camera, lookAt, blends });
    }
  }

  /** Undoes what the last frame did to the shots' cameras. Call this before the tracks are posed. */
  reset(): void {
    this.undoAim();
    for (let i = 0; i < this.#orthographic.length; i++) unfitAspect(this.#orthographic[i]!);
  }

  /** Undoes the last `lookAt`, so that a camera's own rotation never depends on earlier shots. */
  undoAim(): void {
    const camera = this.#aimed;
    camera?.quaternion.copy(this.#rotationBeforeAim);
    // Restore the Euler angles too. Several sets give the same rotation, and a track that keys one angle relies on the
    // other two.
    if (camera?.rotation.equals(this.#anglesBeforeAim) === false) camera.rotation.copy(this.#anglesBeforeAim);
    if (camera && this.matrices.has(camera)) this.matrices.update();
    this.#aimed = undefined;
  }

  /** Sets `camera` for a story time. Call this after the cameras' parents and `lookAt` targets have been posed. */
  pose(storyTime: number): void {
    const shots = this.#shots;
    let current = shots.length - 1;
    while (current >= 0 && shots[current]!.weightAt(storyTime) === undefined) current--;
    // A cut may come while the last one is still blending in, so the blend starts from the last shot at full weight.
    let first = current;
    while (first >= 0 && shots[first]!.blends && shots[first]!.weightAt(storyTime) !== 1) first--;

    if (first === current) {
      this.camera = shots[current]?.camera;
      this.#aim(shots[current]);
      return;
    }
    for (let i = first; i <= current; i++) {
      const shot = i < 0 ? undefined : shots[i];
      const camera = (shot?.camera ?? this.gameCamera) as BlendableCamera;
      this.#aim(shot);
      if (i === first) this.#blend.start(camera);
      else this.#blend.mixIn(camera, shot!.weightAt(storyTime)!);
      this.undoAim();
    }
    this.camera = this.#blend.finish();
  }

  /** Turns a shot's camera to its `lookAt`, if it has one. */
  #aim(shot: Shot | undefined): void {
    const camera = shot?.camera;
    const lookAt = shot?.lookAt;
    if (!camera || !lookAt) return;
    this.#aimed = camera;
    this.#rotationBeforeAim.copy(camera.quaternion);
    this.#anglesBeforeAim.copy(camera.rotation);
    const { origin } = this;
    const point = this.#point;
    if (!(lookAt instanceof Vector3)) point.setFromMatrixPosition(worldMatrixOf(lookAt));
    else if (origin) origin.toWorld(point.copy(lookAt));
    else point.copy(lookAt);
    if (origin) origin.aim(camera, point);
    else camera.lookAt(point);
    if (this.matrices.has(camera)) this.matrices.update();
  }
}

function findCamera(name: string, subject: string, names: SceneNames, tools: BindingTools): Camera | undefined {
  const object = names.findObject(name, subject);
  const camera = object && cameraIn(object);
  if (object && !camera)
    tools.warn({
      code: 'bad-target',
      message: `${subject} is left out: "${name}" is not a camera, and holds none.`,
      target: name,
    });
  return camera;
}

/**
 * Keeps a camera's view for a frame that is drawn just before a play's first update or just after its end. The result
 * has the camera itself, or a copy if releasing the play's bindings has changed the camera.
 */
export function holdShot(camera: Camera): ShotSource {
  // `Camera.clone` would also copy the children, and it throws on `userData` that is not JSON.
  const copy = Object.assign(copyLens(camera), { name: camera.name, matrixAutoUpdate: false });
  copy.layers.mask = camera.layers.mask;
  copy.matrix.copy(worldMatrixOf(camera)).decompose(copy.position, copy.quaternion, copy.scale);
  copy.updateMatrixWorld(true);
  return {
    get camera() {
      const isSame = worldMatrixOf(camera).equals(copy.matrix) && camera.projectionMatrix.equals(copy.projectionMatrix);
      return isSame ? camera : copy;
    },
  };
}
