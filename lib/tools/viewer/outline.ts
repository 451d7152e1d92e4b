/**
 * Loads glTF models without their geometry and images, so that the command can bind a document in Node with the same
 * code as a play. It is bundled on its own with three.js, which `check` therefore does not need installed.
 */
import { Group, PerspectiveCamera, Texture } from 'three';
import { bindScene } from '../../adapters/three/bind-scene.js';
import type { Stage } from '../../runtime/index.js';
import { addExtraClips, type Model, type PlayedClip } from './extra-clips.js';
import { gltfLoader } from './gltf.js';
import { dress } from './set.js';
import type { ClipUse } from './setup.js';

interface Accessor {
  readonly type?: string;
  readonly count?: number;
  readonly min?: unknown;
  readonly max?: unknown;
}

interface Json {
  readonly extensionsUsed?: readonly string[];
  readonly accessors?: readonly Accessor[];
  readonly textures?: readonly object[];
  readonly skins?: readonly object[];
  readonly meshes?: readonly { readonly primitives?: readonly object[] }[];
  readonly animations?: readonly {
    readonly samplers: readonly { readonly input: number; readonly output: number }[];
  }[];
}

const FLOAT = 5126;
const DRACO = 'KHR_draco_mesh_compression';

/** `json` is that of a glTF file, and `lengths` are those of its animations, in order. */
export async function loadOutline(
  json: object,
  lengths: readonly number[],
  warn: (message: string) => void,
): Promise<Model> {
  const model = await gltfLoader(warn)
    .register(() => ({ name: 'twopop_blank_textures', loadTexture: () => Promise.resolve(new Texture()) }))
    .parseAsync(JSON.stringify(withoutData(json)), '');
  model.animations.forEach((clip, index) => (clip.duration = lengths[index]!));
  return model;
}

/** The stage on which `video` would play, and the clip that each use would play there. */
export function stageOutlines(
  main: Model | undefined,
  extras: readonly Model[],
  uses: readonly ClipUse[],
): { readonly stage: Stage; readonly played: readonly PlayedClip[] } {
  const model = { cameras: [], ...(main ?? { scene: new Group(), animations: [] }) };
  const played = addExtraClips(model, extras, uses);
  const { scene, animations } = dress(model);
  const stage = bindScene(scene, { animations, gameCamera: new PerspectiveCamera() }) as unknown as Stage;
  return { stage, played };
}

/** The loader fills an accessor that has no buffer with zeros. Each is cut to one triangle, or to one key. */
function withoutData(json: Json): object {
  const { accessors = [], animations = [] } = json;
  const counts = new Map<number, number>();
  for (const { input, output } of animations.flatMap(({ samplers }) => samplers)) {
    const valuesPerKey = (accessors[output]?.count ?? 1) / (accessors[input]?.count ?? 1);
    counts.set(input, 1).set(output, Math.ceil(valuesPerKey));
  }
  return {
    ...json,
    asset: { version: '2.0' },
    extensionsUsed: json.extensionsUsed?.filter((name) => name !== DRACO),
    extensionsRequired: [],
    accessors: accessors.map(({ type = 'SCALAR', min, max }, index) => {
      return { type, min, max, componentType: FLOAT, count: counts.get(index) ?? 3 };
    }),
    animations: animations.map((animation) => ({ channels: [], ...animation })),
    textures: json.textures?.map(() => ({})),
    skins: json.skins?.map((skin) => ({ ...skin, inverseBindMatrices: undefined })),
    meshes: json.meshes?.map((mesh) => ({
      ...mesh,
      primitives: (mesh.primitives ?? []).map((part) => ({ ...part, indices: undefined, extensions: undefined })),
    })),
  };
}
