import type { Warning } from '../../core/index.js';
import { isPageHidden } from '../clocks/browser/visibility.js';
import type { EventStreams } from './event-streams.js';

/** A browser's timer is a number, and Node's is an object. */
type Timer = number | { unref?(): void };

declare function setInterval(callback: () => void, ms: number): Timer;
declare function clearInterval(timer: Timer): void;

/**
 * The timer counts checks, not elapsed time. A long block of the main thread delays frames too, so it counts only once.
 */
const CHECK_INTERVAL_MS = 500;
const CHECKS_BEFORE_WARNING = 6;

const NO_UPDATE: Warning = {
  code: 'no-update',
  message:
    'director.update() has not been called since play(), so the picture stands still and the play cannot end. Call director.update(now) once a frame, with the timestamp from requestAnimationFrame.',
};

/**
 * Warns that the game is not calling `update`, after 3 s in which the page was visible and the play was not paused or
 * queued. The returned function cancels that. The timer does not keep a Node process alive.
 */
export function remindToUpdate(
  play: Readonly<Record<'isPaused' | 'isQueued', boolean>>,
  streams: EventStreams,
): () => void {
  let checks = 0;
  const timer = setInterval(() => {
    checks = isPageHidden() || play.isPaused || play.isQueued ? 0 : checks + 1;
    if (checks < CHECKS_BEFORE_WARNING) return;
    clearInterval(timer);
    streams.warn(NO_UPDATE);
    streams.active.set('update', NO_UPDATE);
    streams.active.publish();
    streams.warnings.deliver();
  }, CHECK_INTERVAL_MS);
  if (typeof timer === 'object') timer.unref?.();
  return () => clearInterval(timer);
}
