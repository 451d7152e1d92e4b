/** Stores the audio files and models that the user drops on the studio's page. */
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, lstatSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { tryOrUndefined } from '../failure.js';
import { canonicalPathOf, isDeviceName } from '../files/compare-paths.js';
import { OutputFiles, retryWhileLocked } from '../files/output-files.js';
import { sourceOf } from '../files/resolve-src.js';
import { HttpError } from './http-error.js';
import type { DocumentFile } from './document-file.js';

/** Only these types may be stored, because no tool or browser would run them as code. */
const ALLOWED_EXTENSIONS =
  /^\.(wav|wave|bwf|rf64|flac|ogg|oga|opus|mp3|mp2|m4a|mp4|aac|webm|weba|mka|glb|gltf|bin|png|jpe?g|webp|avif|ktx2)$/i;
/** A model looks for these files beside itself, so a copy in another folder cannot be reused. */
const MODEL_PARTS = /^\.(bin|png|jpe?g|webp|avif|ktx2)$/i;
/** Limits on the search for a dropped file in the project. A browser does not reveal where the file came from. */
const SEARCH = { depth: 3, folders: 200 };

/**
 * The hashes, by path, of the files that may still be removed: this server stored them, and no later drop reused them.
 */
const discardable = new Map<string, string>();

/** Puts a file beside the document, and gives its `src`. It replaces no file, and reuses a copy that the project has. */
export async function storeDroppedFile(
  { folder, path }: DocumentFile,
  given: string,
  content: Readable,
): Promise<string> {
  const home = dirname(folder.confine(path));
  const cleaned = given
    .replace(/^.*[\\/]/s, '')
    .replace(/[\p{Cc}<>:"|?*]/gu, '_')
    .replace(/^\.+/, '_');
  const name = isDeviceName(cleaned) ? `_${cleaned}` : cleaned;
  const extension = extname(name);
  if (!ALLOWED_EXTENSIONS.test(extension))
    throw new HttpError(400, `${name} is not named as audio or glTF. Give it the ending of its format, such as .wav.`);

  folder.checkFile(join(home, name));

  const upload = join(home, `.twopop-${randomUUID()}.part`);
  try {
    await new OutputFiles([upload], []).write(async ([append]) => {
      for await (const chunk of content as AsyncIterable<Buffer>) append!(chunk);
    });
    const sum = await hashOf(upload);
    const { size } = lstatSync(upload);
    const isCopy = async (other: string): Promise<boolean> => {
      const stats = lstatSync(other, { throwIfNoEntry: false });
      return stats?.isFile() === true && stats.size === size && folder.allows(other) && (await hashOf(other)) === sum;
    };
    // The copy's name may differ in case or Unicode form, and a web server finds the file only by its own spelling.
    const reuse = (copy: string): string => {
      const spelt = join(dirname(copy), basename(canonicalPathOf(copy)));
      discardable.delete(spelt);
      return sourceOf(spelt, home);
    };
    for (const place of MODEL_PARTS.test(extension) ? [] : foldersUnder(home))
      if (await isCopy(join(place, name))) return reuse(join(place, name));
    for (let count = 1; ; count++) {
      const target = join(home, count === 1 ? name : `${name.slice(0, -extension.length)}-${count}${extension}`);
      const isMoved = await retryWhileLocked(() => {
        if (lstatSync(target, { throwIfNoEntry: false })) return false;
        renameSync(upload, folder.confine(target));
        return true;
      });
      if (isMoved) {
        discardable.set(target, sum);
        return sourceOf(target, home);
      }
      if (await isCopy(target)) return reuse(target);
    }
  } finally {
    rmSync(upload, { force: true });
  }
}

/**
 * Undoes a {@link storeDroppedFile} whose edit was refused. It removes only a file that this server has stored, and
 * keeps a file that has been changed or dropped again since.
 */
export async function discardDroppedFile({ folder, path }: DocumentFile, src: string): Promise<void> {
  const home = dirname(folder.confine(path));
  const copy = [...discardable.keys()].find((each) => dirname(each) === home && sourceOf(each, home) === src);
  if (copy === undefined || !lstatSync(copy, { throwIfNoEntry: false })?.isFile()) return;
  if ((await hashOf(copy)) === discardable.get(copy) && discardable.delete(copy))
    await retryWhileLocked(() => rmSync(copy, { force: true }));
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) hash.update(chunk);
  return hash.digest('hex');
}

/** Lists folders level by level, without following links. */
function foldersUnder(home: string): string[] {
  const found = [home];
  for (let depth = 0, level = [home]; depth < SEARCH.depth && found.length < SEARCH.folders; depth++) {
    level = level.flatMap(childrenOf).slice(0, SEARCH.folders);
    found.push(...level);
  }
  return found;
}

function childrenOf(folder: string): string[] {
  const entries = tryOrUndefined(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  const visible = entries.filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name));
  return visible.map(({ name }) => join(folder, name));
}
