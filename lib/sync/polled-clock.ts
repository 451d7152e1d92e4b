import type { ClockSource } from './clock-source.js';
import { type PolledEngine, PolledPlayback } from './polled-playback.js';

/**
 * Makes a clock source of any audio engine that can tell its play position.
 *
 * @example
 * ```ts
 * const audio = polledClock({
 *   positionMs: () => (voice.ended ? -1 : voice.currentTime * 1000),
 *   play: () => void voice.play(),
 *   pause: () => voice.pause(),
 *   seek: (ms) => (voice.currentTime = ms / 1000),
 * });
 * ```
 */
export function polledClock(engine: PolledEngine): ClockSource {
  if (typeof (engine as Partial<PolledEngine> | undefined)?.positionMs !== 'function') {
    throw new TypeError(
      'polledClock needs { positionMs }: a function that returns the position in milliseconds, or -1.',
    );
  }
  const playbacks = new Map<number | undefined, PolledPlayback>();
  let lastId = 0;
  return {
    audioOffset: 0,
    getSourcePlayPosition: (playingId, options) => playbacks.get(playingId)?.position(options),
    open({ map }, runningTime, warn) {
      const id = ++lastId;
      const playback = new PolledPlayback(id, engine, map, runningTime, warn, () => playbacks.delete(id));
      playbacks.set(id, playback);
      return playback;
    },
  };
}
