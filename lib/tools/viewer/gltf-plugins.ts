/** The plug-ins with which `check`, `video`, `ab` and the studio load a glTF file. */
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { animationPointer } from './animation-pointer.js';
import type { WarnOfModel } from './protocol.js';

/** These extensions hold notes about a model, and change nothing in the picture. */
const METADATA = /^KHR_xmp/;

interface Json {
  extensionsUsed?: string[];
  nodes?: { children?: number[] }[];
  scenes?: { nodes: number[] }[];
}

/** A loader with the plug-ins, but with no decoders for compressed data. */
export function gltfLoader(warn: WarnOfModel): GLTFLoader {
  return new GLTFLoader()
    .register(defaultScene)
    .register((parser) => animationPointer(parser, warn))
    .register((parser) => ignoredExtensions(parser, warn));
}

/** A file of clips may list nodes but no scene. Without this plug-in, the loader gives no model for such a file. */
function defaultScene(parser: GLTFParser): GLTFLoaderPlugin {
  const json = parser.json as Json;
  if (!json.scenes?.length) {
    const { nodes = [] } = json;
    const children = new Set(nodes.flatMap((node) => node.children ?? []));
    json.scenes = [{ nodes: [...nodes.keys()].filter((index) => !children.has(index)) }];
  }
  return { name: 'twopop_default_scene' };
}

function ignoredExtensions(parser: GLTFParser, warn: WarnOfModel): GLTFLoaderPlugin {
  return {
    name: 'twopop_ignored_extensions',
    beforeRoot() {
      for (const name of (parser.json as Json).extensionsUsed ?? []) {
        if (!Object.hasOwn(parser.extensions, name) && !METADATA.test(name))
          warn(`The extension "${name}" is ignored, because three.js's loader does not support it.`, name);
      }
      return null;
    },
  };
}
