import type { WebGLRenderer } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { reasonOf } from '../../core/index.js';
import { gltfLoader } from './gltf-plugins.js';
import type { WarnOfModel } from './protocol.js';
import { THREE_LIBS } from './routes.js';

/** A placeholder for the renderer if there is no WebGL. KTX2 textures then decode to plain pixels. */
const NO_GPU = { extensions: { has: () => false }, capabilities: {} } as unknown as WebGLRenderer;

/** Loads glTF files in a browser, with Draco, meshopt and KTX2. A decoder is fetched when a file first needs it. */
export class ModelLoader {
  readonly #draco = new DRACOLoader().setDecoderPath(`${THREE_LIBS}draco/gltf/`);

  constructor(
    renderer: WebGLRenderer | undefined,
    private readonly ktx2 = new KTX2Loader(),
  ) {
    ktx2.setTranscoderPath(`${THREE_LIBS}basis/`).detectSupport(renderer ?? NO_GPU);
  }

  load(url: string, warn: WarnOfModel): Promise<GLTF> {
    return gltfLoader(warn)
      .setDRACOLoader(this.#draco)
      .setKTX2Loader(this.ktx2)
      .setMeshoptDecoder(MeshoptDecoder)
      .loadAsync(url)
      .catch((cause: unknown) => {
        // The Draco loader rejects with its worker's message, which is not an Error.
        throw new Error(reasonOf((cause as { error?: unknown } | undefined)?.error ?? cause), { cause });
      });
  }
}
