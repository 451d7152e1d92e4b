import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import sceneCode from 'virtual:scene-code';
import viewerCode from 'virtual:viewer-code';
import { writeWav } from '../../../formats/index.js';
import type { CliRequest } from '../../qa/cli-bridge.js';
import type { ViewerSetup } from '../../viewer/protocol.js';
import { THREE_FOLDER } from '../../viewer/routes.js';
import type { Cinematic } from '../document/open-and-compile.js';
import { clipUsesIn } from '../document/find-references.js';
import { Failure, tryOrUndefined } from '../failure.js';
import { displayPath, SourcePaths } from '../files/resolve-src.js';
import type { FindResource, Resource } from './viewer-server.js';

export interface ViewerFlags {
  readonly card?: boolean;
  readonly height?: number;
  readonly language?: string;
  readonly subtitleLanguage?: string;
}

export const VIEWER_PAGE = '/.twopop/index.html';
/** The picture of an A/B is smaller because it is drawn in real time, often with no GPU. */
const HEIGHTS = { ab: 360, video: 720 };
const IMPORTS = {
  three: `${THREE_FOLDER}build/three.module.js`,
  'three/addons/': `${THREE_FOLDER}examples/jsm/`,
  'twopop-scene': '/.twopop/scene.js',
};
const PAGE = `<!doctype html><meta charset="utf-8"><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script><script type="module" src="viewer.js"></script>`;

/**
 * Decides what the viewer may fetch: its own code, three.js, the document, its shots, its models, and the files that those name.
 * `setup` tells the viewer what to play, and `inputs` lists the files on disk that no output may replace.
 */
export function viewerFiles(
  cinematic: Cinematic,
  job: CliRequest['job'],
  { card, height = HEIGHTS[job], language, subtitleLanguage }: ViewerFlags,
): { readonly find: FindResource; readonly setup: ViewerSetup; readonly inputs: readonly string[] } {
  const { path, document, files, cast, shots, inputs, animations } = cinematic;
  const resources = new Map<string, Resource>([
    [VIEWER_PAGE, { content: PAGE }],
    ['/.twopop/viewer.js', { content: viewerCode }],
    ['/.twopop/scene.js', { content: sceneCode }],
    ['/.twopop/beep.wav', { content: beep() }],
  ]);
  /**
   * Serves a file and the files that it refers to, and returns its URL. The URL includes enough parent folders for
   * every `../` in `references` to resolve.
   */
  const add = (root: string, paths: SourcePaths, resource: Resource, references: readonly string[]): string => {
    const climbs = references.reduce((most, src) => Math.max(most, src.split(/\.\.[/\\]/).length - 1), 0);
    const steps = pathToFileURL(resolve(paths.documentPath)).pathname.split('/').slice(1);
    const url = root + steps.slice(-1 - climbs).join('/');
    resources.set(url, resource);
    for (const src of references) {
      const found = paths.pathOf(src);
      if (found === undefined) continue;
      resources.set(new URL(src, `http://site${url}`).pathname, { path: found });
      inputs.push(found);
    }
    return url;
  };

  const content = JSON.stringify({ name: basename(path), ...document });
  const sources = [...shots.texts.keys(), ...cinematic.sources.map(({ name }) => name)];
  const documentUrl = add('/', cinematic.recordings.paths, { content }, sources);
  const three = cinematic.scene && !card ? findThreeFolder() : undefined;
  const models = (three ? cinematic.models : []).map(({ path, files }, index) => ({
    url: add(`/.model-${index}/`, new SourcePaths(path, undefined), { path }, files),
    name: displayPath(path),
  }));
  return {
    find: (pathname) =>
      three && /^\/\.twopop\/three(\/[\w-]+)+(\.\w+)*\.(js|wasm)$/.test(pathname)
        ? { path: join(three, pathname.slice(THREE_FOLDER.length)) }
        : resources.get(pathname),
    inputs,
    setup: {
      documentUrl,
      models,
      clipUses: clipUsesIn(files, cast),
      cast,
      beepUrl: job === 'ab' && !three ? '/.twopop/beep.wav' : undefined,
      height,
      ownTracks: cinematic.trackTypes.map(({ type }) => type),
      compileOptions: { language, subtitleLanguage, animations },
    },
  };
}

/** Finds the game's own copy of three.js, which is installed beside this package or in the working folder. */
function findThreeFolder(): string {
  for (const from of [import.meta.url, resolve('package.json')]) {
    const entry = tryOrUndefined(() => createRequire(from).resolve('three'));
    if (entry) return dirname(dirname(entry));
  }
  throw new Failure('A scene is drawn with three.js, which is not installed. Run npm install three, or add --card.');
}

/** The beep of a film leader: 1 kHz, here at -12 dBFS and for a tenth of a second. */
function beep(): Uint8Array {
  const sampleRate = 48000;
  const sampleAt = (_: unknown, frame: number): number => 0.25 * Math.sin((2 * Math.PI * 1000 * frame) / sampleRate);
  return writeWav({ sampleRate, channels: [Float32Array.from({ length: sampleRate / 10 }, sampleAt)] });
}
