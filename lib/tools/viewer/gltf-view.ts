/** Draws a glTF scene in the viewer page. It needs three.js, so it is a separate script that loads only for a scene. */
import { WebGLRenderer } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { fitAspect } from '../../adapters/three/aspect.js';
import { bindScene } from '../../adapters/three/bind-scene.js';
import { reasonOf, type Timeline } from '../../core/index.js';
import { expose, lightsIn } from './exposure.js';
import { addExtraClips } from './extra-clips.js';
import { findLightPeaks } from './light-peaks.js';
import { ModelLoader } from './model-loader.js';
import { createPreviewScene } from './preview-scene.js';
import type { View, ViewerSetup, WarnOfModel } from './protocol.js';

/**
 * Loads the models, and makes a view of them. While the document selects no camera, the view uses the model's first
 * camera, or else one that sees the whole model.
 */
export async function gltfView(
  canvas: HTMLCanvasElement,
  timeline: Timeline,
  { models, clipUses, cast }: ViewerSetup,
  warn: WarnOfModel,
): Promise<View> {
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  const loader = new ModelLoader(renderer);
  const load = ({ url, name }: ViewerSetup['models'][number]): Promise<GLTF> =>
    loader
      .load(url, (message) => warn(`${name}: ${message}`))
      .catch((cause: unknown) => {
        throw new Error(`${name} cannot be shown: ${reasonOf(cause)}`, { cause });
      });
  const [model, ...extras] = await Promise.all(models.map(load));
  addExtraClips(model!, extras, clipUses);
  const preview = createPreviewScene(model!);
  const { scene, animations, camera: gameCamera } = preview;
  fitAspect(gameCamera, canvas.width / canvas.height);
  const stage = bindScene(scene, { animations, cast, gameCamera, canvas });
  expose(preview, renderer, findLightPeaks(lightsIn(scene), timeline, stage));
  // Without this, the first frame of a shot would stall while its shaders compile.
  renderer.compile(scene, gameCamera);
  return { stage, draw: () => renderer.render(scene, stage.camera ?? gameCamera) };
}
