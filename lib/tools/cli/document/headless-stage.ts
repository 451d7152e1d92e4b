import type { DocumentFile } from '../../../compiler/index.js';
import { type Cast, reasonOf } from '../../../core/index.js';
import type { Model } from '../../viewer/extra-clips.js';
import type { HeadlessStage } from '../../viewer/headless-scene.js';
import type { WarnOfModel } from '../../viewer/protocol.js';
import { Failure } from '../failure.js';
import { displayPath } from '../files/resolve-src.js';
import type { GltfFile } from './gltf-file.js';
import { clipUsesIn } from './find-references.js';

/** A document with its shots, and the glTF files that it plays on. If there is a scene, it is also the first of `models`. */
export interface Staging {
  readonly files: readonly DocumentFile[];
  /** The cast that a game would pass to `bindScene`. */
  readonly cast: Cast;
  readonly scene: GltfFile | undefined;
  readonly models: readonly GltfFile[];
}

/** Builds in Node the scene that `video` would draw, from only the JSON of the glTF files. */
export async function buildHeadlessStage(
  { files, cast, scene, models }: Staging,
  warn: WarnOfModel,
): Promise<HeadlessStage> {
  const { loadHeadlessModel, createHeadlessStage } = await import('virtual:headless-scene');
  const loaded: Model[] = [];
  for (const { path, json, clips } of models) {
    const warnOfFile: WarnOfModel = (message, extension) => warn(`${displayPath(path)}: ${message}`, extension);
    try {
      loaded.push(await redirectConsole(warnOfFile, () => loadHeadlessModel(json, clips, warnOfFile)));
    } catch (cause) {
      throw new Failure(`${path} is not a whole glTF model: ${reasonOf(cause).replace(/\.$/, '')}. Export it again.`);
    }
  }
  return redirectConsole(warn, () =>
    createHeadlessStage(scene && loaded.shift(), loaded, clipUsesIn(files, cast), cast),
  );
}

/** Catches what three.js logs during `work`. On the console, that text would be unescaped and missing from `--json`. */
export async function redirectConsole<Result>(
  onMessage: (message: string) => void,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const { warn, error } = console;
  console.warn = console.error = (...parts: unknown[]) =>
    onMessage(parts.filter((part) => typeof part !== 'object').join(' '));
  try {
    return await work();
  } finally {
    Object.assign(console, { warn, error });
  }
}
