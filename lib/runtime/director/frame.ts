import type { SyncState } from '../follower/follower.js';

/** How a play ended. */
export type Outcome = 'finished' | 'skipped' | 'stopped';

/**
 * `idle` before the first play, `queued` until the play given as `after` ends, `loading` while the picture waits for
 * sound to start or return, `waiting` while the story stands still for the game, and the outcome after a play.
 */
export type PlayState = 'idle' | 'queued' | 'loading' | 'playing' | 'waiting' | 'paused' | Outcome;

/** The clock that moves the picture. */
export type Driver = 'audio' | 'fallback' | 'bypass';

/** The result of one update. The director reuses the object, so copy what you keep. */
export interface Frame {
  /** The story time shown. */
  readonly storyTime: number;
  /**
   * The seconds that the game should step by. During a play it is the story time played through: never negative,
   * without seeks, skips and the passes of a loop that were missed whole, and 0 while queued, loading or paused. In a wait,
   * and with no play, it is the frame's time times the time scale.
   */
  readonly delta: number;
  /** The game's time scale: the product of all leases, this director's among them. */
  readonly timeScale: number;
  /** Where the director is in a play. */
  readonly state: PlayState;
  /** The clock that moved the picture. */
  readonly driver: Driver;
  /** Whether the picture waited for the sound, jumped to it, or kept pace. Always `locked` under other drivers. */
  readonly sync: SyncState;
  /** Picture minus sound in real seconds, negative when the picture is late; undefined while nothing is heard. */
  readonly driftSeconds: number | undefined;
}

/** The director's own, writable view of the frame. */
export type WritableFrame = { -readonly [Key in keyof Frame]: Frame[Key] };

/** The frame of a director that has not played yet. */
export function createFrame(): WritableFrame {
  return {
    storyTime: 0,
    delta: 0,
    timeScale: 1,
    state: 'idle',
    driver: 'fallback',
    sync: 'locked',
    driftSeconds: undefined,
  };
}
