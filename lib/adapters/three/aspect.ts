import type { Camera, Object3D, OrthographicCamera } from 'three';
import { isOrthographic, isPerspective } from './lens.js';

/** A canvas, or any other object with a size. */
export type Size = Readonly<Record<'width' | 'height', number>>;

/** The left and right of an orthographic camera before it was last fitted, and after. */
const fits = /* @__PURE__ */ new WeakMap<Camera, Record<'left' | 'right' | 'fittedLeft' | 'fittedRight', number>>();

/** Keeps the height of the camera's view, and widens or narrows it to `aspect`. */
export function fitAspect(camera: Camera, aspect: number): void {
  if (!(aspect > 0 && aspect < Infinity)) return; // The canvas has no size yet.
  if (isPerspective(camera)) {
    if (camera.aspect === aspect) return;
    camera.aspect = aspect;
    camera.updateProjectionMatrix();
  } else if (isOrthographic(camera)) {
    unfitAspect(camera);
    if (!fits.has(camera)) fits.set(camera, { left: NaN, right: NaN, fittedLeft: NaN, fittedRight: NaN });
    const fit = fits.get(camera)!;
    const { left, right, top, bottom } = camera;
    const half = ((right < left ? -1 : 1) * Math.abs(top - bottom) * aspect) / 2;
    fit.left = left;
    fit.right = right;
    camera.left = fit.fittedLeft = (left + right) / 2 - half;
    camera.right = fit.fittedRight = (left + right) / 2 + half;
    camera.updateProjectionMatrix();
  }
}

/**
 * Undoes `fitAspect` for an orthographic camera, unless its sides have changed since. Without this, a track that keys
 * one side would be centred against the other side's value from the last frame.
 */
export function unfitAspect(camera: OrthographicCamera): void {
  const fit = fits.get(camera);
  if (fit?.fittedLeft !== camera.left || fit.fittedRight !== camera.right) return;
  camera.left = fit.left;
  camera.right = fit.right;
  fit.fittedLeft = NaN;
  camera.updateProjectionMatrix();
}

/**
 * Calls back just before the scene that holds `root` is drawn, until the returned function is called. If the game
 * passed no canvas to `bindScene`, this is the only way to learn the canvas's size.
 */
export function beforeRender(root: Object3D, callback: (canvas: Size, camera: Camera) => void): () => void {
  let scene = root;
  while (scene.parent) scene = scene.parent;
  if (!('isScene' in scene)) return () => undefined;

  const earlier = Reflect.get(scene, 'onBeforeRender');
  let isActive = true;
  const hook: Object3D['onBeforeRender'] = (renderer, drawn, camera, ...rest) => {
    if (isActive) callback(renderer.domElement, camera);
    earlier.call(scene, renderer, drawn, camera, ...rest);
  };
  scene.onBeforeRender = hook;
  return () => {
    isActive = false;
    if (Reflect.get(scene, 'onBeforeRender') === hook) scene.onBeforeRender = earlier;
  };
}
