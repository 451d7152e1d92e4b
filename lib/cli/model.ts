import * as v from 'valibot';
import { MOST_TEXT_BYTES } from '../timeline/limits.js';
import { Failure, unreadable } from './failure.js';
import { withFile } from './input-file.js';

/** A binary glTF file has a header of 12 bytes, and then the length and the type of its JSON. */
const GLB_JSON_AT = 20;

const files = v.optional(v.array(v.object({ uri: v.optional(v.string()) })), []);
const named = v.optional(v.array(v.object({ name: v.nullish(v.string()) })), []);
const gltfSchema = v.object({
  asset: v.object({}),
  buffers: files,
  images: files,
  scenes: named,
  nodes: named,
  meshes: named,
  cameras: named,
  materials: named,
  accessors: v.optional(v.array(v.object({ max: v.optional(v.array(v.unknown())) })), []),
  animations: v.optional(
    v.array(v.object({ name: v.optional(v.string()), samplers: v.array(v.object({ input: v.number() })) })),
    [],
  ),
});

export interface Model {
  /** The length of each animation, by the name that three.js gives it. */
  readonly clips: ReadonlyMap<string, number>;
  /** Of all that a track can name. */
  readonly names: readonly string[];
  /** The addresses of its buffers and images. */
  readonly files: readonly string[];
}

/** Reads the JSON of a glTF file, which the format requires to hold each animation's last time. */
export async function readModel(path: string): Promise<Model> {
  const bytes = await withFile(path, async (file) => {
    const head = Buffer.from(await file.read(0, GLB_JSON_AT));
    if (head.length < GLB_JSON_AT || head.toString('latin1', 0, 4) !== 'glTF') return file.read(0, 4 * MOST_TEXT_BYTES);
    return file.read(GLB_JSON_AT, GLB_JSON_AT + Math.min(head.readUInt32LE(12), MOST_TEXT_BYTES));
  }).catch((cause: unknown) => {
    throw unreadable(path, cause);
  });
  try {
    const { accessors, animations, buffers, images, scenes, nodes, meshes, cameras, materials } = v.parse(
      gltfSchema,
      JSON.parse(new TextDecoder().decode(bytes)),
      { abortEarly: true },
    );
    const endOf = (input: number): number => v.parse(v.pipe(v.number(), v.finite()), accessors[input]?.max?.[0]);
    const clips = new Map(
      animations.map(({ name, samplers }, index) => [
        name || `animation_${index}`,
        samplers.reduce((end, { input }) => Math.max(end, endOf(input)), 0),
      ]),
    );
    return {
      clips,
      names: [scenes, nodes, meshes, cameras, materials].flat().flatMap(({ name }) => name ?? []),
      files: [...buffers, ...images].flatMap(({ uri }) => (uri?.startsWith('data:') ? [] : (uri ?? []))),
    };
  } catch {
    throw new Failure(`${path} is not a whole glTF model. Name a .glb or .gltf file.`);
  }
}
