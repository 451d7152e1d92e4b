import type { Session } from './session.js';

export function travel(session: Session, way: 'undo' | 'redo'): void {
  const label = session.editor[way]();
  session.say(
    label === undefined ? `There is nothing to ${way}.` : `${way === 'undo' ? 'Undone' : 'Redone'}: ${label}.`,
  );
}
