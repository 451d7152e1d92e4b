import { isWebKit } from './webkit.js';

/** Stands for `AbortSignal`, because this folder compiles without DOM types. */
interface Signal {
  readonly aborted: boolean;
}

declare const addEventListener:
  | ((type: string, listener: () => void, options: { capture: boolean; passive: boolean; signal: Signal }) => void)
  | undefined;

declare const navigator:
  | {
      readonly userActivation?: { readonly hasBeenActive: boolean; readonly isActive: boolean };
      getAutoplayPolicy?(type: string): string;
    }
  | undefined;

/**
 * The input events in which the HTML standard lets a page start sound, plus `click`, which may be the only event that
 * assistive technology sends. A mouse counts when pressed, and a finger when lifted. An extra event does no harm.
 */
const GESTURES = ['keydown', 'mousedown', 'pointerdown', 'pointerup', 'touchend', 'click'];

/**
 * Calls back inside every event in which a browser may let a page start sound, until `signal` aborts. One gesture is
 * several events. The listeners use the capture phase, so a game that stops propagation cannot hide an event.
 */
export function onGesture(callback: () => void, signal: Signal): void {
  if (typeof addEventListener !== 'function') return;
  for (const type of GESTURES) addEventListener(type, () => callback(), { capture: true, passive: true, signal });
}

/**
 * Whether a context that is resumed now is sure to be allowed to start. The player's settings may allow more.
 * Chromium needs a gesture at any earlier time, and WebKit needs one within the last few seconds.
 */
export function mayAutoplay(): boolean {
  if (typeof navigator === 'undefined') return true;
  if (navigator.getAutoplayPolicy) return navigator.getAutoplayPolicy('audiocontext') === 'allowed';
  if (isWebKit()) return navigator.userActivation?.isActive ?? false;
  return navigator.userActivation?.hasBeenActive ?? true;
}
