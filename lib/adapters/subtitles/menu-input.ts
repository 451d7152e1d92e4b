import type { MenuFocus } from './menu-focus.js';

/** A touch that starts this soon after another is the second of a double tap. */
const DOUBLE_TAP_MS = 300;
/** The game must not also act on these, for example by skipping a line or by capturing the pointer. */
const POINTER_EVENTS = ['pointerdown', 'mousedown', 'touchstart', 'touchend', 'click', 'wheel'];

/**
 * Lets the keyboard and the pointer press the buttons in `list`, until `signal` aborts. Each press counts once: a key
 * that is held down, or the second click of a double click, presses nothing.
 */
export function watchInput(
  list: HTMLElement,
  focus: MenuFocus,
  press: (button: Element) => void,
  signal: AbortSignal,
): void {
  const view = list.ownerDocument.defaultView;
  /** The `code` of the key that pressed a button, until it is let go. Its repeats must not reach the game either. */
  let heldKey: string | undefined;
  let lastTouchMs = -Infinity;
  let isSecondTap = false;

  function onKeyDown(event: KeyboardEvent): void {
    if (!event.repeat && event.code === heldKey) heldKey = undefined;
    if (event.code !== heldKey && !useKey(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** Returns false for a key that the menu leaves to the game. */
  function useKey(event: KeyboardEvent): boolean {
    if (!list.isConnected || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return false;
    if (list.closest('[inert]') || !focus.hasKeys) return false;
    const buttons = Array.from(list.children) as HTMLElement[];
    const current = buttons.indexOf(focus.inside as HTMLElement);
    const next = buttons[indexAfter(event.key, current, buttons.length)];
    const pressed = buttons[event.key === 'Enter' || event.key === ' ' ? current : digitOf(event) - 1];
    if (next) focus.moveTo(next, false);
    if (pressed && !event.repeat) {
      heldKey = event.code;
      press(pressed);
    }
    return (next ?? pressed) !== undefined;
  }

  function onKeyUp(event: KeyboardEvent): void {
    if (event.code !== heldKey) return;
    heldKey = undefined;
    // Letting go of Space would click the button that has the focus by now.
    event.preventDefault();
  }

  function onPointerDown({ pointerType, timeStamp }: PointerEvent): void {
    isSecondTap = pointerType === 'touch' && timeStamp - lastTouchMs < DOUBLE_TAP_MS;
    if (pointerType === 'touch') lastTouchMs = timeStamp;
  }

  function onClick({ target, detail }: MouseEvent): void {
    const button = (target as Element).closest('button');
    // `detail` counts the clicks of a series. It is 0 for a click that a script or a screen reader makes.
    if (button && (detail === 0 || (detail === 1 && !isSecondTap))) press(button);
  }

  view?.addEventListener('keydown', onKeyDown, { capture: true, signal });
  view?.addEventListener('keyup', onKeyUp, { capture: true, signal });
  list.addEventListener('pointerdown', onPointerDown);
  list.addEventListener('click', onClick);
  for (const type of POINTER_EVENTS) list.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
}

/** The index that a key moves the focus to, or -1. `current` is -1 while the focus is outside the menu. */
function indexAfter(key: string, current: number, count: number): number {
  if (key === 'ArrowDown') return (current + 1) % count;
  if (key === 'ArrowUp') return (current > 0 ? current : count) - 1;
  if (current < 0) return -1;
  if (key === 'Home') return 0;
  return key === 'End' ? count - 1 : -1;
}

/** The number on a key, or 0. A French keyboard types no digit without Shift, so the key's place counts too. */
function digitOf({ key, code, shiftKey }: KeyboardEvent): number {
  return Number((/^(\d)$/.exec(key) ?? (shiftKey ? null : /^Digit(\d)$/.exec(code)))?.[1] ?? 0);
}
