import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { importFiles } from '../import/import-files.js';
import { Banners } from './banners.js';
import { useSession } from './contexts.js';
import { Dialogs } from './dialogs.js';
import { placeOfDrop, placeOfImport } from '../timeline/file-drop-place.js';
import { Inspector } from './forms/inspector.js';
import { GameViewport } from './game-viewport.js';
import { handleKey } from './key-press-routing.js';
import { dropFocusAfterClick, keepFocus, moveFocus, NO_FIELD } from './keyboard-focus.js';
import { ScenePanel } from './scene-panel.js';
import { Splitter } from './splitter.js';
import { StatusBar } from './status-bar.js';
import { TimelinePanel } from './timeline-panel.js';
import { Toolbar } from './toolbar.js';

/** What the middle of the window shows. */
export interface AppProps {
  /** The standalone studio's own picture. Without it, a game lies under the studio and shows through the middle. */
  readonly viewport?: JSX.Element;
  /** The game's element to fit between the panels. */
  readonly gamePicture?: HTMLElement;
}

export function App({ viewport, gamePicture }: AppProps): JSX.Element {
  const session = useSession();
  const root = useRef<HTMLDivElement>(null);
  const fileInput = useRef<HTMLInputElement>(null);
  const timelineShare = useSignal(0.52);
  const isHidden = useSignal(false);
  const isDraggingFiles = useSignal(false);

  useEffect(
    () =>
      session.focusRequest.subscribe((request) => {
        if (request.place === 'files') fileInput.current?.click();
        // Two microtasks delay the move until the command's render is done, but still before the next key press.
        else queueMicrotask(() => queueMicrotask(() => root.current && moveFocus(root.current, request)));
      }),
    [],
  );
  useLayoutEffect(() => keepFocus(root.current!), []);

  const onDragOver = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    isDraggingFiles.value = true;
  };
  const onDrop = (event: DragEvent): void => {
    const files = [...(event.dataTransfer?.files ?? [])];
    isDraggingFiles.value = false;
    if (files.length === 0) return;
    event.preventDefault();
    session.focus('timeline');
    void importFiles(session, files, placeOfDrop(session, event));
  };
  const onChoose = (): void => {
    void importFiles(session, [...fileInput.current!.files!], placeOfImport(session));
    fileInput.current!.value = '';
  };
  const show = (): void => {
    isHidden.value = false;
    session.focus('timeline');
  };
  return (
    <>
      {isHidden.value && (
        <button class="primary reopen" onClick={show}>
          Studio
        </button>
      )}
      <div
        ref={root}
        class={`app ${isDraggingFiles.value ? 'over' : ''}`}
        hidden={isHidden.value}
        tabIndex={-1}
        style={{ '--share': `${100 * timelineShare.value}%` }}
        onKeyDown={(event) => handleKey(event, session)}
        onClick={(event) => dropFocusAfterClick(root.current!, event)}
        onDragOver={onDragOver}
        onDragLeave={() => (isDraggingFiles.value = false)}
        onDrop={onDrop}
      >
        <Toolbar onHide={viewport ? undefined : () => (isHidden.value = true)} />
        <ScenePanel />
        <main class={viewport ? 'picture' : 'window'}>
          {viewport ?? (gamePicture && <GameViewport picture={gamePicture} />)}
          <Banners />
        </main>
        <Splitter share={timelineShare} />
        <TimelinePanel />
        <Inspector />
        <StatusBar />
        <Dialogs />
        <div id={NO_FIELD} tabIndex={-1} />
        <input ref={fileInput} type="file" multiple hidden onChange={onChoose} />
      </div>
    </>
  );
}
