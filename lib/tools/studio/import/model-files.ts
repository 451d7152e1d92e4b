/** Copies a dropped glTF scene into the project, with the buffers and the images that it names. */
import { recordsAt, valueAt } from '../../../compiler/index.js';
import { fileNameOf } from '../../../formats/index.js';
import { isMissing } from '../sound/file-version.js';
import { haveSameBytes } from './file-bytes.js';

/** A binary glTF file has its length at byte 8, the length of its JSON at byte 12, and the JSON at byte 20. */
const GLB_JSON_AT = 20;

export function isModel({ name }: File): boolean {
  return /\.(glb|gltf)$/i.test(name);
}

export function isPartOfModel({ name }: File, dropped: readonly File[]): boolean {
  return /\.(bin|png|jpe?g|webp|avif|ktx2)$/i.test(name) && dropped.some(isModel);
}

/**
 * Copies a model and its parts into the project, and returns the model's `src`. `store` copies one file. After an
 * error, the caller removes the copies.
 */
export async function addModel(
  file: File,
  dropped: readonly File[],
  store: (file: File) => Promise<string>,
  address: (src: string) => string,
): Promise<string> {
  const model = await readJson(file).catch(() => undefined);
  if (!String(valueAt(model, ['asset', 'version'])).startsWith('2.'))
    throw new Error('It is not a whole glTF 2.0 model. Export it again as glTF 2.0, best as one .glb file.');

  // The project may already have the model in a subfolder. The model's parts are then in that folder too.
  const src = await store(file);
  const folder = src.slice(0, src.lastIndexOf('/') + 1);
  const uris = ['buffers', 'images'].flatMap((list) => recordsAt(model, [list]).map(({ uri }) => uri));
  for (const uri of new Set(uris.filter((each) => typeof each === 'string' && !each.startsWith('data:')) as string[])) {
    const part = dropped.find(({ name }) => name.normalize() === fileNameOf(uri));
    const request = { method: part ? 'GET' : 'HEAD', cache: 'no-store' } as const;
    const response = await fetch(address(URL.canParse(uri) ? uri : folder + uri), request).catch(() => undefined);
    const isThere = response?.ok === true && !isMissing(response);
    if (isThere && (!part || (await haveSameBytes(part, await response.blob())))) continue;
    if (!isThere && /[\\/]/.test(folder + uri.replace(/^\.\//, '')))
      throw new Error(`It needs "${folder + uri}". Copy that there, or export it as one .glb file.`);
    if (!part) throw new Error(`It needs "${uri}". Drop the two together, or export it as one .glb file.`);
    if (isThere || fileNameOf(await store(part)) !== part.name.normalize())
      throw new Error(`The folder has another "${uri}" already. Export it as one .glb file.`);
  }
  return src;
}

async function readJson(file: File): Promise<unknown> {
  if ((await file.slice(0, 4).text()) !== 'glTF') return JSON.parse(await file.text());
  const head = new DataView(await file.slice(0, GLB_JSON_AT).arrayBuffer());
  if (head.getUint32(8, true) > file.size) return undefined;
  return JSON.parse(await file.slice(GLB_JSON_AT, GLB_JSON_AT + head.getUint32(12, true)).text());
}
