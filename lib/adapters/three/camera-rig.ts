import { type Camera, Euler, type Object3D, type OrthographicCamera, Quaternion, Vector3 } from 'three';
import { type BindingTools, type Cut, shotWeight } from '../../index.js';
import { unfitAspect } from './aspect.js';
import { type BlendableCamera, CameraBlend } from './camera-blend.js';
import { type FrozenMatrices, worldMatrixOf } from './frozen-matrices.js';
import { cameraIn, isOrthographic, isPerspective } from './lens.js';
import type { SceneNames } from './scene-names.js';

interface Shot {
  readonly weightAt: (storyTime: number) => number | undefined;
  /** Undefined for the gameplay camera. */
  readonly camera: Camera | undefined;
  readonly lookAt: Object3D | Vector3 | undefined;
  /** Whether it can be blended into from what comes before. */
  readonly blends: boolean;
}

/** Works out the camera of a story time from the cuts: a shot's own camera, or between two shots a blend of both. */
export class CameraRig {
  /** Undefined while the picture is the gameplay camera's. */
  camera: Camera | undefined;

  readonly #shots: Shot[] = [];
  readonly #blend = new CameraBlend();
  readonly #orthographic: OrthographicCamera[] = [];
  readonly #point = new Vector3();
  readonly #unaimed = new Quaternion();
  readonly #unaimedAngles = new Euler();
  #aimed: Camera | undefined;

  constructor(
    cuts: readonly Cut[],
    names: SceneNames,
    private readonly gameCamera: Camera | undefined,
    private readonly matrices: FrozenMatrices,
    tools: BindingTools,
  ) {
    for (const cut of cuts) {
      const user = `The cut at ${cut.at} s`;
      const camera = cut.camera === null ? undefined : findCamera(cut.camera, user, names, tools);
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
        tools.warn({ code: 'bad-target', message: `${user} cannot blend, so it cuts. ${reason}` });
      }
      this.#shots.push({ weightAt: shotWeight(cut), camera, lookAt, blends });
    }
  }

  /** Takes back all that the last frame did to the shots' cameras. Call it before the tracks are posed. */
  reset(): void {
    this.unaim();
    for (let i = 0; i < this.#orthographic.length; i++) unfitAspect(this.#orthographic[i]!);
  }

  /** Takes back the last `lookAt`, so that a camera's own turn never depends on the shots that came before. */
  unaim(): void {
    const camera = this.#aimed;
    camera?.quaternion.copy(this.#unaimed);
    // Several sets of angles make one turn, and a track that keys a single angle counts on the other two.
    if (camera?.rotation.equals(this.#unaimedAngles) === false) camera.rotation.copy(this.#unaimedAngles);
    if (camera && this.matrices.has(camera)) this.matrices.update();
    this.#aimed = undefined;
  }

  /** Call it after everything that cameras ride on or look at has been posed. */
  pose(storyTime: number): void {
    const shots = this.#shots;
    let current = shots.length - 1;
    while (current >= 0 && shots[current]!.weightAt(storyTime) === undefined) current--;
    // A cut may come while the last one is still blending in, so go back to a shot that is whole.
    let whole = current;
    while (whole >= 0 && shots[whole]!.blends && shots[whole]!.weightAt(storyTime) !== 1) whole--;

    if (whole === current) {
      this.camera = shots[current]?.camera;
      this.#aim(shots[current]);
      return;
    }
    for (let i = whole; i <= current; i++) {
      const shot = i < 0 ? undefined : shots[i];
      const camera = (shot?.camera ?? this.gameCamera) as BlendableCamera;
      this.#aim(shot);
      if (i === whole) this.#blend.start(camera);
      else this.#blend.mixIn(camera, shot!.weightAt(storyTime)!);
      this.unaim();
    }
    this.camera = this.#blend.finish();
  }

  #aim(shot: Shot | undefined): void {
    if (!shot?.camera || !shot.lookAt) return;
    this.#aimed = shot.camera;
    this.#unaimed.copy(shot.camera.quaternion);
    this.#unaimedAngles.copy(shot.camera.rotation);
    const { camera, lookAt } = shot;
    camera.lookAt(lookAt instanceof Vector3 ? lookAt : this.#point.setFromMatrixPosition(worldMatrixOf(lookAt)));
    if (this.matrices.has(camera)) this.matrices.update();
  }
}

function findCamera(name: string, user: string, names: SceneNames, tools: BindingTools): Camera | undefined {
  const object = names.findObject(name, user);
  const camera = object && cameraIn(object);
  if (object && !camera)
    tools.warn({ code: 'bad-target', message: `${user} is left out: "${name}" is not a camera, and holds none.` });
  return camera;
}
