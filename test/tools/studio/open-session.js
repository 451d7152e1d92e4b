import { Director } from 'twopop';
import { bindScene } from 'twopop/three';
import { onTestFinished, vi } from 'vitest';
import { Session } from '../../../lib/tools/studio/session.ts';
import { DocumentSource } from '../../../lib/formats/json/document-source.ts';
import { fitAspect } from '../../../lib/adapters/three/aspect.ts';
import { timelineOf } from '../../support/play.js';
import { tone, wavBytes } from '../../support/render.js';

vi.mock('../../../lib/tools/studio/storage/save-and-sync.ts', () => ({
  Saving: class {
    tab = { id: 'a', page: 'only', otherPages: async () => [] };
    constructor(_, store) {
      this.store = store;
    }
    async start() {}
    dispose() {}
  },
}));

const recordings = new Map();

/** A recording whose name says how long it is: `take-2.5.wav` lasts 2.5 s. */
export const secondsIn = (src) => Number(/-([\d.]+)\.wav$/.exec(src)?.[1] ?? 1);
export function recordingOf(src) {
  const seconds = secondsIn(src);
  if (!recordings.has(seconds)) recordings.set(seconds, wavBytes(tone(200, seconds, 8000)));
  return recordings.get(seconds);
}

/**
 * A session with no page and no file, on a real director and a three.js scene. `set` is `{ scene, animations, camera }`.
 * `stage` stands in for the PreviewStage of the command's page.
 */
export async function openSession(document, set, options) {
  const text = typeof document === 'string' ? document : JSON.stringify({ version: 1, ...document }, undefined, 2);
  const stage = set && stageOf(set);
  const director = new Director(timelineOf({}), { bind: stage });
  const session = new Session({
    director,
    store: { id: 'a', name: 'a.json', writesFile: true, add: async ({ name }) => name, discard: async () => undefined },
    source: await DocumentSource.open(text, 'a.json'),
    address: (src) => src,
    options: { load: async (src) => recordingOf(src).slice(), ...options },
  });
  await session.start();
  let isOpen = true;
  const close = () => {
    if (isOpen) session.dispose();
    isOpen = false;
    director.dispose();
  };
  onTestFinished(close);
  const preview = {
    preview: { value: set },
    get camera() {
      return stage.camera ?? set.camera;
    },
  };
  return { session, stage: preview, close, text: () => session.editor.source.value.text };
}

/** Plays a document as a game would, on a scene of its own. `at` poses that scene, and gives the camera of the picture. */
export function gameOn(set, timeline) {
  const stage = stageOf(set);
  const director = new Director(timeline, { bind: stage });
  const warnings = [];
  director.warning$.subscribe((warning) => warnings.push(warning));
  const at = (time) => {
    director.seek(time);
    director.update(0);
    set.scene.updateMatrixWorld();
    const camera = stage.camera ?? set.camera;
    fitAspect(camera, 16 / 9);
    return camera;
  };
  return { at, warnings };
}

function stageOf({ scene, animations, camera, cast, origin }) {
  return bindScene(scene, { animations, cast, origin, gameCamera: camera, canvas: { width: 16, height: 9 } });
}
