import { type Signal, useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { commandFor, COMMANDS } from '../commands.js';
import { importFiles, type Place } from '../drops.js';
import type { Session } from '../session.js';
import { timeUnder } from '../sheet/drags.js';
import { hitAt } from '../sheet/hit.js';
import { rowAt } from '../sheet/rows.js';
import { Banners, StatusBar } from './banners.js';
import type { Props } from './button.js';
import { Dialogs } from './dialogs.js';
import { Inspector } from './inspector.js';
import { ScenePanel } from './scene-panel.js';
import { pressOf } from './sheet.js';
import { TimelinePanel } from './timeline.js';
import { Toolbar } from './toolbar.js';

export interface AppProps extends Props {
  /** What the middle shows. */
  readonly picture: ComponentChildren;
  /** Whether a game lies under it, which the pointer reaches through the middle, and for which it can be hidden. */
  readonly isOverGame: boolean;
}

/** The share of the height that the timeline takes. */
const SHARES = { first: 0.52, least: 0.25, most: 0.85 };
/** A file that is dropped this near the start, in pixels, or off the sheet, starts at 0. */
const NEAR_START = 40;

export function App({ session, picture, isOverGame }: AppProps): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const share = useSignal(SHARES.first);
  const isHidden = useSignal(false);
  const isOver = useSignal(false);
  const find = (selector: string): HTMLElement | null | undefined => root.current?.querySelector<HTMLElement>(selector);

  useEffect(
    () =>
      session.wanted.subscribe((wanted) => {
        if (wanted?.place === 'files') return chooser.current?.click();
        // After the render that the same command has caused, and before the next key.
        queueMicrotask(() =>
          queueMicrotask(() => {
            const { place = 'sheet', field } = wanted ?? {};
            const input =
              place === 'inspector'
                ? (find(`#field-${field ?? ''}`) ?? find('#inspector .form :is(input, select, textarea)'))
                : undefined;
            const element = input ?? find(`#${place}`);
            element?.focus();
            if (element instanceof HTMLInputElement && element.type !== 'checkbox') element.select();
          }),
        );
      }),
    [session],
  );

  const placeOf = (event: DragEvent): Place => {
    const sheet = find('#sheet')!;
    const press = pressOf(event, sheet);
    if (event.target !== sheet) return { at: 0, laneId: undefined };
    const at = press.x < session.view.x(0) + NEAR_START ? 0 : timeUnder(session, press);
    const lane = rowAt(session.editor.edition.value, session.view, press.y)?.lane;
    const line =
      lane?.type === 'dialogue' ? hitAt(session.editor.edition.value, session.view, new Set(), press)?.item : undefined;
    return { at: lane?.type === 'audio' ? at : 0, laneId: lane?.id, lineId: line?.id };
  };
  const events = {
    onKeyDown(event: KeyboardEvent) {
      handleKey(event, session);
      // The control that had the focus may be gone once this has been rendered, and the keys with it.
      const place =
        event.composedPath().includes(find('#inspector')!) && !commandFor(event)?.keys[0]!.includes('Ctrl')
          ? 'inspector'
          : 'sheet';
      setTimeout(() => {
        const isLost = (root.current?.getRootNode() as ShadowRoot | undefined)?.activeElement === null;
        if (isLost && document.activeElement === document.body) find(`#${place}`)?.focus();
      });
    },
    // A button that kept the focus after a click would take the next Space.
    onClick: ({ target, detail }: MouseEvent) => {
      const button = detail > 0 ? (target as Element).closest('button') : null;
      if (button && !button.closest('dialog') && (button.matches(':focus') || !button.isConnected))
        find('#sheet')?.focus();
    },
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
      void importFiles(session, files, placeOf(event));
    },
  };
  const onChoose = ({ currentTarget }: { readonly currentTarget: HTMLInputElement }): void => {
    const lane = session.editor.lane.value;
    const selected = session.editor.selected.value;
    const isIntoLane = lane?.type === 'audio' && selected.length === 0;
    const lineId = selected.length === 1 && lane?.type === 'dialogue' ? selected[0]!.id : undefined;
    const place = isIntoLane
      ? { at: session.player.time.value, laneId: lane.id }
      : { at: 0, laneId: undefined, lineId };
    void importFiles(session, [...currentTarget.files!], place);
    currentTarget.value = '';
  };

  const show = (): void => {
    isHidden.value = false;
    session.focus('sheet');
  };
  return (
    <>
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
        <input ref={chooser} type="file" multiple hidden onChange={onChoose} />
      </div>
    </>
  );
}

/** A control keeps the keys that it has a use for. */
function handleKey(event: KeyboardEvent, session: Session): void {
  const target = event.target as HTMLElement;
  const command = commandFor(event);
  if (target.closest('dialog') || event.defaultPrevented || event.isComposing) return;
  const isSheet = target.id === 'sheet';
  const isText = target.matches('textarea, select, input:not([type=checkbox], [type=color])');
  if (command === COMMANDS.save && isText) {
    target.blur();
    target.focus();
  } else if (event.key === 'Escape' && !isSheet) {
    session.focus('sheet');
    return;
  } else if (isText && !((command === COMMANDS.undo || command === COMMANDS.redo) && !target.dataset.typing)) return;
  else if (target.matches('button, summary, input') && (event.key === ' ' || event.key === 'Enter')) return;
  // A second Backspace, after a field has been emptied and has gone, is not meant for the item.
  if (!command || (command === COMMANDS.remove && target.closest('#inspector'))) return;
  event.preventDefault();
  command.run(session);
}

function Splitter({ share }: { readonly share: Signal<number> }): JSX.Element {
  const set = (wanted: number): void => void (share.value = Math.min(SHARES.most, Math.max(SHARES.least, wanted)));
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label="Height of the timeline"
      aria-valuenow={Math.round(100 * share.value)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientY }) =>
        currentTarget.hasPointerCapture(pointerId) && set((innerHeight - 28 - clientY) / innerHeight)
      }
      onKeyDown={(event) => {
        if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
        event.preventDefault();
        set(share.value + (event.key === 'ArrowUp' ? 0.04 : -0.04));
      }}
    />
  );
}
