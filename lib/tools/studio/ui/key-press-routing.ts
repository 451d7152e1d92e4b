import { type Command, commandFor, COMMANDS } from '../commands/keyboard-shortcuts.js';
import type { Session } from '../session.js';
import { isAlwaysCommand, NO_FIELD, TEXT_FIELD } from './keyboard-focus.js';

const NUMBER_OR_NOTHING = /^(-?[\d.:;]+(f| s)?)?$/;
const DELETING: readonly Command[] = [COMMANDS.remove, COMMANDS.removeTrack, COMMANDS.cut];

/** Runs the command for a key, unless the focused control uses that key itself. */
export function handleKey(event: KeyboardEvent, session: Session): void {
  const target = event.target as HTMLElement;
  const command = commandFor(event);
  if (event.defaultPrevented || event.isComposing) return;
  if (command === COMMANDS.save) session.typing.enter();
  else if (target.closest('dialog')) return;
  if (event.key === 'Escape' && target.id !== 'timeline') {
    session.focus('timeline');
    return;
  }
  if (!command || isForControl(target, event.key, command)) return;
  event.preventDefault();
  if (target.id === NO_FIELD && !isAlwaysCommand(target, command))
    session.say('The field that you were typing in has gone. Press Esc to go back to the timeline.');
  else if (DELETING.includes(command) && !target.closest('.timeline'))
    session.say('Nothing was deleted, because a panel has the keyboard focus. Press Esc to go back to the timeline.');
  else command.run(session);
}

function isForControl(target: HTMLElement, key: string, command: Command): boolean {
  if (isAlwaysCommand(target, command)) return false;
  if (target.matches(TEXT_FIELD)) return key !== ' ' || takesSpace(target as HTMLInputElement);
  // A drop-down list and a colour swatch keep the focus after a click. They work without Space, so Space plays.
  if (target.matches('select')) return key !== ' ';
  if (target.matches('[type=color]')) return key === 'Enter';
  return target.matches('button, summary, input') && (key === ' ' || key === 'Enter');
}

/**
 * Whether Space types a space in this field, instead of starting playback. It starts playback in a panel's field that
 * is empty or holds a number, unless the user has begun typing.
 */
function takesSpace(field: HTMLInputElement): boolean {
  if (!field.matches('.panel input') || 'typing' in field.dataset) return true;
  return field.type === 'search' ? field.value !== '' : !NUMBER_OR_NOTHING.test(field.value);
}
