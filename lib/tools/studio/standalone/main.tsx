/** The entry of the page of `twopop studio`. It is bundled on its own, with three.js. */
import { computed, effect } from '@preact/signals';
import * as v from 'valibot';
import { showSubtitles } from '../../../adapters/subtitles/overlay.js';
import { createMixer } from '../../../audio/index.js';
import { BUILT_IN_TRACKS, compileTimeline } from '../../../compiler/index.js';
import { reasonOf } from '../../../core/index.js';
import { Director } from '../../../runtime/index.js';
import { openStudio } from '../open.js';
import { openSource } from '../storage/open-source.js';
import { FILES, type PageSetup } from '../storage/protocol.js';
import { ServerStore } from '../storage/server-store.js';
import { nameAt } from '../storage/store.js';
import { App } from '../ui/app.js';
import { SceneHolder } from './preview-stage.js';
import { Viewport } from './viewport.js';

const SCENE_NOTICE = { key: 'scene' };

async function open(): Promise<void> {
  const { documentUrl, language, ownTracks } = (await (await fetch('/.twopop/setup.json')).json()) as PageSetup;
  const url = new URL(documentUrl, location.href);
  const store = (await ServerStore.open(url, nameAt(url)))!;
  const source = await openSource(store);
  const address = (src: string): string => {
    const inFolder = src.replace(/^\/(?!\/)/, FILES);
    return URL.canParse(inFolder, url) ? new URL(inFolder, url).href : src;
  };
  const trackTypes = [...new Set(ownTracks)]
    .filter((type) => !BUILT_IN_TRACKS.some((known) => known.type === type))
    .map((type) => ({ type, schema: v.looseObject({}), compile: () => undefined }));

  const holder = new SceneHolder();
  const director = new Director(compileTimeline({ version: 1 }), {
    audio: createMixer({ limiter: true }),
    bind: holder,
  });
  const settings = { director, store, source, address, options: { language, trackTypes } };
  const { session, studio } = await openStudio(settings, (opened) => (
    <App session={opened} picture={<Viewport session={opened} holder={holder} />} isOverGame={false} />
  ));
  const { element } = studio;
  showSubtitles(director, { parent: element }).element.style.setProperty('position', 'absolute');

  const { editor, saving, notices } = session;
  effect(() => void (document.title = `${saving.isDirty.value ? '• ' : ''}${store.name} – twopop studio`));
  computed(() => editor.edition.value.document.scene).subscribe((scene) => {
    notices.end(SCENE_NOTICE.key);
    holder
      .load(typeof scene === 'string' ? address(scene) : undefined, (message) =>
        notices.add(`${String(scene)}: ${message}`, SCENE_NOTICE),
      )
      .then(
        (hasChanged) => hasChanged && session.rescan(),
        (cause: unknown) => {
          notices.add(
            `The scene "${String(scene)}" cannot be shown: ${reasonOf(cause)}. Export it again, best as one .glb file.`,
            SCENE_NOTICE,
          );
          session.rescan();
        },
      );
  });
  // The keys are the studio's even when nothing has the focus.
  addEventListener('keydown', (event) => {
    const sheet = element.shadowRoot!.querySelector<HTMLElement>('#sheet')!;
    if (event.key === 'Tab') return;
    sheet.focus();
    if (!sheet.dispatchEvent(new KeyboardEvent(event.type, event))) event.preventDefault();
  });
}

open().catch((cause: unknown) => {
  document.body.append(
    Object.assign(document.createElement('pre'), { textContent: `The studio did not open. ${reasonOf(cause)}` }),
  );
});
