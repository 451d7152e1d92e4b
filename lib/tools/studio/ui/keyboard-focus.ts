/** Manages the keyboard focus. `app` is the studio's root element. */
import { type Command, commandFor, COMMANDS } from '../commands/keyboard-shortcuts.js';
import type { FocusRequest } from '../session.js';

/**
 * The id of a dummy element that takes the focus when a field is removed while the user types in it. Otherwise the next
 * letters would run as shortcuts.
 */
export const NO_FIELD = 'no-field';
export const TEXT_FIELD = 'textarea, input:not([type=checkbox], [type=color])';

/** Whether a command runs even in a focused control. Save always does. Undo and redo do unless text is being typed. */
export function isAlwaysCommand(target: HTMLElement, command: Command): boolean {
  const isUndo = command === COMMANDS.undo || command === COMMANDS.redo;
  return command === COMMANDS.save || (isUndo && !('typing' in target.dataset));
}

export function moveFocus(app: Element, { place, field = '' }: FocusRequest): void {
  const input =
    place === 'inspector'
      ? (app.querySelector<HTMLElement>(`#field-${CSS.escape(field)}`) ??
        app.querySelector<HTMLElement>('#inspector .form :is(input, select, textarea)'))
      : undefined;
  const element = input ?? app.querySelector<HTMLElement>(`#${place}`);
  element?.focus();
  if (element instanceof HTMLInputElement && element.type !== 'checkbox') element.select();
}

/**
 * An edit, an undo or an outside change may remove the focused control. This moves the focus to a safe place before the
 * next key press, until the returned function is called.
 */
export function keepFocus(app: HTMLElement): () => void {
  // The focused control, and where the focus goes if that control is removed.
  let last: { readonly control: HTMLElement; readonly home: HTMLElement; isTyping: boolean } | undefined;
  const stop = new AbortController();
  const options = { signal: stop.signal, capture: true };
  const onFocusIn = ({ target }: Event): void => {
    const control = target as HTMLElement;
    last = { control, home: homeOf(app, control), isTyping: control.matches(`${TEXT_FIELD}, select`) };
  };
  // Some browsers send `focusout` while they remove a control, so the check waits until the removal is over.
  const onFocusOut = (): void =>
    queueMicrotask(() => {
      if (last?.control.isConnected && activeIn(app) !== last.control) last = undefined;
    });
  const onKeyDown = (event: KeyboardEvent): void => {
    const command = commandFor(event);
    const isCommand = last && command && command !== COMMANDS.save && isAlwaysCommand(last.control, command);
    if (last) last.isTyping = last.control.matches(`${TEXT_FIELD}, select`) && !isCommand;
  };
  app.addEventListener('focusin', onFocusIn, options);
  app.addEventListener('focusout', onFocusOut, options);
  app.addEventListener('keydown', onKeyDown, options);

  const observer = new MutationObserver(() => {
    if (!last || last.control.isConnected) return;
    const { control, home, isTyping } = last;
    last = undefined;
    if (activeIn(app) !== null || document.activeElement !== document.body) return;
    const unentered = 'typing' in control.dataset ? findNotEnteredBox(app, control) : undefined;
    (unentered ?? (isTyping ? app.querySelector<HTMLElement>(`#${NO_FIELD}`) : home))?.focus();
    unentered?.setSelectionRange(unentered.value.length, unentered.value.length);
  });
  observer.observe(app, { childList: true, subtree: true });
  return () => {
    stop.abort();
    observer.disconnect();
  };
}

/** Takes the focus from a clicked button, checkbox or summary, which would otherwise take the next Space. */
export function dropFocusAfterClick(app: HTMLElement, { target, detail }: MouseEvent): void {
  const control = (target as Element).closest<HTMLElement>('button, summary, [type=checkbox]');
  if (!control || control.closest('dialog') || activeIn(app) !== control) return;
  // The click that a label forwards to its checkbox may have a `detail` of 0, like a click by the keyboard.
  if (detail > 0 || !control.matches(':focus-visible')) homeOf(app, control).focus({ preventScroll: true });
}

/**
 * The element that takes the focus from a control. For a panel's control it is never the timeline, where the Delete key
 * would remove items.
 */
function homeOf(app: HTMLElement, control: Element): HTMLElement {
  return (
    control.closest<HTMLElement>('#inspector') ??
    (control.closest('.panel') ? app : app.querySelector<HTMLElement>('#timeline')!)
  );
}

/** The box in the "Not entered" list that holds the text of a removed field, so that the typing can go on there. */
function findNotEnteredBox(app: Element, control: HTMLElement): HTMLTextAreaElement | undefined {
  const listed = [...app.querySelectorAll<HTMLTextAreaElement>('.unentered textarea')];
  return listed.find(({ dataset }) => dataset.key === control.dataset.key);
}

function activeIn(app: Element): Element | null {
  return (app.getRootNode() as ShadowRoot).activeElement;
}
