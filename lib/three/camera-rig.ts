import { type Camera, Euler, type Object3D, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import type { BindingTools, Cut } from '../index.js';
import { isPerspective } from './aspect.js';
import type { SceneNames } from './scene-names.js';

interface Shot {
  readonly cut: Cut;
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
  readonly #blend = new PerspectiveCamera();
  readonly #point = new Vector3();
  readonly #turn = new Quaternion();
  readonly #scale = new Vector3();
  readonly #unaimed = new Quaternion();
  readonly #unaimedAngles = new Euler();
  #aimed: Camera | undefined;

  constructor(
    cuts: readonly Cut[],
    names: SceneNames,
    private readonly gameCamera: Camera | undefined,
    tools: BindingTools,
  ) {
    this.#blend.name = 'blend';
    for (const cut of cuts) {
      const user = `The cut at ${cut.at} s`;
      const camera = cut.camera === null ? undefined : findCamera(cut.camera, user, names, tools);
      if (cut.camera !== null && !camera) continue;
      const lookAt =
        typeof cut.lookAt === 'string'
          ? names.findObject(cut.lookAt, `The "lookAt" of the cut at ${cut.at} s`)
          : cut.lookAt && new Vector3(...cut.lookAt);

      const ends = [this.#shots.at(-1)?.camera ?? gameCamera, camera ?? gameCamera];
      const blends = ends.every((end) => end && isPerspective(end));
      if (cut.blend > 0 && !blends) {
        const reason = ends.includes(undefined)
          ? 'Pass the gameplay camera to bindScene as { gameCamera }.'
          : 'Only perspective cameras blend.';
        tools.warn({ code: 'bad-target', message: `${user} cannot blend, so it cuts. ${reason}` });
      }
      this.#shots.push({ cut, camera, lookAt, blends });
    }
  }

  /** Takes back the last `lookAt`, so that a camera's own turn never depends on the shots that came before. */
  unaim(): void {
    const camera = this.#aimed;
    camera?.quaternion.copy(this.#unaimed);
    // Several sets of angles make one turn, and a track that keys a single angle counts on the other two.
    if (camera?.rotation.equals(this.#unaimedAngles) === false) camera.rotation.copy(this.#unaimedAngles);
    this.#aimed = undefined;
  }

  /** Call it after everything that cameras ride on or look at has been posed. */
  pose(storyTime: number): void {
    const shots = this.#shots;
    let current = shots.length - 1;
    while (current >= 0 && shots[current]!.cut.share(storyTime) === undefined) current--;
    // A cut may come while the last one is still blending in, so go back to a shot that is whole.
    let whole = current;
    while (whole >= 0 && shots[whole]!.blends && shots[whole]!.cut.share(storyTime) !== 1) whole--;

    if (whole === current) {
      this.camera = shots[current]?.camera;
      this.#aim(shots[current]);
      return;
    }
    this.#mixIn(shots[whole], 1);
    for (let i = whole + 1; i <= current; i++) this.#mixIn(shots[i], shots[i]!.cut.share(storyTime)!);
    this.#blend.updateProjectionMatrix();
    this.#blend.updateMatrixWorld();
    this.camera = this.#blend;
  }

  #aim(shot: Shot | undefined): void {
    if (!shot?.camera || !shot.lookAt) return;
    this.#aimed = shot.camera;
    this.#unaimed.copy(shot.camera.quaternion);
    this.#unaimedAngles.copy(shot.camera.rotation);
    shot.camera.lookAt(shot.lookAt instanceof Vector3 ? shot.lookAt : shot.lookAt.getWorldPosition(this.#point));
  }

  #mixIn(shot: Shot | undefined, share: number): void {
    const camera = (shot?.camera ?? this.gameCamera) as PerspectiveCamera;
    const blend = this.#blend;
    this.#aim(shot);
    camera.updateWorldMatrix(true, false);
    camera.matrixWorld.decompose(this.#point, this.#turn, this.#scale);
    this.unaim();

    const mix = (from: number, to: number): number => (share === 1 ? to : from + (to - from) * share);
    if (share === 1) {
      blend.position.copy(this.#point);
      blend.quaternion.copy(this.#turn);
    } else {
      blend.position.lerp(this.#point, share);
      blend.quaternion.slerp(this.#turn, share);
    }
    blend.fov = mix(blend.fov, camera.getEffectiveFOV());
    // The wider of the two ranges, so that nothing which either shot shows is clipped on the way.
    blend.near = share === 1 ? camera.near : Math.min(blend.near, camera.near);
    blend.far = share === 1 ? camera.far : Math.max(blend.far, camera.far);
    blend.layers.mask = share < 0.5 ? blend.layers.mask : camera.layers.mask;
    blend.aspect = camera.aspect;
  }
}

/** Exporters often put the name on a node and the camera under it. */
function findCamera(name: string, user: string, names: SceneNames, tools: BindingTools): Camera | undefined {
  const object = names.findObject(name, user);
  const camera = object?.getObjectByProperty('isCamera', true) as Camera | undefined;
  if (object && !camera)
    tools.warn({ code: 'bad-target', message: `${user} is left out: "${name}" is not a camera, and holds none.` });
  return camera;
}
