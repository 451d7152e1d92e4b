import { useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { importFiles } from '../import/drops.js';
import { Banners } from './banners.js';
import { SessionContext } from './contexts.js';
import { Dialogs } from './dialogs.js';
import { placeOfChoice, placeOfDrop } from './drop-place.js';
import { Inspector } from './forms/inspector.js';
import { dropFocusAfterClick, handleKey, keepFocus, moveFocus, NO_FIELD } from './keyboard.js';
import type { Props } from './props.js';
import { ScenePanel } from './scene-panel.js';
import { SHARES, Splitter } from './splitter.js';
import { StatusBar } from './status-bar.js';
import { TimelinePanel } from './timeline-panel.js';
import { Toolbar } from './toolbar.js';

export interface AppProps extends Props {
  /** What the middle shows. */
  readonly picture: ComponentChildren;
  /** Whether a game lies under it, which the pointer reaches through the middle, and for which it can be hidden. */
  readonly isOverGame: boolean;
}

export function App({ session, picture, isOverGame }: AppProps): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const share = useSignal(SHARES.first);
  const isHidden = useSignal(false);
  const isOver = useSignal(false);

  useEffect(
    () =>
      session.wanted.subscribe((wanted) => {
        if (wanted.place === 'files') chooser.current?.click();
        // After the render that the same command has caused, and before the next key.
        else queueMicrotask(() => queueMicrotask(() => root.current && moveFocus(root.current, wanted)));
      }),
    [session],
  );

  useLayoutEffect(() => keepFocus(root.current!), []);
  useLayoutEffect(() => {
    // The text has to be in the document before the listeners that store the document run.
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    addEventListener('beforeunload', () => session.typing.enter(), options);
    addEventListener('pagehide', () => session.typing.close(), options);
    return () => stop.abort();
  }, [session]);

  const events = {
    onKeyDown: (event: KeyboardEvent) => handleKey(event, session),
    onClick: (event: MouseEvent) => dropFocusAfterClick(root.current!, event),
    onDragOver(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      isOver.value = true;
    },
    onDragLeave: () => (isOver.value = false),
    onDrop(event: DragEvent) {
      const files = [...(event.dataTransfer?.files ?? [])];
      isOver.value = false;
      if (files.length === 0) return;
      event.preventDefault();
      session.focus('sheet');
      void importFiles(session, files, placeOfDrop(session, event, root.current!.querySelector('#sheet')!));
    },
  };
  const onChoose = ({ currentTarget }: { readonly currentTarget: HTMLInputElement }): void => {
    void importFiles(session, [...currentTarget.files!], placeOfChoice(session));
    currentTarget.value = '';
  };

  const show = (): void => {
    isHidden.value = false;
    session.focus('sheet');
  };
  return (
    <SessionContext.Provider value={session}>
      {isHidden.value && (
        <button type="button" class="primary reopen" onClick={show}>
          Studio
        </button>
      )}
      <div
        ref={root}
        class={`app ${isOver.value ? 'over' : ''}`}
        hidden={isHidden.value}
        tabIndex={-1}
        style={{ '--share': `${100 * share.value}%` }}
        {...events}
      >
        <Toolbar session={session} onHide={isOverGame ? () => (isHidden.value = true) : undefined} />
        <ScenePanel session={session} />
        <main class={isOverGame ? 'window' : 'picture'}>
          {picture}
          <Banners session={session} />
        </main>
        <Splitter share={share} />
        <TimelinePanel session={session} />
        <Inspector session={session} />
        <StatusBar session={session} />
        <Dialogs session={session} />
        <div id={NO_FIELD} tabIndex={-1} />
        <input ref={chooser} type="file" multiple hidden onChange={onChoose} />
      </div>
    </SessionContext.Provider>
  );
}
