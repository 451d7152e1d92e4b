import { type Camera, Euler, type Object3D, type OrthographicCamera, Quaternion, Vector3 } from 'three';
import { EPSILON, NumberBox, searchFor } from '../../core/index.js';
import { type BindingTools, type Cut, shotWeight } from '../../index.js';
import { unfitAspect } from './aspect.js';
import { type BlendableCamera, CameraBlend } from './camera-blend.js';
import { FrozenMatrices, goesStale, worldMatrixOf } from './frozen-matrices.js';
import { cameraIn, copyLens, isOrthographic, isPerspective } from './lens.js';
import type { OriginFrame } from './origin/origin-frame.js';
import type { SceneNames } from './scene-names.js';

interface Shot {
  readonly weightAt: (storyTime: number) => number | undefined;
  /** Undefined for the gameplay camera. */
  readonly camera: Camera | undefined;
  readonly lookAt: Object3D | Vector3 | undefined;
  /** Set if the shot has a `lookAt`, and three.js would not update the camera's matrices. */
  readonly matrices: FrozenMatrices | undefined;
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
  readonly #starts: Float64Array;
  readonly #time = new NumberBox();
  /** Until the first pose: the orthographic cameras, which an earlier play may have fitted to the canvas. */
  readonly #fitted: OrthographicCamera[];
  readonly #point = new Vector3();
  readonly #rotationBeforeAim = new Quaternion();
  readonly #anglesBeforeAim = new Euler();
  #aimed: Shot | undefined;

  constructor(
    cuts: readonly Cut[],
    names: SceneNames,
    private readonly gameCamera: Camera | undefined,
    scene: Object3D,
    private readonly origin: OriginFrame | undefined,
    tools: BindingTools,
  ) {
    const starts: number[] = [];
    for (const cut of cuts) {
      // A message does not give the cut's time, which is not the document's in a shot or after a jump.
      const which = `cut to ${cut.camera === null ? 'the gameplay camera' : `"${cut.camera}"`}`;
      const subject = `The ${which}`;
      const camera = cut.camera === null ? undefined : findCamera(cut.camera, subject, names, tools);
      if (cut.camera !== null && !camera) continue;
      const lookAt =
        typeof cut.lookAt === 'string'
          ? names.findObject(cut.lookAt, `The "lookAt" of the ${which}`)
          : cut.lookAt && new Vector3(...cut.lookAt);
      const matrices = camera && lookAt && goesStale(camera, scene) ? new FrozenMatrices(scene) : undefined;
      matrices?.addMoved(camera!);

      const ends = [this.#shots.at(-1)?.camera ?? gameCamera, camera ?? gameCamera];
      const blends = ends.every((end) => end && (isPerspective(end) || isOrthographic(end)));
      if (cut.blend > 0 && !blends) {
        const reason = ends.includes(undefined)
          ? 'Pass the gameplay camera to bindScene as { gameCamera }.'
          : 'Use a PerspectiveCamera or an OrthographicCamera on both sides of it.';
        tools.warn({ code: 'bad-target', message: `${subject} cannot blend, so it cuts. ${reason}` });
      }
      this.#shots.push({ weightAt: shotWeight(cut), camera, lookAt, matrices, blends });
      starts.push(cut.at);
    }
    this.#starts = Float64Array.from(starts);
    this.#fitted = this.#shots.flatMap(({ camera }) => (camera && isOrthographic(camera) ? camera : []));
  }

  /** Undoes what the last frame did to the shots' cameras. Call this before the tracks are posed. */
  reset(): void {
    this.undoAim();
    while (this.#fitted.length > 0) unfitAspect(this.#fitted.pop()!);
    if (this.camera && isOrthographic(this.camera)) unfitAspect(this.camera);
  }

  /** Undoes the last `lookAt`, so that a camera's own rotation never depends on earlier shots. */
  undoAim(): void {
    const camera = this.#aimed?.camera;
    camera?.quaternion.copy(this.#rotationBeforeAim);
    // Restore the Euler angles too. Several sets give the same rotation, and a track that keys one angle relies on the
    // other two.
    if (camera?.rotation.equals(this.#anglesBeforeAim) === false) camera.rotation.copy(this.#anglesBeforeAim);
    this.#aimed?.matrices?.update();
    this.#aimed = undefined;
  }

  /** Sets `camera` for a story time. Call this after the cameras' parents and `lookAt` targets have been posed. */
  pose(storyTime: number): void {
    const shots = this.#shots;
    this.#time.value = storyTime + EPSILON;
    const current = searchFor(this.#starts, this.#time);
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
    this.#aimed = shot;
    this.#rotationBeforeAim.copy(camera.quaternion);
    this.#anglesBeforeAim.copy(camera.rotation);
    const { origin } = this;
    const point = this.#point;
    if (!(lookAt instanceof Vector3)) point.setFromMatrixPosition(worldMatrixOf(lookAt));
    else if (origin) origin.toWorld(point.copy(lookAt));
    else point.copy(lookAt);
    if (origin) origin.aim(camera, point);
    else camera.lookAt(point);
    shot.matrices?.update();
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
