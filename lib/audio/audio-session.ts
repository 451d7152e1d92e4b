/** Safari's `navigator.audioSession`. */
interface AudioSession {
  type: string;
}

/** How many mixers have asked each session to be for playback. */
const claims = /* @__PURE__ */ new WeakMap<AudioSession, number>();

/**
 * On iOS the silent switch mutes Web Audio unless the page's audio session is for playback. This makes it so, unless
 * the game has chosen a type of its own. Gives a function that takes it back.
 */
export function claimAudioSession(): () => void {
  const session =
    typeof navigator === 'undefined' ? undefined : (navigator as { audioSession?: AudioSession }).audioSession;
  const others = (session && claims.get(session)) ?? 0;
  if (!session || (others === 0 && session.type !== 'auto')) return () => undefined;
  claims.set(session, others + 1);
  if (others === 0) session.type = 'playback';
  return () => {
    claims.set(session, claims.get(session)! - 1);
    if (claims.get(session) === 0 && session.type === 'playback') session.type = 'auto';
  };
}
