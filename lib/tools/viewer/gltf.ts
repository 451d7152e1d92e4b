/** What `check`, `video`, `ab` and the studio share when they load a glTF file. */
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { animationPointer } from './animation-pointer.js';

/** These hold notes about a model, and change nothing in the picture. */
const METADATA = /^KHR_xmp/;

interface Json {
  extensionsUsed?: string[];
  nodes?: { children?: number[] }[];
  scenes?: { nodes: number[] }[];
}

/** A loader without decoders. `warn` hears of each part of a model that is left out. */
export function gltfLoader(warn: (message: string) => void): GLTFLoader {
  return new GLTFLoader()
    .register(defaultScene)
    .register((parser) => animationPointer(parser, warn))
    .register((parser) => ignoredExtensions(parser, warn));
}

/** A file of clips may list nodes and no scene, and the loader then gives no model. */
function defaultScene(parser: GLTFParser): GLTFLoaderPlugin {
  const json = parser.json as Json;
  if (!json.scenes?.length) {
    const { nodes = [] } = json;
    const children = new Set(nodes.flatMap((node) => node.children ?? []));
    json.scenes = [{ nodes: [...nodes.keys()].filter((index) => !children.has(index)) }];
  }
  return { name: 'twopop_default_scene' };
}

function ignoredExtensions(parser: GLTFParser, warn: (message: string) => void): GLTFLoaderPlugin {
  return {
    name: 'twopop_ignored_extensions',
    beforeRoot() {
      for (const name of (parser.json as Json).extensionsUsed ?? []) {
        if (!Object.hasOwn(parser.extensions, name) && !METADATA.test(name))
          warn(`The extension "${name}" is ignored, because three.js's loader does not support it.`);
      }
      return null;
    },
  };
}
