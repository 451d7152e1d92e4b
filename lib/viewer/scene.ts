/** A script of its own, which the page loads only for a glTF scene, since it needs three.js. */
import {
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
  WebGLRenderer,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { fitAspect } from '../three/aspect.js';
import { bindScene } from '../three/bind-scene.js';
import type { View } from './setup.js';

const FIELD_OF_VIEW = 35;
const SEEN_FROM = /* @__PURE__ */ new Vector3(1, 0.45, 1.4);

/** Outside the document's shots it shows the model's first camera, or else the whole model. */
export async function sceneView(canvas: HTMLCanvasElement, url: string): Promise<View> {
  const { scene: model, animations, cameras } = await new GLTFLoader().loadAsync(url);
  const scene = Object.assign(new Scene(), { background: new Color('#22262e') }).add(model);
  if (!model.getObjectByProperty('isLight', true)) {
    const sun = new DirectionalLight('#fff', 2);
    sun.position.set(1, 2, 1.5);
    scene.add(sun, new HemisphereLight('#fff', '#445', 1.5));
  }
  const gameCamera = cameras[0] ?? framing(model);
  fitAspect(gameCamera, canvas.width / canvas.height);
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  // Or the first frame of a shot would stall for its shaders.
  renderer.compile(scene, gameCamera);
  const stage = bindScene(scene, { animations, gameCamera, canvas });
  return { stage, draw: () => renderer.render(scene, stage.camera ?? gameCamera) };
}

function framing(model: Object3D): Camera {
  const { center, radius } = new Box3().setFromObject(model).getBoundingSphere(new Sphere());
  const distance = Math.max(radius, 0.01) / Math.sin((FIELD_OF_VIEW * Math.PI) / 360);
  const camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, distance / 100, distance * 100);
  camera.position.copy(SEEN_FROM).setLength(distance).add(center);
  camera.lookAt(center);
  return camera;
}
