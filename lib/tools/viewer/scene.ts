/** A script of its own, which the page loads only for a glTF scene, since it needs three.js. */
import { WebGLRenderer } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { fitAspect } from '../../adapters/three/aspect.js';
import { bindScene } from '../../adapters/three/bind-scene.js';
import { reasonOf, type Timeline } from '../../core/index.js';
import { expose, lightsIn } from './exposure.js';
import { addExtraClips } from './extra-clips.js';
import { findLightPeaks } from './light-peaks.js';
import { ModelLoader } from './model-loader.js';
import { dress } from './set.js';
import type { ModelFile, View, ViewerSetup } from './setup.js';

/** Outside the document's shots it shows the model's first camera, or else the whole model. */
export async function sceneView(
  canvas: HTMLCanvasElement,
  timeline: Timeline,
  { models, clipUses }: ViewerSetup,
  warn: (message: string) => void,
): Promise<View> {
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  const loader = new ModelLoader(renderer);
  const load = ({ url, name }: ModelFile): Promise<GLTF> =>
    loader
      .load(url, (message) => warn(`${name}: ${message}`))
      .catch((cause: unknown) => {
        throw new Error(`${name} cannot be shown: ${reasonOf(cause)}`, { cause });
      });
  const [model, ...extras] = await Promise.all(models.map(load));
  addExtraClips(model!, extras, clipUses);
  const set = dress(model!);
  const { scene, animations, camera: gameCamera } = set;
  fitAspect(gameCamera, canvas.width / canvas.height);
  const stage = bindScene(scene, { animations, gameCamera, canvas });
  expose(set, renderer, findLightPeaks(lightsIn(scene), timeline, stage));
  // Or the first frame of a shot would stall for its shaders.
  renderer.compile(scene, gameCamera);
  return { stage, draw: () => renderer.render(scene, stage.camera ?? gameCamera) };
}
