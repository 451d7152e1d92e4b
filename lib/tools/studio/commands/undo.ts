import type { Session } from '../session.js';

/** Undoes or redoes this page's last edit, and shows the result in the status bar. */
export function undoOrRedo(session: Session, way: 'undo' | 'redo'): void {
  const step = session.editor[way]();
  const done = way === 'undo' ? 'undone' : 'redone';
  const messages = step && {
    all: `${way === 'undo' ? 'Undone' : 'Redone'}: ${step.label}.`,
    part: `Partly ${done}: ${step.label}. The rest has been changed since, in another page or in the file.`,
    none: `Not ${done}: ${step.label}. That has been changed since, in another page or in the file.`,
  };
  session.say(messages?.[step!.extent] ?? `There is nothing to ${way}.`);
}
