import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import sceneCode from 'virtual:scene-code';
import viewerCode from 'virtual:viewer-code';
import { writeWav } from '../../../formats/index.js';
import type { Order } from '../../qa/remote.js';
import { THREE_FOLDER } from '../../viewer/routes.js';
import type { ModelFile, ViewerSetup } from '../../viewer/setup.js';
import type { Cinematic } from '../document/cinematic.js';
import { animationsIn } from '../document/document-parts.js';
import { readModel } from '../document/model.js';
import { Failure } from '../failure.js';
import { shown, SourcePaths } from '../files/source-path.js';
import type { Resource } from './site.js';

export interface ViewerFlags {
  readonly height?: number;
  readonly language?: string;
  readonly subtitleLanguage?: string;
}

/** All that the page may fetch, and what it is to do with that. */
export interface ViewerSite {
  readonly find: (pathname: string) => Resource | undefined;
  readonly setup: ViewerSetup;
  /** The files that no output may replace. */
  readonly inputs: readonly string[];
}

export const VIEWER_PAGE = '/.twopop/index.html';
/** A comparison plays in real time, often with no GPU. */
const HEIGHTS = { ab: 360, video: 720 };
const IMPORTS = {
  three: `${THREE_FOLDER}build/three.module.js`,
  'three/addons/': `${THREE_FOLDER}examples/jsm/`,
  'twopop-scene': '/.twopop/scene.js',
};
const PAGE = `<!doctype html><meta charset="utf-8"><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script><script type="module" src="viewer.js"></script>`;

/** The page, the document, and the files that it and its scene name: no others. With no `scene`, the test card. */
export async function viewerSite(
  cinematic: Cinematic,
  scene: string | undefined,
  job: Order['job'],
  flags: ViewerFlags,
): Promise<ViewerSite> {
  const resources = new Map<string, Resource>([
    [VIEWER_PAGE, { content: PAGE }],
    ['/.twopop/viewer.js', { content: viewerCode }],
    ['/.twopop/scene.js', { content: sceneCode }],
    ['/.twopop/beep.wav', { content: beep() }],
  ]);
  const inputs = [...cinematic.inputs];
  /** Gives the address of a file, under as many of its own folders as its references climb out of. */
  const offer = (
    root: string,
    path: string,
    resource: Resource,
    references: readonly string[],
    paths: SourcePaths,
  ): string => {
    const climbs = references.reduce((most, src) => Math.max(most, src.split(/\.\.[/\\]/).length - 1), 0);
    const url =
      root +
      pathToFileURL(resolve(path))
        .pathname.split('/')
        .slice(1)
        .slice(-1 - climbs)
        .join('/');
    resources.set(url, resource);
    for (const src of references) {
      const found = paths.pathOf(src);
      if (found === undefined) continue;
      resources.set(new URL(src, `http://site${url}`).pathname, { path: found });
      inputs.push(found);
    }
    return url;
  };

  const sources = cinematic.sources.map(({ name }) => name);
  const documentUrl = offer(
    '/',
    cinematic.path,
    { content: JSON.stringify({ name: basename(cinematic.path), ...cinematic.document }) },
    sources,
    cinematic.paths,
  );
  const three = scene === undefined ? undefined : findThree();
  const models: ModelFile[] = [];
  for (const path of scene === undefined ? [] : [scene, ...cinematic.models.extras]) {
    const { files } = await readModel(path);
    const url = offer(`/.model-${models.length}/`, path, { path }, files, new SourcePaths(path, undefined));
    models.push({ url, name: shown(path) });
  }
  return {
    find: (pathname) =>
      three !== undefined && /^\/\.twopop\/three(\/[\w-]+)+(\.\w+)*\.(js|wasm)$/.test(pathname)
        ? { path: join(three, pathname.slice(THREE_FOLDER.length)) }
        : resources.get(pathname),
    inputs,
    setup: {
      documentUrl,
      models,
      clipUses: animationsIn(cinematic.document!),
      beepUrl: job === 'ab' && scene === undefined ? '/.twopop/beep.wav' : undefined,
      height: flags.height ?? HEIGHTS[job],
      language: flags.language,
      subtitleLanguage: flags.subtitleLanguage,
      ownTracks: cinematic.trackTypes.map(({ type }) => type),
      animations: cinematic.animations,
    },
  };
}

/** The folder of the game's own copy. */
function findThree(): string {
  for (const from of [import.meta.url, resolve('package.json')]) {
    try {
      return dirname(dirname(createRequire(from).resolve('three')));
    } catch {
      // It may be in the other place.
    }
  }
  throw new Failure('A scene is drawn with three.js, which is not installed. Run npm install three, or add --card.');
}

/** A leader's pop: 1 kHz, here at -12 dBFS and for a tenth of a second. */
function beep(): Uint8Array {
  const sampleRate = 48000;
  const samples = Float32Array.from(
    { length: sampleRate / 10 },
    (_, i) => 0.25 * Math.sin((2 * Math.PI * 1000 * i) / sampleRate),
  );
  return writeWav({ sampleRate, channels: [samples] });
}
