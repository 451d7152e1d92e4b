import type { Camera, Object3D, OrthographicCamera, PerspectiveCamera } from 'three';

/** A canvas, or anything else with its size. */
export interface Size {
  /** In any unit. */
  readonly width: number;
  /** In the same unit. */
  readonly height: number;
}

export function isPerspective(camera: Camera): camera is PerspectiveCamera {
  return 'isPerspectiveCamera' in camera;
}

/** Keeps the height of the camera's view, and widens or narrows it to `aspect`. */
export function fitAspect(camera: Camera, aspect: number): void {
  if (!(aspect > 0 && aspect < Infinity)) return; // a canvas that is not laid out yet
  if (isPerspective(camera)) {
    if (camera.aspect === aspect) return;
    camera.aspect = aspect;
    camera.updateProjectionMatrix();
  } else if ('isOrthographicCamera' in camera) {
    const box = camera as OrthographicCamera;
    const centre = (box.left + box.right) / 2;
    const half = ((box.top - box.bottom) * aspect) / 2;
    box.left = centre - half;
    box.right = centre + half;
    box.updateProjectionMatrix();
  }
}

/**
 * Calls back just before the scene that holds `root` is drawn, which is the one place where a stage that was given
 * no canvas can learn of it. Gives a function that ends this.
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
