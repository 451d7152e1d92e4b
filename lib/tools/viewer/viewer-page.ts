/** The script of the page in which `video` and `ab` play a document. It is bundled on its own. */
import * as v from 'valibot';
import { createMixer, loadTimeline } from '../../audio/index.js';
import type { CinematicDocument } from '../../compiler/index.js';
import { type Diagnostic, DocumentError, logWarning, type Timeline } from '../../core/index.js';
import { Director } from '../../runtime/index.js';
import { exposeToCli } from '../qa/cli-bridge.js';
import type { ViewerGlobals, ViewerSetup, WarnOfModel } from './protocol.js';
import { testCard, withFlashes } from './test-card.js';

const ASPECT = 16 / 9;
/** The page's import map leads from this name to `gltf-view.ts`. */
const SCENE_SCRIPT = 'twopop-scene';

async function load({ documentUrl, beepUrl, ownTracks, compileOptions }: ViewerSetup): Promise<Timeline> {
  const trackTypes = ownTracks.map((type) => ({ type, schema: v.looseObject({}), compile: () => undefined }));
  const baseUrl = new URL(documentUrl, location.href);
  const options = { ...compileOptions, trackTypes, baseUrl };
  const original = (await (await fetch(baseUrl)).json()) as CinematicDocument;
  const timeline = await loadTimeline(original, options);
  const flashing = beepUrl === undefined ? original : withFlashes(original, timeline, beepUrl);
  return flashing === original ? timeline : loadTimeline(flashing, options);
}

async function open(setup: ViewerSetup, warn: WarnOfModel): Promise<void> {
  const { models, height } = setup;
  const timeline = await load(setup);
  const canvas = Object.assign(document.createElement('canvas'), { width: Math.round(height * ASPECT), height });
  const gltf =
    models.length > 0 && ((await import(/* @vite-ignore */ SCENE_SCRIPT)) as typeof import('./gltf-view.js'));
  const view = gltf ? await gltf.gltfView(canvas, timeline, setup, warn) : testCard(canvas, timeline);
  const director = new Director(timeline, { audio: createMixer({ limiter: true }), bind: view.stage });
  exposeToCli(director, { canvas, height });
  requestAnimationFrame(function tick(nowMs) {
    requestAnimationFrame(tick);
    view.draw(director.update(nowMs).storyTime);
  });
}

(globalThis as unknown as ViewerGlobals).openViewer = async (setup) => {
  const warnings: Diagnostic[] = [];
  try {
    await open(setup, (message) => warnings.push({ severity: 'warning', code: 'model', path: ['scene'], message }));
    return warnings;
  } catch (error) {
    if (error instanceof DocumentError) return [...error.problems, ...warnings];
    // The command reads the console, and one of the warnings may explain the error.
    warnings.forEach(logWarning);
    throw error;
  }
};
