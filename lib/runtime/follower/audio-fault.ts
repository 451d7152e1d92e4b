import { FALLS_BACK, NoSoundWarning, type Warning } from '../../core/index.js';
import type { FrameLength, Playback } from '../clocks/clock-source.js';
import { STALL_SECONDS } from './stall-watchdog.js';

/** Sound that has been sent to a device is heard within this long, on the slowest that we know. */
export const ARRIVAL_SECONDS = 2;
/** During a longer frame than this, in seconds, the page has heard no news of the sound. */
const LONGEST_COUNTED_FRAME = 0.1;

/** Keeps the reason why one play has no sound to follow, from when the sound goes missing until it is heard again. */
export class SoundFault {
  /** The reason, worded for what the picture is doing. Undefined while none is known to be true. */
  warning: Warning | undefined;
  /** Whether the sound has gone missing, and has not been heard since. */
  isMissing = false;

  /** The accepted reason, in the source's own words. */
  #reason: Warning | undefined;
  #isWaiting = false;
  /** How long the source has been giving a reason with another code. */
  #otherSeconds = 0;

  /** The sound is missing for this reason. `isWaiting` says whether the picture waits for it. Gives the warning. */
  raise(reason: Warning, isWaiting: boolean): Warning {
    this.isMissing = true;
    this.#otherSeconds = 0;
    return this.#accept(reason, isWaiting);
  }

  /** Call it in each played frame in which the sound is still missing, because the reason may have changed. */
  review(playback: Playback, frame: FrameLength, isWaiting: boolean): void {
    const reason = playback.explain();
    this.#otherSeconds += Math.min(frame.seconds, LONGEST_COUNTED_FRAME);
    if (reason.code === this.#reason?.code || this.#otherSeconds >= secondsToAccept(playback, reason))
      this.raise(reason, isWaiting);
    else if (this.#reason) this.#accept(this.#reason, isWaiting);
  }

  /** The same for a paused frame. A pause makes no sound, so only a fault that the source can see by itself stays. */
  reviewPaused(playback: Playback | undefined, frame: FrameLength): void {
    const reason = playback?.findFault?.(frame);
    if (reason) this.raise(reason, this.#isWaiting);
    else this.forgetReason();
  }

  /** The reason has ended, although no sound has been heard yet. */
  forgetReason(): void {
    this.warning = this.#reason = undefined;
    this.#otherSeconds = 0;
  }

  /** The sound is heard again. */
  end(): void {
    this.isMissing = false;
    this.forgetReason();
  }

  #accept(reason: Warning, isWaiting: boolean): Warning {
    if (this.warning && reason.message === this.#reason?.message && isWaiting === this.#isWaiting) return this.warning;
    this.#reason = reason;
    this.#isWaiting = isWaiting;
    return (this.warning = isWaiting ? asWait(reason) : reason);
  }
}

/**
 * How long a source must give a new reason before it replaces the old one. Sound that is on its way back looks like
 * loading for a moment, and like a stall until it reaches the ear.
 */
function secondsToAccept({ status }: Playback, { code }: Warning): number {
  if (status === 'failed' || status === 'lost') return 0;
  return code === 'audio-timeout' ? STALL_SECONDS : ARRIVAL_SECONDS;
}

/** A source words its faults for a picture that goes on without it. */
function asWait(warning: Warning): Warning {
  if (warning instanceof NoSoundWarning) return warning.forWaiting();
  return { ...warning, message: warning.message.replace(FALLS_BACK, 'so the picture waits') };
}
