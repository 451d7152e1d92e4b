/** A glTF scene that is dropped, with the buffers and the images that it names. */
import type { Session } from './session.js';
import { recordsAt, valueAt } from './text/fields.js';

/** A binary glTF file has its length at 8, that of its JSON at 12, and the JSON at 20. */
const GLB_JSON_AT = 20;
const WHOLE = 'Export it again as glTF 2.0, best as one .glb file.';

export function isModel({ name }: File): boolean {
  return /\.(glb|gltf)$/i.test(name);
}

export function isPartOfModel({ name }: File, dropped: readonly File[]): boolean {
  return /\.(bin|png|jpe?g|webp|avif|ktx2)$/i.test(name) && dropped.some(isModel);
}

/** Stores it, and gives its `src`. One that could not be shown is refused before anything is stored. */
export async function addModel(
  { saving: { store }, address }: Session,
  file: File,
  dropped: readonly File[],
): Promise<string> {
  const model = await readJson(file).catch(() => undefined);
  if (!String(valueAt(model, ['asset', 'version'])).startsWith('2.'))
    throw new Error(`It is not a whole glTF 2.0 model. ${WHOLE}`);

  const uris = ['buffers', 'images'].flatMap((list) => recordsAt(model, [list]).map(({ uri }) => uri));
  const parts = new Map<string, File>();
  for (const uri of new Set(uris.filter((each) => typeof each === 'string' && !each.startsWith('data:')) as string[])) {
    const part = dropped.find(({ name }) => name === uri || encodeURI(name) === uri);
    if (part) parts.set(uri, part);
    else if (!(await fetch(address(uri), { method: 'HEAD' }).catch(() => undefined))?.ok)
      throw new Error(`It needs "${uri}". Drop the two together, or export it as one .glb file.`);
  }
  for (const [uri, part] of parts) {
    if (!(await store.add(part)).endsWith(part.name))
      throw new Error(`The folder has another "${uri}" already. Export it as one .glb file.`);
  }
  return store.add(file);
}

async function readJson(file: File): Promise<unknown> {
  if ((await file.slice(0, 4).text()) !== 'glTF') return JSON.parse(await file.text());
  const head = new DataView(await file.slice(0, GLB_JSON_AT).arrayBuffer());
  if (head.getUint32(8, true) > file.size) return undefined;
  return JSON.parse(await file.slice(GLB_JSON_AT, GLB_JSON_AT + head.getUint32(12, true)).text());
}
