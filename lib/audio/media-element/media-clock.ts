import { type ClockSource, engineClock } from '../../runtime/index.js';
import { MediaEngine } from './media-engine.js';

/**
 * Makes a clock source of an audio or video element, whose file is the whole soundtrack from story time 0. The
 * director plays, pauses and seeks it, and slows it through `playbackRate` at unchanged pitch. When a play ends, the
 * element is paused and its settings are put back.
 *
 * @example
 * ```ts
 * const director = new Director(timeline, { audio: mediaClock(new Audio('/intro.ogg')) });
 * ```
 */
export function mediaClock(element: HTMLMediaElement): ClockSource {
  // Not `instanceof`: an element from another frame has another class.
  const { play, readyState } = (element as Partial<HTMLMediaElement> | null | undefined) ?? {};
  if (typeof play !== 'function' || typeof readyState !== 'number') {
    throw new TypeError('mediaClock needs an audio or video element. For a URL, pass new Audio(url).');
  }
  return engineClock((warn) => new MediaEngine(element, warn));
}
