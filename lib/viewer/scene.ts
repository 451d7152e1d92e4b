/** A script of its own, which the page loads only for a glTF scene, since it needs three.js. */
import { WebGLRenderer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { fitAspect } from '../three/aspect.js';
import { bindScene } from '../three/bind-scene.js';
import { dress } from './set.js';
import type { View } from './setup.js';

/** Outside the document's shots it shows the model's first camera, or else the whole model. */
export async function sceneView(canvas: HTMLCanvasElement, url: string): Promise<View> {
  const { scene, animations, camera: gameCamera } = dress(await new GLTFLoader().loadAsync(url));
  fitAspect(gameCamera, canvas.width / canvas.height);
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  // Or the first frame of a shot would stall for its shaders.
  renderer.compile(scene, gameCamera);
  const stage = bindScene(scene, { animations, gameCamera, canvas });
  return { stage, draw: () => renderer.render(scene, stage.camera ?? gameCamera) };
}
