import { NoSoundWarning, type Warning } from '../../core/index.js';
import type { FrameLength, Playback } from '../clocks/clock-source.js';
import { HITCH_SECONDS, STALL_SECONDS } from './stall-watchdog.js';

/** The slowest known device makes sound audible within this many seconds. */
export const ARRIVAL_SECONDS = 2;

/** Keeps the reason why a play has no sound to follow, from when the sound goes missing until it is heard again. */
export class MissingSound {
  /** The reason as a warning, whose text says whether the picture waits or goes on. Undefined if no reason is known. */
  warning: Warning | undefined;
  isMissing = false;

  /** The reason as the source gave it. */
  #reason: Warning | undefined;
  #isWaiting = false;
  /** How long the source has been giving a reason with another code. */
  #otherSeconds = 0;

  /** Records that the sound is missing, and returns the warning. `isWaiting` says whether the picture waits. */
  raise(reason: Warning, isWaiting: boolean): Warning {
    this.isMissing = true;
    this.#otherSeconds = 0;
    return this.#accept(reason, isWaiting);
  }

  /** Updates the reason, which may have changed. Call this in each played frame in which the sound is still missing. */
  review(playback: Playback, frame: FrameLength, isWaiting: boolean): void {
    const reason = playback.explain();
    this.#otherSeconds += Math.min(frame.seconds, HITCH_SECONDS);
    // Sound that is coming back briefly looks like loading, and then like a stall. So an uncertain new reason is
    // accepted only after it has lasted for a while.
    const patience = reason.code === 'audio-timeout' ? STALL_SECONDS : ARRIVAL_SECONDS;
    const isCertain = playback.status === 'failed' || playback.status === 'lost' || reason.code === this.#reason?.code;
    if (isCertain || this.#otherSeconds >= patience) this.raise(reason, isWaiting);
    else if (this.#reason) this.#accept(this.#reason, isWaiting);
  }

  /** Updates the reason in a paused frame. A pause is silent anyway, so only a reason that the source knows is kept. */
  reviewPaused(playback: Playback | undefined, frame: FrameLength): void {
    const reason = playback?.explainPaused?.(frame);
    if (reason) this.raise(reason, this.#isWaiting);
    else this.forgetReason();
  }

  /** Records that the reason has ended, although no sound has been heard yet. */
  forgetReason(): void {
    this.warning = this.#reason = undefined;
    this.#otherSeconds = 0;
  }

  /** Records that the sound is heard again. */
  end(): void {
    this.isMissing = false;
    this.forgetReason();
  }

  #accept(reason: Warning, isWaiting: boolean): Warning {
    if (this.warning && reason.message === this.#reason?.message && isWaiting === this.#isWaiting) return this.warning;
    this.#reason = reason;
    this.#isWaiting = isWaiting;
    return (this.warning = isWaiting && reason instanceof NoSoundWarning ? reason.forWaiting() : reason);
  }
}
