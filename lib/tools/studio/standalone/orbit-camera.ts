import { signal } from '@preact/signals';
import { type Camera, PerspectiveCamera, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { copyLens, isOrthographic, isPerspective } from '../../../adapters/three/lens.js';
import type { PreviewStage } from './preview-stage.js';

/** The move for each key: across, up and nearer. */
const MOVES = new Map<string, readonly [number, number, number]>([
  ['ArrowLeft', [1, 0, 0]],
  ['ArrowRight', [-1, 0, 0]],
  ['ArrowUp', [0, 1, 0]],
  ['ArrowDown', [0, -1, 0]],
  ['+', [0, 0, 1]],
  ['=', [0, 0, 1]],
  ['-', [0, 0, -1]],
]);
/** A key press orbits by this many radians, or dollies by this fraction of the distance. It pans by `KEY_PIXELS`. */
const KEY_STEP = 0.08;
const KEY_PIXELS = 12;

/** The camera for looking around. It starts as a copy of the shot's camera, and changes nothing in the scene. */
export class OrbitCamera {
  /** Whether the picture is shown through this camera. */
  readonly isActive = signal(false);
  camera: Camera = new PerspectiveCamera();

  /** `aimOf` returns the `lookAt` point of the current cut, if it has one. The camera orbits that point. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly stage: PreviewStage,
    aimOf: () => Vector3 | undefined,
    onChange: () => void,
  ) {
    const controls = new OrbitControls(this.camera);
    const leaveShot = (): void => {
      if (this.isActive.value) return;
      const shot = stage.camera;
      const { bounds } = stage.preview.value;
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
      this.isActive.value = true;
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
      if (isHeld) this.isActive.value = true;
      onChange();
    });
  }

  /**
   * Copies the lens of the shot's camera, which a key or the playhead may have changed, so that "Key camera" gives
   * exactly this picture. If only one of the two cameras is orthographic, this view cannot be keyed, so the picture
   * goes back to the shot's camera.
   */
  followLens(): void {
    const [shot, own] = [this.stage.camera, this.camera];
    if (isOrthographic(shot) && isOrthographic(own)) {
      const { left, right, top, bottom, near, far } = shot;
      Object.assign(own, { left, right, top, bottom, near, far }).updateProjectionMatrix();
    } else if (isPerspective(shot) && isPerspective(own)) {
      const { fov, zoom, filmGauge, filmOffset, near, far } = shot;
      Object.assign(own, { fov, zoom, filmGauge, filmOffset, near, far }).updateProjectionMatrix();
    } else this.isActive.value = false;
  }
}
