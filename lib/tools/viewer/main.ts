/** The entry of the page on which the command plays a document. It is bundled on its own. */
import * as v from 'valibot';
import { createMixer, loadTimeline } from '../../audio/index.js';
import type { CinematicDocument } from '../../compiler/index.js';
import { DocumentError, logWarning, type Timeline } from '../../core/index.js';
import { Director } from '../../runtime/index.js';
import { offerRemote } from '../qa/remote.js';
import type { View, ViewerHolder, ViewerSetup } from './setup.js';
import { testCard, withFlashes } from './test-card.js';

const ASPECT = 16 / 9;
/** The page's import map has it. */
const SCENE_SCRIPT = 'twopop-scene';

async function load(setup: ViewerSetup): Promise<Timeline> {
  const { documentUrl, beepUrl, language, subtitleLanguage, animations } = setup;
  const trackTypes = setup.ownTracks.map((type) => ({ type, schema: v.looseObject({}), compile: () => undefined }));
  const baseUrl = new URL(documentUrl, location.href);
  const options = { language, subtitleLanguage, animations, trackTypes, baseUrl };
  const script = (await (await fetch(baseUrl)).json()) as CinematicDocument;
  const timeline = await loadTimeline(script, options);
  const flashing = beepUrl === undefined ? script : withFlashes(script, timeline, beepUrl);
  return flashing === script ? timeline : loadTimeline(flashing, options);
}

async function loadSceneView(
  canvas: HTMLCanvasElement,
  timeline: Timeline,
  setup: ViewerSetup,
  warn: (message: string) => void,
): Promise<View> {
  const { sceneView } = (await import(/* @vite-ignore */ SCENE_SCRIPT)) as typeof import('./scene.js');
  return sceneView(canvas, timeline, setup, warn);
}

async function open(setup: ViewerSetup, warn: (message: string) => void): Promise<void> {
  const { models, height } = setup;
  const timeline = await load(setup);
  const canvas = Object.assign(document.createElement('canvas'), { width: Math.round(height * ASPECT), height });
  const view = models.length === 0 ? testCard(canvas, timeline) : await loadSceneView(canvas, timeline, setup, warn);
  const director = new Director(timeline, { audio: createMixer({ limiter: true }), bind: view.stage });
  offerRemote(director, { canvas, height });
  requestAnimationFrame(function tick(nowMs) {
    requestAnimationFrame(tick);
    view.draw(director.update(nowMs).storyTime);
  });
}

(globalThis as unknown as ViewerHolder).openViewer = async (setup) => {
  const modelWarnings: string[] = [];
  try {
    await open(setup, (message) => modelWarnings.push(message));
    return { faults: [], modelWarnings };
  } catch (error) {
    if (error instanceof DocumentError) return { faults: error.problems, modelWarnings };
    // The command reads the console, and one of these may be the reason for the error.
    for (const message of modelWarnings) logWarning({ message });
    throw error;
  }
};
