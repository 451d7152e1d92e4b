/**
 * - `starting`: the first frame is held until the sound starts.
 * - `following`: the picture moves to the sound, and holds through a short stall.
 * - `awaiting-start` and `awaiting`: the sound is overdue in those two states, and `waitForAudio` holds the picture.
 * - `detached`: the picture runs on frame time.
 * - `joining`: the sound has been sent to the picture, which runs on frame time until the sound is heard.
 * - `missed-join` and `rejoining`: the same two states, for a second try after a join that landed behind the picture.
 */
export type FollowerState = keyof typeof PHASES;

/**
 * - `present`: the sound is there to be followed.
 * - `missing`: the sound has failed, is overdue, or has stayed far behind the picture.
 * - `late`: the sound is missing but may still come, and the game has set `waitForAudio`.
 * - `bypassed`: the sound is missing, and the bypass leaves it alone, because moving it would hide the drift.
 * - `behind`: a join has landed behind the picture.
 * - `diverged`: the sound wrapped in a loop and the picture did not, or the reverse.
 * - `start`: the picture has left its first frame.
 * - `ready`: the source could join the picture.
 * - `seek`: the director has sent the sound to the picture.
 */
export type FollowerEvent =
  'present' | 'missing' | 'late' | 'bypassed' | 'behind' | 'diverged' | 'start' | 'ready' | 'seek';

/** The phase of each state. A phase says which clock moves the picture. QA traces record the phase. */
export const PHASES = {
  starting: 'following',
  'awaiting-start': 'following',
  following: 'following',
  awaiting: 'following',
  detached: 'detached',
  joining: 'joining',
  'missed-join': 'detached',
  rejoining: 'joining',
} as const;

/**
 * The state to which each event leads. A state ignores the events that its row does not list. A seek ends a join,
 * because a seek is heard one latency late and the picture has to hold for that long.
 */
export const TRANSITIONS: Record<FollowerState, Partial<Record<FollowerEvent, FollowerState>>> = {
  starting: { start: 'following', late: 'awaiting-start', missing: 'detached' },
  'awaiting-start': { present: 'starting', bypassed: 'starting', missing: 'detached' },
  following: { late: 'awaiting', missing: 'detached', diverged: 'detached' },
  awaiting: { present: 'following', bypassed: 'following', missing: 'detached' },
  detached: { ready: 'joining' },
  joining: {
    present: 'following',
    seek: 'following',
    behind: 'missed-join',
    ready: 'joining',
    late: 'detached',
    missing: 'detached',
  },
  'missed-join': { ready: 'rejoining' },
  rejoining: { present: 'following', seek: 'following', ready: 'rejoining', late: 'detached', missing: 'detached' },
};
