/** Decides which documents the Vite plug-in may read and write, by Vite's own check of `server.fs`. */
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { canonicalPathOf, realPathOf } from '../files/compare-paths.js';
import { HttpError } from '../studio/http-error.js';
import { DocumentFile } from '../studio/document-file.js';
import { ConfinedFolder, stepsOf } from '../studio/confined-folder.js';

/** The part of Vite's resolved configuration that the plug-in uses. */
export interface ViteConfig extends Readonly<Record<'root' | 'publicDir' | 'cacheDir' | 'base', string>> {
  readonly server?: {
    readonly fs: { readonly allow: readonly string[] };
    readonly allowedHosts?: true | readonly string[];
    readonly https?: unknown;
  };
}

type ViteServer = Readonly<Record<'config', ViteConfig>>;

interface ViteModule {
  readonly version: string;
  isFileLoadingAllowed(config: ViteConfig, path: string): boolean;
  isFileServingAllowed(url: string, server: object): boolean;
}

/** This field tells a cinematic from the project's other JSON files, none of which may be written. */
const VERSION_FIELD = /"version"\s*:\s*\d/;

/** Makes a function that finds the document at the path of a URL, or throws an {@link HttpError}. */
export async function documentFinder(server: ViteServer): Promise<(urlPath: string) => Promise<DocumentFile>> {
  const checkFile = await fileCheckOf(server);
  const known = new Map<string, DocumentFile>();
  return async (urlPath) => {
    if (!known.has(urlPath)) {
      // Pages that reach one file by different addresses share one state.
      const found = await findDocument(urlPath, server.config, checkFile);
      known.set(urlPath, [...known.values()].find(({ id }) => id === found.id) ?? found);
    }
    return known.get(urlPath)!;
  };
}

async function findDocument(
  urlPath: string,
  config: ViteConfig,
  checkFile: (path: string) => void,
): Promise<DocumentFile> {
  const { root, publicDir, cacheDir, base, server } = config;
  const notFound = new HttpError(
    404,
    `${urlPath} is no cinematic in the project or its public folder. Give the address of a .json file there that has a "version".`,
  );
  if (!/\.jsonc?$/i.test(urlPath)) throw notFound;
  const path = pathOf(stepsOf(urlPath.startsWith(base) ? urlPath.slice(base.length) : urlPath), config);
  checkFile(path);
  const folder = [publicDir, root, ...(server?.fs.allow ?? [])]
    .filter(existsSync)
    .map((place) => new ConfinedFolder(statSync(place).isDirectory() ? place : dirname(place), checkFile))
    .find((each) => each.holdsVisibly(path));
  if (!folder) throw new HttpError(403, `${urlPath} is hidden, or leads outside the project and its server.fs.allow.`);

  // A draft in the public folder would be copied into a build.
  const draftPath = (id: string): string => {
    mkdirSync(join(cacheDir, 'twopop'), { recursive: true });
    return join(cacheDir, 'twopop', `${id}.draft`);
  };
  const file = new DocumentFile(folder, folder.confine(path), draftPath);
  if (!VERSION_FIELD.test((await file.read()).text ?? '')) throw notFound;
  return file;
}

/** Vite serves a full path after `/@fs/`. It looks for any other path in the public folder, and then in the root. */
function pathOf(steps: readonly string[], { root, publicDir }: ViteConfig): string {
  if (steps[0] === '@fs') {
    const fullPath = steps.slice(1).join('/');
    return resolve(sep === '\\' && /^[a-z]:/i.test(fullPath) ? fullPath : `/${fullPath}`);
  }
  return publicDir && existsSync(join(publicDir, ...steps)) ? join(publicDir, ...steps) : join(root, ...steps);
}

/** Gives a function that throws for a file that Vite forbids under any of its names: as given, or with links followed. */
async function fileCheckOf(server: ViteServer): Promise<(path: string) => void> {
  const { config } = server;
  if (!config.server) return () => undefined;
  const vite = await importVite(config.root);
  // Vite serves its public folder wherever that is.
  const allow = [config.publicDir, ...config.server.fs.allow].filter(Boolean).flatMap(namesOf);
  const settings = { ...config, server: { ...config.server, fs: { ...config.server.fs, allow } } };
  // Before version 6, Vite has a check only for URLs, which would ignore whatever follows a `?` or a `#`.
  const isAllowed = (name: string): boolean =>
    parseInt(vite.version) >= 6
      ? vite.isFileLoadingAllowed(settings, name)
      : !/[?#]/.test(name) && vite.isFileServingAllowed(name, { ...server, config: settings });
  return (path) => {
    if (!namesOf(path).every(isAllowed))
      throw new HttpError(403, `Vite's server.fs.deny or server.fs.allow forbids ${basename(path)}.`);
  };
}

/** A file's path as given, with links followed, and as the disk spells it. Vite writes paths with forward slashes. */
function namesOf(path: string): string[] {
  return [path, realPathOf(path) ?? path, canonicalPathOf(path)].map((name) => name.replaceAll(sep, '/'));
}

/** Imports the copy of Vite that is running. It may not be installed beside this package, as with `npx vite`. */
async function importVite(root: string): Promise<ViteModule> {
  const script = process.argv[1] ?? 'package.json';
  for (const from of [canonicalPathOf(script), join(root, 'package.json'), import.meta.url]) {
    try {
      const entry = join(dirname(createRequire(from).resolve('vite/package.json')), 'dist/node/index.js');
      return (await import(pathToFileURL(entry).href)) as ViteModule;
    } catch {
      // Vite may be in the next place.
    }
  }
  throw new HttpError(500, 'The plug-in cannot find Vite, which it asks about each file. Run npm install -D vite.');
}
