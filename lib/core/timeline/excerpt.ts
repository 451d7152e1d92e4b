/**
 * A shot shows a part of one timeline inside another. So does each stretch of a path through a timeline with jumps.
 * This file moves what is posed from the one timeline to the other, and `clip-excerpt.ts` moves what is heard.
 */
import { EPSILON } from '../time/epsilon.js';

/** A range [from, to) of story time. */
export interface StoryRange {
  /** The start, in seconds. */
  readonly from: number;
  /** The end, in seconds. */
  readonly to: number;
}

/** A range of one timeline that plays `shift` seconds later in another. */
export interface Excerpt extends StoryRange {
  readonly shift: number;
}

/** Maps the names in a shot to the names that play them. */
export type Cast = Readonly<Record<string, string>>;

/** A range of the timeline in which a track is posed. The track's own time is the timeline's minus `shift`. */
export interface TrackWindow extends Excerpt {
  /** The track's own time of the pose that it leaves behind when the window ends. */
  readonly last: number;
}

/** A track that moves something in the scene. It may come from a shot. */
export interface PosedTrack {
  readonly type: string;
  /** What its type's `compile` returned. */
  readonly compiled: unknown;
  readonly window: TrackWindow;
  /** The casts of the shots that the track is in, from the innermost shot outwards. */
  readonly casts: readonly Cast[];
  /** Whether the track follows the timeline's sound, and so has no time of its own. */
  readonly followsSound: boolean;
  /** In the timeline of a path: the index of the story's track that this is a part of. */
  readonly part?: number;
}

/** The window of a track that is in no shot. */
export const ALWAYS: TrackWindow = { from: -Infinity, to: Infinity, shift: 0, last: Infinity };

/** Cues and keys at a wait's own time come after the release, so a waiting story is posed this much earlier. */
export const JUST_BEFORE = 1000 * EPSILON;

/** A window that only leaves its last pose behind is at most this long. It is far shorter than `JUST_BEFORE`. */
export const INSTANT = 100 * EPSILON;

/** A time before every key and line, at which a mouth is closed. */
const MOUTH_CLOSED = -1e6;

/** Whether something that starts at a time belongs to a range. */
export function startsIn(time: number, { from, to }: StoryRange): boolean {
  return time >= from - EPSILON && time < to - EPSILON;
}

/** The part of a range that an excerpt shows, in the excerpt's new time. Undefined if it shows none. */
export function placeRange(range: StoryRange, { from, to, shift }: Excerpt): StoryRange | undefined {
  const placed = { from: Math.max(range.from, from) + shift, to: Math.min(range.to, to) + shift };
  return placed.to - placed.from > 2 * EPSILON ? placed : undefined;
}

/** Moves a track's window into `range`, which is where the track is posed in the new timeline. */
export function placeWindow(
  { type, followsSound, window }: PosedTrack,
  range: StoryRange,
  { to, shift }: Excerpt,
  showsEnd: boolean,
): TrackWindow {
  // A key at the very end of the excerpt belongs to what follows, unless the excerpt shows its end.
  const last = Math.min(window.last, to - window.shift - (showsEnd ? 0 : 2 * EPSILON));
  const isCut = window.to > to + EPSILON;
  return {
    ...range,
    shift: followsSound ? 0 : window.shift + shift,
    last: type === 'mouth' ? MOUTH_CLOSED : isCut ? last : window.last,
  };
}

/**
 * Replaces the role that a name or a target starts with: `Speaker/Head.rotation` becomes `Ada/Head.rotation`. Digits
 * after a dot are part of a name, as in Blender's `Door.001`. If several roles fit, the longest wins.
 */
export function castName(name: string, casts: readonly Cast[]): string {
  return casts.reduce((current, cast) => {
    const role = Object.keys(cast)
      .filter((role) => current.startsWith(role) && /^($|[/[]|\.(?!\d+($|[./[])))/.test(current.slice(role.length)))
      .sort((a, b) => b.length - a.length)[0];
    return role === undefined ? current : cast[role]! + current.slice(role.length);
  }, name);
}
