/**
 * Loads glTF models without their geometry and images, so that the command can bind a document in Node with the same
 * code as a play. This file is bundled together with three.js, so `check` works where three.js is not installed.
 */
import { Group, PerspectiveCamera, Texture } from 'three';
import { bindScene } from '../../adapters/three/bind-scene.js';
import type { Cast } from '../../core/index.js';
import type { Stage } from '../../runtime/index.js';
import { addExtraClips, type Model, type ChosenClip } from './extra-clips.js';
import { gltfLoader } from './gltf-plugins.js';
import { createPreviewScene } from './preview-scene.js';
import type { ClipUse, WarnOfModel } from './protocol.js';

/** The stage on which `twopop video` would play, and the animation clip that it would choose for each `ClipUse`. */
export interface HeadlessStage {
  readonly stage: Stage;
  readonly chosen: readonly ChosenClip[];
}

interface Json {
  readonly extensionsUsed?: readonly string[];
  readonly accessors?: readonly { type?: string; count?: number; min?: unknown; max?: unknown }[];
  readonly textures?: readonly object[];
  readonly skins?: readonly object[];
  readonly meshes?: readonly { readonly primitives?: readonly object[] }[];
  readonly animations?: readonly { samplers: { input: number; output: number }[] }[];
}

const FLOAT = 5126;
const DRACO = 'KHR_draco_mesh_compression';

/** `json` is the JSON of a glTF file, and `clips` gives the lengths of its animations, in order. */
export async function loadHeadlessModel(
  json: object,
  clips: readonly { readonly duration: number }[],
  warn: WarnOfModel,
): Promise<Model> {
  const model = await gltfLoader(warn)
    .register(() => ({ name: 'twopop_blank_textures', loadTexture: () => Promise.resolve(new Texture()) }))
    .parseAsync(JSON.stringify(withoutData(json)), '');
  model.animations.forEach((clip, index) => (clip.duration = clips[index]!.duration));
  return model;
}

export function createHeadlessStage(
  main: Model | undefined,
  extras: readonly Model[],
  uses: readonly ClipUse[],
  cast: Cast,
): HeadlessStage {
  const model = { cameras: [], ...(main ?? { scene: new Group(), animations: [] }) };
  const chosen = addExtraClips(model, extras, uses);
  const { scene, animations } = createPreviewScene(model);
  return { stage: bindScene(scene, { animations, cast, gameCamera: new PerspectiveCamera() }), chosen };
}

/** Removes all buffers, and cuts each accessor to one triangle or one key. The loader fills such accessors with zeros. */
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
