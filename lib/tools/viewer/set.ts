import {
  type AnimationClip,
  Box3,
  type Camera,
  Color,
  DirectionalLight,
  HemisphereLight,
  type Object3D,
  PerspectiveCamera,
  Scene,
  Sphere,
  Vector3,
} from 'three';

/** A model, made ready to be looked at. */
export interface FilmSet {
  readonly scene: Scene;
  readonly animations: readonly AnimationClip[];
  /** The model's first, or else one that sees all of it. It is named `Camera` unless the model names it. */
  readonly camera: Camera;
  /** What the model fits in. */
  readonly bounds: Sphere;
}

const FIELD_OF_VIEW = 35;
const SEEN_FROM = /* @__PURE__ */ new Vector3(1, 0.45, 1.4);

/** Gives a model lights and a camera, if it has none. */
export function dress({
  scene: model,
  animations,
  cameras,
}: Pick<FilmSet, 'animations'> & { readonly scene: Object3D; readonly cameras: readonly Camera[] }): FilmSet {
  const scene = Object.assign(new Scene(), { background: new Color('#22262e') }).add(model);
  if (!model.getObjectByProperty('isLight', true)) {
    const sun = new DirectionalLight('#fff', 2);
    sun.position.set(1, 2, 1.5);
    scene.add(sun, new HemisphereLight('#fff', '#445', 1.5));
  }
  const bounds = new Box3().setFromObject(model).getBoundingSphere(new Sphere());
  const camera = cameras[0] ?? framing(bounds);
  if (!camera.parent) scene.add(camera);
  if (camera.name === '' && !scene.getObjectByName('Camera')) camera.name = 'Camera';
  return { scene, animations, camera, bounds };
}

/** A camera that sees all of a sphere. */
export function framing({ center, radius }: Sphere): Camera {
  const distance = Math.max(radius, 0.01) / Math.sin((FIELD_OF_VIEW * Math.PI) / 360);
  const camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, distance / 100, distance * 100);
  camera.name = 'Camera';
  camera.position.copy(SEEN_FROM).setLength(distance).add(center);
  camera.lookAt(center);
  return camera;
}
