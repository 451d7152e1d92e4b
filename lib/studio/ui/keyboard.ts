/** Where the keys go, and where the focus does. `app` is the element that holds all of the editor. */
import { commandFor, COMMANDS } from '../commands.js';
import type { FocusRequest, Session } from '../session.js';

/** A control keeps the keys that it has a use for. */
export function handleKey(event: KeyboardEvent, session: Session): void {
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

export function moveFocus(app: Element, { place, field = '' }: FocusRequest): void {
  const input =
    place === 'inspector'
      ? (find(app, `#field-${field}`) ?? find(app, '#inspector .form :is(input, select, textarea)'))
      : undefined;
  const element = input ?? find(app, `#${place}`);
  element?.focus();
  if (element instanceof HTMLInputElement && element.type !== 'checkbox') element.select();
}

/** The control that had the focus may be gone once a key's edit has been rendered, and the keys with it. */
export function keepFocusAfterKey(app: Element, event: KeyboardEvent): void {
  const wasInInspector = event.composedPath().includes(find(app, '#inspector')!);
  const place = wasInInspector && !commandFor(event)?.keys[0]!.includes('Ctrl') ? 'inspector' : 'sheet';
  setTimeout(() => {
    const isLost = (app.getRootNode() as ShadowRoot).activeElement === null;
    if (isLost && document.activeElement === document.body) find(app, `#${place}`)?.focus();
  });
}

/** A button that kept the focus after a click would take the next Space. */
export function dropFocusAfterClick(app: Element, { target, detail }: MouseEvent): void {
  const button = detail > 0 ? (target as Element).closest('button') : null;
  if (button && !button.closest('dialog') && (button.matches(':focus') || !button.isConnected))
    find(app, '#sheet')?.focus();
}

function find(app: Element, selector: string): HTMLElement | null {
  return app.querySelector(selector);
}
