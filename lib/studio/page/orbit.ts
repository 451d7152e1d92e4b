import { signal } from '@preact/signals';
import { type Camera, Matrix4, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Edition } from '../edition/edition.js';
import { addOfType } from '../edits/add.js';
import { type Change, Refusal } from '../edits/items.js';
import { laneOfTarget, roundValue, setKeys } from '../edits/keys.js';
import { setOnItems } from '../edits/set-field.js';
import type { Scene } from '../scene.js';
import { idOf } from '../text/fields.js';
import type { SceneHolder } from './scene-holder.js';

/** What each key does: across, up and nearer. */
const MOVES = new Map<string, readonly [number, number, number]>([
  ['ArrowLeft', [1, 0, 0]],
  ['ArrowRight', [-1, 0, 0]],
  ['ArrowUp', [0, 1, 0]],
  ['ArrowDown', [0, -1, 0]],
  ['+', [0, 0, 1]],
  ['=', [0, 0, 1]],
  ['-', [0, 0, -1]],
]);
/** In radians, or as a share of the distance; and for a pan. */
const KEY_STEP = 0.08;
const KEY_PIXELS = 12;

/** A camera of the designer's own. It starts from the shot's whenever the picture is dragged, and moves nothing. */
export class Orbit {
  /** Whether the picture is this camera's. */
  readonly isFree = signal(false);
  readonly camera = new PerspectiveCamera(35, 16 / 9);

  constructor(
    canvas: HTMLCanvasElement,
    private readonly holder: SceneHolder,
    onChange: () => void,
  ) {
    const controls = new OrbitControls(this.camera);
    const leaveShot = (): void => {
      if (this.isFree.value) return;
      const shot = holder.camera;
      const { bounds } = holder.set.value;
      const { fov = 35, near, far } = shot as Partial<PerspectiveCamera>;
      Object.assign(this.camera, { fov, near: near ?? bounds.radius / 100, far: far ?? bounds.radius * 100 });
      this.camera.updateProjectionMatrix();
      shot.getWorldPosition(this.camera.position);
      const distance = Math.max(bounds.radius / 10, this.camera.position.distanceTo(bounds.center));
      controls.target.copy(this.camera.position).addScaledVector(shot.getWorldDirection(new Vector3()), distance);
      controls.update();
    };
    for (const type of ['pointerdown', 'wheel']) canvas.addEventListener(type, leaveShot, { passive: true });
    controls.connect(canvas);
    canvas.addEventListener('keydown', (event) => {
      const move = MOVES.get(event.key);
      if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      leaveShot();
      this.isFree.value = true;
      const [across, up, nearer] = move;
      if (nearer !== 0) controls.dollyIn(1 - nearer * KEY_STEP);
      else if (event.shiftKey) controls.pan(across * KEY_PIXELS, up * KEY_PIXELS);
      else {
        controls.rotateLeft(across * KEY_STEP);
        controls.rotateUp(up * KEY_STEP);
      }
    });
    let isHeld = false;
    controls.addEventListener('start', () => (isHeld = true));
    controls.addEventListener('end', () => (isHeld = false));
    controls.addEventListener('change', () => {
      if (isHeld) this.isFree.value = true;
      onChange();
    });
  }

  /** Keys the camera of the shot at a time to where the picture is seen from, and cuts to it if nothing does. */
  key(edition: Edition, at: number, scene: Scene): Change {
    const shot = edition.timeline.cuts.filter((each) => each.at <= at + 1e-9).at(-1);
    const own = scene.cameras.find((name) => scene.subject(name)!.object === this.holder.set.value.camera);
    const name = shot?.camera ?? own ?? 'Camera';
    const camera = scene.subject(name)?.object as Camera | undefined;
    if (!camera)
      throw new Refusal(
        `The camera of this shot, "${name}", is not in the scene. Use the game's own scene, or cut to another.`,
      );
    const from = this.isFree.value ? this.camera : this.holder.camera;
    from.updateWorldMatrix(true, false);
    const [position, turn] = [new Vector3(), new Quaternion()];
    new Matrix4()
      .copy(camera.parent?.matrixWorld ?? new Matrix4())
      .invert()
      .multiply(from.matrixWorld)
      .decompose(position, turn, new Vector3());

    let next = edition;
    if (!shot?.camera) {
      const { document, selects = [] } = addOfType(
        edition,
        'camera',
        undefined,
        shot || laneOfTarget(edition, `${name}.position`) ? at : 0,
        scene,
      );
      next = edition.with(document);
      next = next.with(setOnItems(next, next.itemsWith(new Set(selects.map(idOf))), ['camera'], name));
    }
    return setKeys(next, at, [
      [`${name}.position`, position.toArray().map(roundValue)],
      scene.keyFor(
        `${name}.quaternion`,
        turn.toArray().map(roundValue),
        (each) => laneOfTarget(edition, each) !== undefined,
      ),
    ]);
  }
}
