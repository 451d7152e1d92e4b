import * as v from 'valibot';
import { EPSILON } from '../../core/index.js';
import { type BuiltInTrack, byTime, type Compilation, round } from '../compilation.js';
import { extent, fields, flag, list, name, NO_REVERSE, text, trim, within } from '../fields.js';

interface PlacementSettings {
  readonly clip: string;
  readonly at: number;
  readonly duration: number | undefined;
  readonly offset: number;
  readonly speed: number;
  readonly weight: number;
  readonly fadeIn: number | undefined;
  readonly fadeOut: number | undefined;
  readonly loop: boolean;
  readonly additive: boolean;
}

/** The placement before or after another on its track, with the length of its clip. */
interface Neighbour {
  readonly placement: AnimationPlacement;
  readonly length: number;
}

/**
 * One use of an animation clip. Its time and weight are functions of story time alone. They take the clip's length
 * in seconds, because that may not be known until a scene is bound.
 */
class AnimationPlacement {
  readonly #settings: PlacementSettings;

  constructor(settings: PlacementSettings) {
    this.#settings = settings;
  }

  /** The name of the clip. */
  get clip(): string {
    return this.#settings.clip;
  }

  /** Whether it adds its change since the clip's first frame to the pose beneath, instead of replacing that pose. */
  get additive(): boolean {
    return this.#settings.additive;
  }

  /** The story time at which it stops moving; infinite for a loop with no duration. */
  end(length: number): number {
    const { at, duration, loop, offset, speed } = this.#settings;
    return at + (duration ?? (loop ? Infinity : Math.max(0, length - offset) / speed));
  }

  /** The time inside the clip. At the end it is the clip's last pose, never a wrap to its first. */
  clipTime(storyTime: number, length: number): number {
    const { at, offset, speed, loop } = this.#settings;
    const end = this.end(length);
    const time = offset + Math.max(0, Math.min(storyTime, end) - at) * speed;
    if (!loop || length <= 0) return Math.min(time, length);
    const passes = Math.floor((time + (storyTime + EPSILON >= end ? -EPSILON : EPSILON)) / length);
    return time - Math.max(0, passes) * length;
  }

  /** How much of the pose beneath it replaces, from 0 to 1. */
  weight(storyTime: number, length: number, previous?: Neighbour, next?: Neighbour): number {
    const { at, weight, fadeOut } = this.#settings;
    const end = this.end(length);
    if (storyTime + EPSILON < at || (fadeOut !== undefined && storyTime + EPSILON >= end)) return 0;
    const fadeIn = this.#settings.fadeIn ?? (previous ? this.#overlap(length, previous.placement, previous.length) : 0);
    // Where the next clip fades in over this one's fade, that is the crossfade. Both together would dip to the rest pose.
    const overlap = next ? next.placement.#overlap(next.length, this, length) : 0;
    const handsOver = overlap > EPSILON && (next!.placement.#settings.fadeIn ?? overlap) <= overlap + EPSILON;
    const rising = fadeIn > EPSILON ? (storyTime - at) / fadeIn : 1;
    const falling = fadeOut === undefined || handsOver ? 1 : (end - storyTime) / fadeOut;
    return weight * Math.max(0, Math.min(1, rising, falling));
  }

  /** For how long it overlaps an earlier clip that ends within it. */
  #overlap(length: number, earlier: AnimationPlacement, earlierLength: number): number {
    const { at, additive } = this.#settings;
    const earlierEnd = earlier.end(earlierLength);
    const follows = !additive && earlier.#settings.at < at && earlierEnd <= this.end(length) && earlierEnd < Infinity;
    return follows ? earlierEnd - at : 0;
  }
}

/** The clips that animate one object. */
export interface AnimationTrack {
  /** The object's name; undefined for the root of the scene. */
  readonly target: string | undefined;
  /** In order of time. Each lies over those before it. */
  readonly placements: readonly AnimationPlacement[];
}

const animationSchema = fields({
  type: v.literal('animation'),
  name,
  target: v.optional(text('Write the name of the object that the clips animate.')),
  clips: list(
    fields({
      clip: text('Write the name of an animation clip.'),
      ...extent,
      ...trim,
      speed: v.optional(within(0.001, 1000, `Write a speed from 0.001 to 1000. ${NO_REVERSE}`)),
      weight: v.optional(within(0, 1, 'Write a weight from 0 to 1.')),
      loop: flag,
      additive: flag,
    }),
  ),
});

type AnimationDocument = v.InferOutput<typeof animationSchema>;

/** A stage binds these itself, all as one. */
export const animationTrack: BuiltInTrack<AnimationDocument, AnimationTrack> = {
  type: 'animation',
  schema: animationSchema,
  compile,
};

function compile(track: AnimationDocument, compilation: Compilation): AnimationTrack {
  const clips = compilation.times(track.clips, ['clips'], track.name ?? track.target).map((at, index) => {
    const clip = track.clips[index]!;
    const clipPath = ['clips', index];
    const duration = compilation.extent(clip, clipPath, at);
    const placement = new AnimationPlacement({
      clip: clip.clip,
      at,
      duration,
      offset: compilation.length(clip.offset, [...clipPath, 'offset']) ?? 0,
      speed: clip.speed ?? 1,
      weight: clip.weight ?? 1,
      fadeIn: compilation.length(clip.fadeIn, [...clipPath, 'fadeIn']),
      fadeOut: compilation.length(clip.fadeOut, [...clipPath, 'fadeOut']),
      loop: clip.loop ?? false,
      additive: clip.additive ?? false,
    });
    const lengths = compilation.setting.animationLengths.of(clip.clip, track.target);
    const [length] = lengths;
    if (lengths.length > 1 && duration === undefined && !clip.loop && !compilation.setting.hasDuration)
      compilation.warn('ambiguous-target', explainLengths(clip.clip, track.target, lengths), [...clipPath, 'clip']);
    if (duration === undefined && clip.loop)
      compilation.reachLoop({
        path: clipPath,
        name: clip.clip,
        at,
        firstPassEnd: at + (length ?? 0) / (clip.speed ?? 1),
      });
    else if (duration !== undefined || length !== undefined) compilation.reach(placement.end(length ?? 0));
    else compilation.reachUnknown([...clipPath, 'clip'], clip.clip, 'pass the clips as the option "animations"');
    return { at, placement };
  });
  return { target: track.target, placements: byTime(clips).map((clip) => clip.placement) };
}

function explainLengths(clip: string, target: string | undefined, lengths: readonly number[]): string {
  const list = lengths.map((length) => `${round(length)} s`).join(', ');
  const actor = target === undefined ? 'this track' : `"${target}"`;
  const fix =
    target === undefined
      ? 'Give the track a "target", or rename the clips.'
      : 'Rename the clips, or give the option "animations" the loaded models instead of their clips.';
  return `Several animation clips are named "${clip}" (${list}), and nothing says which is for ${actor}, so the timeline's length counts the longest. ${fix}`;
}
