/** Keys a value of the Scene panel at the playhead. */
import { editTime } from '../playback/playhead-edit-time.js';
import { setKeys } from '../edits/keys/set-keys.js';
import type { Session } from '../session.js';

/** `changed` is the index of the component that was typed, for a vector. Returns the reason if the key is rejected. */
export function keyProperty(session: Session, target: string, value: unknown, changed?: number): string | undefined {
  const at = editTime(session);
  // This poses the scene, because converting a rotation needs the object's present angles.
  presentValue(session, target);
  const { rejection } = session.attempt(`Key ${target}`, (state) => setKeys(state, at, [[target, value, changed]]), {
    unchanged: `${target} has this key already.`,
  });
  return rejection && session.reject(rejection);
}

/** Brings the scene up to date with all edits, and reads a target's value at the time where a new key would go. */
export function presentValue(session: Session, target: string): unknown {
  const { player, editor } = session;
  if (player.isStopped) session.poseNow(editor.state.value.timeline, editTime(session));
  else player.updater.flush();
  return session.scene.value.read(target);
}
