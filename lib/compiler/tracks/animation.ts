import * as v from 'valibot';
import { type AnimationPlacement, type AnimationTrack, placementEnd, placeOf } from '../../core/index.js';
import { extent, fields, flag, list, name, NO_REVERSE, text, trim, within } from '../fields.js';
import { byTime, lengthReader, refuseUnknownLength, round } from '../times.js';
import { defineTrack, type TrackContext } from '../track-type.js';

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
      idle: flag,
      additive: flag,
    }),
  ),
});

type AnimationDocument = v.InferOutput<typeof animationSchema>;

export const animationTrack = defineTrack({ type: 'animation', schema: animationSchema, compile });

function compile(track: AnimationDocument, context: TrackContext): AnimationTrack {
  const clips = context.times(track.clips, ['clips'], track.name ?? track.target).map((at, index) => {
    const clip = track.clips[index]!;
    const clipPath = ['clips', index];
    const duration = context.extent(clip, clipPath, at);
    const lengthOf = lengthReader(clip, clipPath, context);
    const placement: AnimationPlacement = {
      clip: clip.clip,
      at,
      duration,
      offset: lengthOf('offset') ?? 0,
      speed: clip.speed ?? 1,
      weight: clip.weight ?? 1,
      fadeIn: lengthOf('fadeIn'),
      fadeOut: lengthOf('fadeOut'),
      loop: clip.loop ?? false,
      additive: clip.additive ?? false,
      ...(clip.idle && { idle: true }),
    };
    if (clip.idle && !clip.loop)
      context.refuse([...clipPath, 'idle'], true, 'Only a clip that loops can go on during a wait. Add "loop": true.');
    const lengths = context.animationLengths(clip.clip, track.target);
    const [length] = lengths;
    if (lengths.length > 1 && duration === undefined && !clip.loop && !context.hasDuration)
      context.warn('ambiguous-target', explainLengths(clip.clip, track.target, lengths, context), [
        ...clipPath,
        'clip',
      ]);
    if (duration === undefined && clip.loop)
      context.reachLoop(clipPath, clip.clip, at, at + (length ?? 0) / placement.speed);
    else if (duration !== undefined || length !== undefined) context.reach(placementEnd(placement, length ?? 0));
    else
      refuseUnknownLength(
        [...clipPath, 'clip'],
        clip.clip,
        'pass the clips as the option "animations" or with --animations',
        context,
      );
    return placement;
  });
  return { target: track.target, placements: byTime(clips) };
}

function explainLengths(
  clip: string,
  target: string | undefined,
  lengths: readonly number[],
  context: TrackContext,
): string {
  const list = lengths.map((length) => `${round(length)} s`).join(', ');
  const actor = target === undefined ? 'this track' : `"${target}"`;
  const isInShot = placeOf(context.trackPath).file !== undefined;
  const fix = isInShot
    ? 'A shot has one length for every cast, so give the clip or the shot\'s document a "duration".'
    : target === undefined
      ? 'Give the track a "target", or rename the clips.'
      : 'Rename the clips, or pass whole models instead of their clips, as the option "animations" or with --animations.';
  return `Several animation clips are named "${clip}" (${list}), and nothing says which is for ${actor}, so the timeline's length counts the longest. ${fix}`;
}
