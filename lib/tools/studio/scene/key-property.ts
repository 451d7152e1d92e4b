/** What the Scene panel does with a value: it keys the value at the playhead. */
import { setKeys } from '../edits/keys.js';
import { editTime } from '../edit-time.js';
import type { Session } from '../session.js';
import { poseNow } from './pose-now.js';

/** `changed` is the index of the one component of a list that was typed. Gives why the key was refused, if it was. */
export function keyProperty(session: Session, target: string, value: unknown, changed?: number): string | undefined {
  const at = editTime(session);
  // To convert a rotation takes the object's present angles.
  presentValue(session, target);
  const { refusal } = session.attempt(`Key ${target}`, (edition) => setKeys(edition, at, [[target, value, changed]]), {
    unchanged: `${target} has this key already.`,
  });
  if (refusal !== undefined) session.refuse(refusal);
  return refusal;
}

/** A target's value on the frame that a key would go on, after all edits so far. */
export function presentValue(session: Session, target: string): unknown {
  const { player, editor } = session;
  if (player.rate.value === 0) poseNow(session, editor.edition.value.timeline, editTime(session));
  else player.feeder.flush();
  return session.scene.value.read(target);
}
