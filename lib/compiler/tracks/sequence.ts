import * as v from 'valibot';
import { type Cast, type DocumentPath, EPSILON, FORBIDDEN_STEP } from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import type { Contents } from '../contents.js';
import { extent, fields, list, name, text, time } from '../fields.js';
import type { ResolvedName } from '../relative-times.js';
import { lengthReader, round } from '../times.js';
import { defineTrack, type NamedTime, type TrackContext } from '../track-type.js';

const sequenceSchema = fields({
  type: v.literal('sequence'),
  name,
  clips: list(
    fields({
      id: v.optional(text('Write an id for the shot.')),
      src: text('Write the path or URL of a document.'),
      ...extent,
      offset: v.optional(time),
      cast: v.optional(
        v.record(
          text('Write the name of a role.'),
          text('Write the name of the object that plays this role.'),
          'Write who plays each role: { "Speaker": "Ada" }.',
        ),
      ),
      soundLead: v.optional(time),
      soundTail: v.optional(time),
      soundFade: v.optional(time),
    }),
  ),
});

/** One clip of a sequence track. Its fields are those of the document, with all times in seconds. */
export interface ShotClip {
  readonly id: string | undefined;
  readonly src: string;
  readonly at: number;
  readonly end: number;
  readonly offset: number;
  readonly cast: Cast | undefined;
  readonly soundLead: number;
  readonly soundTail: number;
  readonly soundFade: number;
  readonly path: DocumentPath;
  /** For an editor: the length of the shot before any trim, and its names in its own time. */
  readonly shot: { readonly duration: number; readonly names: readonly ResolvedName[] };
}

export const sequenceTrack = defineTrack({
  type: 'sequence',
  schema: sequenceSchema,

  namedTimes: ({ clips }, context) =>
    clips.flatMap((clip, index): NamedTime[] => {
      const { id, at, to } = clip;
      if (id === undefined) return [];
      const path = ['clips', index];
      const [offset = 0, duration] = (['offset', 'duration'] as const).map(lengthReader(clip, path, context));
      const shot = shotOf(clip.src, context);
      const inside = shot.names.map(({ name, at: start, end, language }) => {
        return { name: `${id}/${name}`, path, at, delay: start - offset, length: end - start, language };
      });
      return [{ name: id, path, at, to, length: duration ?? Math.max(0, shot.duration - offset) }, ...inside];
    }),

  compile: ({ clips }, context) =>
    clips.map((clip, index): ShotClip => {
      const { id, src, cast } = clip;
      const path = ['clips', index];
      const [offset = 0, soundLead = 0, soundTail = 0, soundFade = 0] = (
        ['offset', 'soundLead', 'soundTail', 'soundFade'] as const
      ).map(lengthReader(clip, path, context));
      const at = context.time(clip.at, [...path, 'at']);
      const given = context.extent(clip, path, at);
      const shot = shotOf(src, context);
      const { duration, names } = shot;
      if (given === undefined && offset > duration + EPSILON) {
        const message = `The shot "${id ?? src}" has no length, because its "offset" of ${round(offset)} s is past its end at ${round(duration)} s. Write a smaller offset.`;
        context.warn('unreachable-clip', message, [...path, 'offset']);
      } else if (given === undefined && needsDuration(shot)) {
        const message = `The shot "${id ?? src}" has no length, because all that it holds is at 0 s. Give the shot or its clip a "duration".`;
        context.warn('unreachable-clip', message, [...path, 'src']);
      }
      if (soundLead > 0 && offset === 0) {
        const message = `The "soundLead" of the shot "${id ?? src}" does nothing, because a lead plays the sound that the "offset" trims off. Give the clip an "offset" of ${round(soundLead)} s or more.`;
        context.warn('unreachable-clip', message, [...path, 'soundLead']);
      }
      for (const [role, actor] of Object.entries(cast ?? {}))
        if (FORBIDDEN_STEP.test(actor)) context.refuse([...path, 'cast', role], actor, 'Write the name of an object.');
      const end = at + (given ?? Math.max(0, duration - offset));
      context.reach(end + soundTail);
      const sound = { soundLead, soundTail, soundFade };
      return {
        id,
        src,
        at,
        end,
        offset,
        cast,
        ...sound,
        shot: { duration, names },
        path: [...context.trackPath, ...path],
      };
    }),
});

/** Whether a shot has something to show, and no time to show it in. A wait gives it that time. */
function needsDuration({ duration, hasDuration, cuts, posed, waits }: Contents): boolean {
  return duration === 0 && !hasDuration && cuts.length + posed.length > 0 && waits.length === 0;
}

/** The compiler's context can compile a shot. `TrackContext` leaves that out, because a game's own tracks cannot hold shots. */
function shotOf(src: string, context: TrackContext): Contents {
  return (context as TrackContext & Pick<Compilation, 'shot'>).shot(src);
}
