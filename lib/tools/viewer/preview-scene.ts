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

/** A model in a scene with lights and a camera. */
export interface PreviewScene {
  readonly scene: Scene;
  readonly animations: readonly AnimationClip[];
  /** The model's first camera, or else one that sees the whole model. An unnamed camera is named `Camera`. */
  readonly camera: Camera;
  /** A sphere around the model. */
  readonly bounds: Sphere;
}

const FIELD_OF_VIEW = 35;
const SEEN_FROM = /* @__PURE__ */ new Vector3(1, 0.45, 1.4);

/** Puts a model into a scene, and adds lights and a camera if the model has none. */
export function createPreviewScene(
  gltf: Pick<PreviewScene, 'animations'> & { scene: Object3D; cameras: readonly Camera[] },
): PreviewScene {
  const { scene: model, animations, cameras } = gltf;
  const scene = Object.assign(new Scene(), { background: new Color('#22262e') }).add(model);
  if (!model.getObjectByProperty('isLight', true)) {
    const sun = new DirectionalLight('#fff', 2);
    sun.position.set(1, 2, 1.5);
    scene.add(sun, new HemisphereLight('#fff', '#445', 1.5));
  }
  const bounds = new Box3().setFromObject(model).getBoundingSphere(new Sphere());
  const camera = cameras[0] ?? cameraFraming(bounds);
  if (!camera.parent) scene.add(camera);
  if (camera.name === '' && !scene.getObjectByName('Camera')) camera.name = 'Camera';
  return { scene, animations, camera, bounds };
}

/** A camera that sees all of a sphere. */
export function cameraFraming({ center, radius }: Sphere): Camera {
  const distance = Math.max(radius, 0.01) / Math.sin((FIELD_OF_VIEW * Math.PI) / 360);
  const camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, distance / 100, distance * 100);
  camera.name = 'Camera';
  camera.position.copy(SEEN_FROM).setLength(distance).add(center);
  camera.lookAt(center);
  return camera;
}
