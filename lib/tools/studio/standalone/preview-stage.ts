import { signal } from '@preact/signals';
import {
  BoxGeometry,
  type Camera,
  GridHelper,
  Group,
  Mesh,
  MeshStandardMaterial,
  Vector3,
  type WebGLRenderer,
} from 'three';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { bindScene, type SceneStage } from '../../../adapters/three/bind-scene.js';
import { type Binding, suggest, type Timeline } from '../../../core/index.js';
import type { BindingTools, Stage } from '../../../runtime/index.js';
import { expose } from '../../viewer/exposure.js';
import { ModelLoader } from '../../viewer/model-loader.js';
import { TRANSCODER_WORKER } from '../../viewer/routes.js';
import { createPreviewScene, type PreviewScene } from '../../viewer/preview-scene.js';

const NO_SCENE = ' The document has no scene: drop a glTF file here, or open the studio over your game.';

/** The stage for the glTF scene that the document names. The scene can be replaced while the director plays. */
export class PreviewStage implements Stage {
  readonly preview = signal<PreviewScene>(emptyPreview());
  /** The viewport sets this before the first scene is loaded. It stays undefined in a browser with no WebGL. */
  renderer: WebGLRenderer | undefined;
  #loader: ModelLoader | undefined;
  #stage = stageOf(this.preview.value);
  #url: string | undefined;

  get contents(): Stage['contents'] {
    return this.#stage.contents;
  }

  /** The camera of the current shot, or else the scene's default camera. */
  get camera(): Camera {
    return this.#stage.camera ?? this.preview.peek().camera;
  }

  bindTimeline(timeline: Timeline, tools: BindingTools): Binding[] {
    const orNoScene: BindingTools['suggest'] = (name, candidates) => suggest(name, candidates, true) || NO_SCENE;
    return this.#stage.bindTimeline(timeline, this.#url === undefined ? { ...tools, suggest: orNoScene } : tools);
  }

  /**
   * Loads the scene at `url`, and resolves to whether the scene changed. After a failure the empty preview is shown.
   * `warn` is called for each part of the model that is left out.
   */
  async load(url: string | undefined, warn: (message: string) => void): Promise<boolean> {
    if (url === this.#url) return false;
    this.#url = url;
    let preview = emptyPreview();
    try {
      this.#loader ??= new ModelLoader(this.renderer, new ServedKtx2Loader());
      if (url !== undefined) preview = createPreviewScene(await this.#loader.load(url, warn));
      if (this.renderer) expose(preview, this.renderer);
    } catch (error) {
      // The failure of a scene that has been replaced meanwhile is of no interest.
      if (url === this.#url) throw error;
    } finally {
      if (url === this.#url) {
        this.#stage = stageOf(preview);
        this.preview.value = preview;
      }
    }
    return url === this.#url;
  }
}

function stageOf({ scene, animations, camera }: PreviewScene): SceneStage {
  return bindScene(scene, { animations, gameCamera: camera, canvas: { width: 16, height: 9 } });
}

/**
 * A KTX2 loader that works under the page's Content-Security-Policy. A worker from a blob would inherit that policy,
 * which forbids the `eval` that the transcoder needs. A worker from the server has a policy of its own.
 */
class ServedKtx2Loader extends KTX2Loader {
  override async init(): Promise<void> {
    await super.init();
    if (this.workerSourceURL.startsWith('blob:')) this.workerSourceURL = `${TRANSCODER_WORKER}?${this.workerSourceURL}`;
  }
}

/** A floor and a box, so that there is something to key, and a move of the camera can be seen. */
function emptyPreview(): PreviewScene {
  const box = new Mesh(new BoxGeometry(), new MeshStandardMaterial({ color: '#6c7689' }));
  box.name = 'Box';
  box.position.y = 0.5;
  const preview = createPreviewScene({ scene: new Group().add(box), animations: [], cameras: [] });
  preview.scene.add(new GridHelper(20, 20, '#5b6476', '#363c48'));
  preview.camera.position.lerp(new Vector3(0, 0.5, 0), -1);
  return preview;
}
