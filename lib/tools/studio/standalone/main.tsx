/** The entry point of the page that `twopop studio` serves. It is bundled on its own, with three.js. */
import { computed, effect } from '@preact/signals';
import * as v from 'valibot';
import { showSubtitles } from '../../../adapters/subtitles/overlay.js';
import { createMixer } from '../../../audio/index.js';
import { BUILT_IN_TRACKS, compileTimeline } from '../../../compiler/index.js';
import { reasonOf } from '../../../core/index.js';
import { Director } from '../../../runtime/index.js';
import { renderStudio } from '../ui/render-studio.js';
import { openSource } from '../storage/open-document.js';
import { FILES, type PageSetup } from '../storage/server-protocol.js';
import { ServerStore } from '../storage/server-store.js';
import { PreviewStage } from './preview-stage.js';
import { Viewport } from './viewport.js';

async function open(): Promise<void> {
  const { documentUrl, language, ownTracks } = (await (await fetch('/.twopop/setup.json')).json()) as PageSetup;
  const url = new URL(documentUrl, location.href);
  const store = (await ServerStore.open(url))!;
  const source = await openSource(store);
  const address = (src: string): string => {
    const inFolder = src.replace(/^\/(?!\/)/, FILES);
    return URL.canParse(inFolder, url) ? new URL(inFolder, url).href : src;
  };
  const trackTypes = [...new Set(ownTracks)]
    .filter((type) => !BUILT_IN_TRACKS.some((known) => known.type === type))
    .map((type) => ({ type, schema: v.looseObject({}), compile: () => undefined }));

  const stage = new PreviewStage();
  const director = new Director(compileTimeline({ version: 1 }), {
    audio: createMixer({ limiter: true }),
    bind: stage,
  });
  const settings = { director, store, source, address, options: { language, trackTypes } };
  const { session, element } = await renderStudio(settings, { viewport: <Viewport stage={stage} /> });
  // The timeline has its own buttons for a question, and they leave the keyboard to the editor.
  showSubtitles(director, { parent: element, choices: false }).element.style.setProperty('position', 'absolute');

  const { editor, saving, notices } = session;
  effect(() => void (document.title = `${saving.isDirty.value ? '• ' : ''}${store.name} – twopop studio`));
  const showScene = async (scene: unknown): Promise<void> => {
    const notify = (message: string): void => notices.add(message, { key: 'scene' });
    notices.end('scene');
    try {
      const url = typeof scene === 'string' ? address(scene) : undefined;
      if (!(await stage.load(url, (message) => notify(`${String(scene)}: ${message}`)))) return;
    } catch (cause) {
      notify(
        `The scene "${String(scene)}" cannot be shown: ${reasonOf(cause)}. Export it again, best as one .glb file.`,
      );
    }
    session.rescan();
  };
  computed(() => editor.state.value.document.scene).subscribe((scene) => void showScene(scene));
  // Key presses go to the timeline when nothing has the focus.
  addEventListener('keydown', (event) => {
    const timeline = element.shadowRoot!.querySelector<HTMLElement>('#timeline')!;
    if (event.key === 'Tab') return;
    timeline.focus();
    if (!timeline.dispatchEvent(new KeyboardEvent(event.type, event))) event.preventDefault();
  });
}

open().catch((cause: unknown) => {
  document.body.append(
    Object.assign(document.createElement('pre'), { textContent: `The studio did not open. ${reasonOf(cause)}` }),
  );
});
