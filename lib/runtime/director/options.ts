import { checkFinite, checkSeconds, SHORTEST_LOOP, type StoryRange } from '../../core/index.js';
import type { ClockSource } from '../clocks/clock-source.js';
import type { Frame, PlayState } from './frame.js';
import type { TimeScale } from './time-scale.js';

/** Settings for a {@link Director}. All are optional. */
export interface DirectorOptions {
  /** A mixer or another clock source. Without one, the picture runs on frame time from the start. */
  readonly audio?: ClockSource | undefined;
  /** What the tracks move: a `Stage`, such as the result of `bindScene`, or any object that their targets are paths into. */
  readonly bind?: object | undefined;
  /** The game's time scale, to share it with the game and with other directors. By default, a new one. */
  readonly timeScale?: TimeScale | undefined;
  /** How long a frame takes to reach the screen, in seconds. By default, two refresh intervals. */
  readonly displayLead?: number | undefined;
  /** How long the picture waits for its sound to start, in seconds. By default, 2. */
  readonly audioTimeout?: number | undefined;
  /**
   * Whether the picture waits for sound that is late, blocked or interrupted, for as long as it takes, instead of
   * going on without it. Sound that cannot come is not waited for. By default, false.
   */
  readonly waitForAudio?: boolean | undefined;
  /** Whether to pause while the page is hidden. By default the sound plays on, and the picture catches up. */
  readonly pauseWhenHidden?: boolean | undefined;
  /** Whether to put back every property as it was found when a play ends. By default, the last pose stays. */
  readonly revert?: boolean | undefined;
}

/** Settings for one call of {@link Director.play}. All are optional. */
export interface PlayOptions {
  /** Answers the next questions in advance, in the order in which they come. The story does not stop at those. */
  readonly choices?: readonly string[] | undefined;
  /**
   * Another {@link Director}. This play starts on the sample and the frame at which that director's play ends, and is
   * `queued` until then. If that play is already over, this one starts at once. During a play, `after` has no effect.
   */
  readonly after?:
    | {
        /** See {@link Director.state}. */
        readonly state: PlayState;
        /** See {@link Director.update}. */
        update(nowMs: number): Frame;
      }
    | undefined;
}

export function checkOptions({ audio, bind, displayLead, audioTimeout }: DirectorOptions): void {
  if (audio && typeof (audio as Partial<typeof audio>).open !== 'function') {
    throw new TypeError(
      'The option "audio" must be the result of createMixer(), mediaClock(), threeAudioClock() or polledClock().',
    );
  }
  if (bind && Object(bind) !== bind)
    throw new TypeError(
      'The option "bind" must be the result of bindScene(), or an object that targets are paths into.',
    );
  if (displayLead !== undefined) checkSeconds(displayLead, 'displayLead');
  if (audioTimeout !== undefined) checkSeconds(audioTimeout, 'audioTimeout');
}

/** The range that a value of `Director.loop` stands for. */
export function loopRange(loop: boolean | StoryRange, duration: number): StoryRange | undefined {
  if (!loop) return undefined;
  if (loop === true) return duration < SHORTEST_LOOP ? undefined : { from: 0, to: duration };
  const from = Math.max(0, checkFinite(loop.from, 'loop.from'));
  const to = Math.min(duration, checkFinite(loop.to, 'loop.to'));
  if (to - from >= SHORTEST_LOOP) return { from, to };
  throw new RangeError(
    `A loop must run forwards for at least 1 ms of the timeline's ${duration} s, but it is from ${loop.from} to ${loop.to}. Reverse play is not supported.`,
  );
}
