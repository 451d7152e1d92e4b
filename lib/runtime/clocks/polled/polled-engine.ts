import type { Warning } from '../../../core/index.js';
import type { DeviceClock } from '../device-clock.js';

/** Another audio engine, as `polledClock` sees it. Only `positionMs` is needed. */
export interface PolledEngine {
  /** The play position, in milliseconds of the unstretched source, or -1 when there is none. */
  positionMs(): number;
  /**
   * The `AudioContext` of an engine that works out its position from `currentTime`. The picture then follows the
   * moment that is at the ear, and a context that is blocked is resumed at the player's first gesture.
   */
  readonly context?: (DeviceClock & Record<'resume', () => unknown>) | undefined;
  /** The length of the unstretched source, or 0 until it has loaded. `play` is not called before then or past the end. */
  durationMs?(): number;
  /**
   * Why there is no sound, for as long as there is a known reason. The picture then stops waiting for the sound.
   * While its code is `autoplay-blocked`, `play` is called again inside each of the player's gestures.
   */
  fault?(): Warning | undefined;
  /** Starts or resumes from this position. */
  play?(positionMs: number): unknown;
  /** Pauses the sound. */
  pause?(): unknown;
  /** Jumps to this position. An engine that has `seek` is moved to the picture when it falls behind. */
  seek?(positionMs: number): unknown;
  /** Called when the play ends, in any way. */
  stop?(): unknown;
  /** Stretches by this length factor from now on: the authored dilation times the live one. */
  setDilation?(dilation: number): unknown;
}

/** Members that only twopop's own engines have. */
export interface BuiltInEngine extends PolledEngine {
  /** On a ramp, the dilation is passed on only when it has changed by this share. */
  readonly dilationStep?: number;
  /** How long a new dilation takes to reach the position, in real seconds. The engine is given it that much early. */
  readonly dilationLead?: number;
  /** What is wrong with sound that is playing, for as long as that lasts. */
  readonly activeWarning?: Warning | undefined;
}

export const COMMANDS = ['play', 'pause', 'seek', 'stop', 'setDilation'] as const;
