import { signal } from '@preact/signals';
import { type Camera, PerspectiveCamera, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { copyLens, isOrthographic, isPerspective } from '../../../adapters/three/lens.js';
import type { SceneHolder } from './preview-stage.js';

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
  camera: Camera = new PerspectiveCamera();

  /** `aimOf` gives the point that the shot's cut has its camera face, if it has one. The orbit goes around that. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly holder: SceneHolder,
    aimOf: () => Vector3 | undefined,
    onChange: () => void,
  ) {
    const controls = new OrbitControls(this.camera);
    const leaveShot = (): void => {
      if (this.isFree.value) return;
      const shot = holder.camera;
      const { bounds } = holder.set.value;
      const { position } = (controls.object = this.camera = copyLens(shot));
      shot.getWorldPosition(position);
      const distance =
        aimOf()?.distanceTo(position) ?? Math.max(bounds.radius / 10, position.distanceTo(bounds.center));
      controls.target.copy(position).addScaledVector(shot.getWorldDirection(new Vector3()), distance);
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

  /**
   * Takes the lens of the shot, which a key or a move of the playhead may have changed, so that Key camera gives this
   * very picture. A view with another kind of lens could not be keyed, so the picture then goes back to the shot.
   */
  followLens(): void {
    const [shot, own] = [this.holder.camera, this.camera];
    if (isOrthographic(shot) && isOrthographic(own)) {
      const { left, right, top, bottom, near, far } = shot;
      Object.assign(own, { left, right, top, bottom, near, far }).updateProjectionMatrix();
    } else if (isPerspective(shot) && isPerspective(own)) {
      const { fov, zoom, filmGauge, filmOffset, near, far } = shot;
      Object.assign(own, { fov, zoom, filmGauge, filmOffset, near, far }).updateProjectionMatrix();
    } else this.isFree.value = false;
  }
}
