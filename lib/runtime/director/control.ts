/** How a tool drives a director in ways that a game does not need. */
import type { Timeline, Warning } from '../../core/index.js';
import type { Outcome } from './frame.js';
import type { DirectorOptions, PlayOptions } from './options.js';
import type { Turn } from './play/play-queue.js';

/** How a director behaves while a tool has control of it. If several tools give a setting, the latest one wins. */
export interface ControlSettings {
  /** Replaces some of the game's options. `revert` applies at once, and the others from the next play. */
  readonly options?: Omit<DirectorOptions, 'bind' | 'timeScale'>;
  /** Whether a play pauses at its end instead of finishing, so that an editor can go back. */
  readonly pausesAtEnd?: boolean;
  /** While this returns false, `update()` does nothing and returns the last frame with a `delta` of 0. */
  readonly allowsUpdate?: () => boolean;
  /** Called in place of the director's `play()`. The tool itself plays with {@link DirectorControl.play}. */
  readonly play?: (options?: PlayOptions) => Promise<Outcome>;
}

/** The result of `Director.takeControl`. The director's own methods go on working beside these. */
export interface DirectorControl {
  /** Does what the director's `play()` does when no tool has replaced it. */
  play(options?: PlayOptions): Promise<Outcome>;
  /** Begins a play as `play({ after })` does, but the play stays queued until {@link takeTurn}. A replay uses this. */
  queue(options?: Pick<PlayOptions, 'choices'>): Promise<Outcome>;
  /** Starts a queued play, as an observer's `onTurn` has reported it. */
  takeTurn(turn: Turn): void;
  /** Stops the play, but leaves its promise open. The function that this returns resolves the promise. */
  interrupt(): (outcome: Outcome) => void;
  /**
   * Changes to another timeline, and goes on from the same story time. If the new one `soundsAlike` (it has the same
   * length, dilation, waits and audio), the sound plays on untouched. `onWarning` is told of the targets that are not
   * found, in place of `warning$`.
   */
  setTimeline(timeline: Timeline, options?: { soundsAlike?: boolean; onWarning?: (warning: Warning) => void }): void;
  /** Moves the picture of a paused play to a story time, and leaves the sound alone. Call `seek` before you resume. */
  scrubPicture(storyTime: number): void;
  /** Plays the sound of a paused play from one running time to another, while the picture stands still. */
  scrubSound(from: number, to: number): void;
  /** Silences {@link scrubSound}. Call it after each scrub, because not every clock source stops by itself. */
  endScrub(): void;
  /** Makes the story stop at all the waits ahead again, even those that were released early. */
  restoreWaits(): void;
  /** Makes the story stop at the questions ahead again, even those that were answered in advance. */
  forgetChoicesAhead(): void;
  /** Pauses or resumes the play as a hidden page does with `pauseWhenHidden`. */
  setHidden(isHidden: boolean): void;
  /** If the sound is missing, makes this the reason in `activeWarnings` at once. */
  explainMissingSound(reason: Warning): void;
  /** Withdraws this control's settings. Releasing twice is harmless. */
  release(): void;
}
