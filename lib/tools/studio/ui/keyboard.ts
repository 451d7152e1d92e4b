/** Where the keys go, and where the focus does. `app` is the element that holds all of the editor. */
import { type Command, commandFor, COMMANDS } from '../commands.js';
import type { FocusRequest, Session } from '../session.js';

/** The element that takes the keyboard from a field that has gone, so that the rest of a word runs no commands. */
export const NO_FIELD = 'no-field';

const TEXT_FIELD = 'textarea, input:not([type=checkbox], [type=color])';
const NUMBER_OR_NOTHING = /^(-?[\d.:;]+(f| s)?)?$/;
const DELETING: readonly Command[] = [COMMANDS.remove, COMMANDS.removeTrack, COMMANDS.cut];

/** A control keeps the keys that it has a use for. */
export function handleKey(event: KeyboardEvent, session: Session): void {
  const target = event.target as HTMLElement;
  const command = commandFor(event);
  if (event.defaultPrevented || event.isComposing) return;
  if (command === COMMANDS.save) session.typing.enter();
  else if (target.closest('dialog')) return;
  if (event.key === 'Escape' && target.id !== 'sheet') {
    session.focus('sheet');
    return;
  }
  if (!command || isForControl(target, event.key, command)) return;
  event.preventDefault();
  if (target.id === NO_FIELD && !isAlwaysCommand(target, command))
    session.say('The field that you were typing in has gone. Press Esc to go back to the timeline.');
  else if (DELETING.includes(command) && !target.closest('.timeline'))
    session.say('Nothing was deleted, because the keyboard is in a panel. Press Esc to go back to the timeline.');
  else command.run(session);
}

/** Save works everywhere, and so do undo and redo unless there is typing to undo. */
function isAlwaysCommand(target: HTMLElement, command: Command): boolean {
  const travels = command === COMMANDS.undo || command === COMMANDS.redo;
  return command === COMMANDS.save || (travels && !('typing' in target.dataset));
}

function isForControl(target: HTMLElement, key: string, command: Command): boolean {
  if (isAlwaysCommand(target, command)) return false;
  if (target.matches(TEXT_FIELD)) return key !== ' ' || takesSpace(target as HTMLInputElement);
  // These two keep the focus after a click, and the keyboard can work them without Space.
  if (target.matches('select')) return key !== ' ';
  if (target.matches('[type=color]')) return key === 'Enter';
  return target.matches('button, summary, input') && (key === ' ' || key === 'Enter');
}

/** Nobody starts with a space in a panel's field that is empty or holds a number, so there it plays. */
function takesSpace(field: HTMLInputElement): boolean {
  if (!field.matches('.panel input') || 'typing' in field.dataset) return true;
  return field.type === 'search' ? field.value !== '' : !NUMBER_OR_NOTHING.test(field.value);
}

export function moveFocus(app: Element, { place, field = '' }: FocusRequest): void {
  const input =
    place === 'inspector'
      ? (find(app, `#field-${CSS.escape(field)}`) ?? find(app, '#inspector .form :is(input, select, textarea)'))
      : undefined;
  const element = input ?? find(app, `#${place}`);
  element?.focus();
  if (element instanceof HTMLInputElement && element.type !== 'checkbox') element.select();
}

/**
 * An edit, an undo or an outside change may remove the control that has the focus. This gives the focus a new place
 * before the next key comes. It returns a function that stops it.
 */
export function keepFocus(app: HTMLElement): () => void {
  let last: { readonly control: HTMLElement; readonly home: HTMLElement; isTyping: boolean } | undefined;
  const stop = new AbortController();
  const options = { signal: stop.signal, capture: true };
  const onFocusIn = ({ target }: Event): void => {
    const control = target as HTMLElement;
    last = { control, home: homeOf(app, control), isTyping: control.matches(`${TEXT_FIELD}, select`) };
  };
  // Some browsers send this as they remove the control, so it is judged afterwards.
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
    const rescued = 'typing' in control.dataset ? findRescued(app, control) : undefined;
    (rescued ?? (isTyping ? find(app, `#${NO_FIELD}`) : home))?.focus();
    rescued?.setSelectionRange(rescued.value.length, rescued.value.length);
  });
  observer.observe(app, { childList: true, subtree: true });
  return () => {
    stop.abort();
    observer.disconnect();
  };
}

/** A button, a checkbox or a summary that kept the focus after a click would take the next Space. */
export function dropFocusAfterClick(app: HTMLElement, { target, detail }: MouseEvent): void {
  const control = (target as Element).closest<HTMLElement>('button, summary, [type=checkbox]');
  if (!control || control.closest('dialog') || activeIn(app) !== control) return;
  // The click that a label passes on to its checkbox may have no count.
  if (detail > 0 || !control.matches(':focus-visible')) homeOf(app, control).focus({ preventScroll: true });
}

/** Where the focus goes from a control. From a panel it does not go to the timeline, where Delete would act. */
function homeOf(app: HTMLElement, control: Element): HTMLElement {
  return control.closest<HTMLElement>('#inspector') ?? (control.closest('.panel') ? app : find(app, '#sheet')!);
}

/** Where the text of a field that has gone is listed, so that the typing can go on there. */
function findRescued(app: Element, control: HTMLElement): HTMLTextAreaElement | undefined {
  const listed = [...app.querySelectorAll<HTMLTextAreaElement>('.unentered textarea')];
  return listed.find(({ dataset }) => dataset.key === control.dataset.key);
}

function activeIn(app: Element): Element | null {
  return (app.getRootNode() as ShadowRoot).activeElement;
}

function find(app: Element, selector: string): HTMLElement | null {
  return app.querySelector(selector);
}
