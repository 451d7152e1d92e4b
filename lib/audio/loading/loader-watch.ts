import type { Warning } from '../../core/index.js';
import type { CachedFile } from './cached-file.js';
import { GIVE_UP_SECONDS, TICK_SECONDS } from './request.js';

/**
 * Calls `onSilent` when some files have had no answer from the game's `load` function for as long as a download may
 * stall. A loader may queue its work, so each file that it answers for starts the count again. The returned function
 * ends the watch.
 */
export function watchLoader(entries: readonly CachedFile[], onSilent: () => void): () => void {
  const countAwaited = (): number => entries.filter(({ awaitsLoader }) => awaitsLoader).length;
  let awaited = countAwaited();
  let quietSeconds = 0;
  const timer = setInterval(() => {
    const before = awaited;
    awaited = countAwaited();
    quietSeconds = awaited > 0 && awaited === before ? quietSeconds + TICK_SECONDS : 0;
    if (quietSeconds >= GIVE_UP_SECONDS) onSilent();
  }, 1000 * TICK_SECONDS);
  return () => clearInterval(timer);
}

export function unanswered(src: string): Warning {
  const message = `The audio file "${src}" could not be fetched: the "load" function gave no answer for ${GIVE_UP_SECONDS} s. Check that its promise resolves or rejects. The file still plays if it arrives later.`;
  return { code: 'fetch-failed', message };
}
