import * as v from 'valibot';
import { MOST_TEXT_BYTES } from '../../../compiler/index.js';
import { Failure, unreadable } from '../failure.js';
import { withFile } from '../files/input-file.js';

/** A binary glTF file starts with a header of 12 bytes, followed by the length and the type of its JSON. */
const GLB_JSON_AT = 20;

const fileList = v.optional(v.array(v.object({ uri: v.optional(v.string()) })), []);
const gltfSchema = v.object({
  asset: v.object({}),
  extensionsUsed: v.optional(v.array(v.string()), []),
  buffers: fileList,
  images: fileList,
  accessors: v.optional(v.array(v.object({ max: v.optional(v.array(v.unknown())) })), []),
  animations: v.optional(
    v.array(v.object({ name: v.optional(v.string()), samplers: v.array(v.object({ input: v.number() })) })),
    [],
  ),
});

export interface GltfFile {
  readonly path: string;
  /** The animations, under the names that three.js gives them. Names may repeat. */
  readonly clips: readonly { readonly name: string; readonly duration: number }[];
  readonly extensions: readonly string[];
  readonly json: object;
  /** The addresses of its buffers and images. */
  readonly files: readonly string[];
}

/** Reads only the JSON of a glTF file. The format requires the JSON to hold the last time of each animation. */
export async function readGltfFile(path: string): Promise<GltfFile> {
  const bytes = await withFile(path, async (file) => {
    const head = Buffer.from(await file.read(0, GLB_JSON_AT));
    if (head.length < GLB_JSON_AT || head.toString('latin1', 0, 4) !== 'glTF') return file.read(0, 4 * MOST_TEXT_BYTES);
    return file.read(GLB_JSON_AT, GLB_JSON_AT + Math.min(head.readUInt32LE(12), MOST_TEXT_BYTES));
  }).catch((cause: unknown) => {
    throw unreadable(path, cause);
  });
  try {
    const json = JSON.parse(new TextDecoder().decode(bytes)) as object;
    const { accessors, animations, buffers, images, extensionsUsed } = v.parse(gltfSchema, json, { abortEarly: true });
    const endOf = (input: number): number => v.parse(v.pipe(v.number(), v.finite()), accessors[input]?.max?.[0]);
    const clips = animations.map(({ name, samplers }, index) => ({
      name: name || `animation_${index}`,
      duration: samplers.reduce((end, { input }) => Math.max(end, endOf(input)), 0),
    }));
    const files = [...buffers, ...images].flatMap(({ uri }) => (uri?.startsWith('data:') ? [] : (uri ?? [])));
    return { path, clips, extensions: extensionsUsed, json, files };
  } catch {
    throw new Failure(`${path} is not a whole glTF model. Name a .glb or .gltf file.`);
  }
}
