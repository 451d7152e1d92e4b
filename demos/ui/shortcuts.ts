import type { Transport } from './transport.js';

/** The controls that keep a key for themselves while they have the focus. */
const TAKES_SPACE = 'button, input:not([type=range], [type=radio])';
const TAKES_ARROWS = 'input[type=radio], input[type=range]:not(#scrubber)';

/** Gives Space and the arrows to the transport, and other keys, named in lower case, to their actions. */
export function watchKeys(transport: Transport, others: Readonly<Record<string, () => void>>): void {
  const actions: Record<string, (() => void) | undefined> = {
    ' ': () => transport.toggle(),
    arrowleft: () => transport.nudge(-1),
    arrowright: () => transport.nudge(1),
    ...others,
  };
  addEventListener('keydown', (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    const focused = event.target as Element;
    // A list takes letters too, to find its options by.
    if (focused.matches('select')) return;
    const isArrow = event.key.startsWith('Arrow');
    if ((event.key === ' ' && focused.matches(TAKES_SPACE)) || (isArrow && focused.matches(TAKES_ARROWS))) return;
    event.preventDefault();
    if (!event.repeat || isArrow) action();
  });
}
