/**
 * The cinematic document. Its checks, its TypeScript type and its JSON Schema all come from this one definition.
 * Each message is the fix, and follows the path and the value in the error.
 */
import * as v from 'valibot';
import { SHAPE_NAMES } from '../time/curve.js';
import { EASE_NAMES } from '../time/ease.js';
import { MAX_DILATION, MIN_DILATION } from '../time/time-map.js';
import { TIME_FORMS } from '../time/timecode.js';
import { suggest } from './suggest.js';

/** The newest format that this release reads. */
export const DOCUMENT_VERSION = 1;
const VERSION_FIX = `Write "version": ${DOCUMENT_VERSION}.`;

const number = (fix: string) => v.pipe(v.number(fix), v.finite(fix));
const within = (min: number, max: number, fix: string) =>
  v.pipe(number(fix), v.minValue(min, fix), v.maxValue(max, fix));
const text = (fix: string) => v.pipe(v.string(fix), v.nonEmpty(fix));
const flag = v.optional(v.boolean('Write true or false.'));
const list = <Item extends v.GenericSchema>(item: Item) => v.array(item, 'Write a list, in square brackets.');

/** An object that refuses fields it does not know, because a misspelt one would otherwise be ignored in silence. */
function fields<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, ({ expected, input }) => {
    if (expected === 'Object') return 'Write an object, in braces.';
    if (expected !== 'never') return expected === '"version"' ? VERSION_FIX : `Add ${expected}.`;
    const names = Object.keys(entries);
    return `There is no such field.${suggest(String(input), names, true) || ` The fields here are ${names.join(', ')}.`}`;
  });
}

/**
 * One of two shapes. A plain union reports only that neither fits; this reports the faults of the one that was meant.
 * The JSON Schema generator asks with no input, and gets both.
 */
function either<First extends v.GenericSchema, Second extends v.GenericSchema>(
  isFirst: (input: unknown) => boolean,
  first: First,
  second: Second,
) {
  const both = v.union([first, second]);
  return v.lazy((input) => (input === undefined ? both : ((isFirst(input) ? first : second) as never)));
}

const TIME_FIX = `Write a time of 0 or more as ${TIME_FORMS}.`;
const time = v.union([v.pipe(number(TIME_FIX), v.minValue(0, TIME_FIX)), v.string()], TIME_FIX);

const bezierX = within(0, 1, 'The first and third numbers of a Bezier ease lie from 0 to 1.');
const anyNumber = number('Write a number.');
const ease = v.optional(
  either(
    Array.isArray,
    v.strictTuple([bezierX, anyNumber, bezierX, anyNumber], 'A Bezier ease is four numbers: [x1, y1, x2, y2].'),
    v.picklist(EASE_NAMES, 'Name an ease, such as "linear", "step" or "cubic-in-out", or write [x1, y1, x2, y2].'),
  ),
);

const NO_REVERSE = 'Reverse play is not supported: seek backwards to scrub.';
const pace = {
  speed: v.optional(within(1 / MAX_DILATION, 1 / MIN_DILATION, `Write a speed from 0.0625 to 4. ${NO_REVERSE}`)),
  dilation: v.optional(within(MIN_DILATION, MAX_DILATION, `Write a length factor from 0.25 to 16. ${NO_REVERSE}`)),
  ease,
};
const dilationEntry = either(
  (input) => typeof input === 'object' && input !== null && 'at' in input,
  fields({ at: time, ...pace }),
  fields({
    from: time,
    to: time,
    ramp: v.optional(either(Array.isArray, v.strictTuple([time, time], 'Write one time, or two: [in, out].'), time)),
    ...pace,
  }),
);

const name = v.optional(text('Write a name, in quotes.'));
const gainDb = v.optional(within(-200, 60, 'Write a gain in decibels, from -200 to 60; 0 leaves the level as it is.'));
const placement = {
  at: time,
  duration: v.optional(time),
  offset: v.optional(time),
  fadeIn: v.optional(time),
  fadeOut: v.optional(time),
};

const audioTrack = fields({
  type: v.literal('audio'),
  name,
  content: v.optional(v.picklist(['speech', 'music', 'effects'], 'Write "speech", "music" or "effects".')),
  mode: v.optional(
    v.picklist(
      ['stretch', 'varispeed', 'trigger', 'realtime'],
      'Write "stretch", "varispeed", "trigger" or "realtime".',
    ),
  ),
  gainDb,
  mute: flag,
  solo: flag,
  clips: list(
    fields({
      src: text('Write the path or URL of an audio file.'),
      ...placement,
      fadeCurve: v.optional(v.picklist(['linear', 'equal-power'], 'Write "linear" or "equal-power".')),
      gainDb,
      attacks: v.optional(list(time)),
      findAttacks: flag,
      loop: v.optional(
        either(
          (input) => typeof input === 'object',
          fields({ from: time, to: time }),
          v.boolean('Write true, or the part of the file to repeat: { "from": 1, "to": 3 }.'),
        ),
      ),
    }),
  ),
});

const VALUE_FIX = 'Write a number, a list of numbers, a colour ("#ff8800"), true, false or text.';
const propertyTrack = fields({
  type: v.literal('property'),
  name,
  target: text('Write an object and its property, such as "Door.position.y".'),
  valueType: v.optional(
    v.picklist(
      ['number', 'vector', 'color', 'quaternion', 'boolean', 'string'],
      'Write "number", "vector", "color", "quaternion", "boolean" or "string".',
    ),
  ),
  keys: list(
    fields({
      at: time,
      value: v.union([number(VALUE_FIX), v.array(number(VALUE_FIX)), v.boolean(), v.string()], VALUE_FIX),
      ease,
    }),
  ),
});

const animationTrack = fields({
  type: v.literal('animation'),
  name,
  target: v.optional(text('Write the name of the object that the clips animate.')),
  clips: list(
    fields({
      clip: text('Write the name of an animation clip.'),
      ...placement,
      speed: v.optional(within(0.001, 1000, `Write a speed from 0.001 to 1000. ${NO_REVERSE}`)),
      weight: v.optional(within(0, 1, 'Write a weight from 0 to 1.')),
      loop: flag,
      additive: flag,
    }),
  ),
});

const LOOK_FIX = 'Write the name of an object, or a point: [x, y, z].';
const cameraTrack = fields({
  type: v.literal('camera'),
  name,
  cuts: list(
    fields({
      at: time,
      camera: v.nullable(text('Write the name of a camera, or null for the gameplay camera.')),
      lookAt: v.optional(
        either(
          Array.isArray,
          v.strictTuple([number(LOOK_FIX), number(LOOK_FIX), number(LOOK_FIX)], LOOK_FIX),
          text(LOOK_FIX),
        ),
      ),
      blend: v.optional(time),
      ease,
    }),
  ),
});

const cueTrack = fields({
  type: v.literal('cue'),
  name,
  cues: list(
    fields({
      at: time,
      name: text('Write a name for the cue, in quotes.'),
      kind: v.optional(
        v.picklist(['moment', 'state'], 'Write "moment", or "state" for a cue that also fires on skip.'),
      ),
      data: v.optional(v.unknown()),
    }),
  ),
});

const dialogueTrack = fields({
  type: v.literal('dialogue'),
  name,
  lines: list(
    fields({
      id: v.optional(text('Write an id for the line, in quotes.')),
      at: time,
      duration: v.optional(time),
      speaker: v.optional(text('Write the name of the speaker, in quotes.')),
      text: v.string('Write what is said, in quotes.'),
    }),
  ),
});

const rtpcName = text('Write the name of an RTPC, in quotes.');
const rtpcTrack = fields({
  type: v.literal('rtpc'),
  name,
  rtpc: rtpcName,
  keys: list(fields({ at: time, value: anyNumber, ease })),
});

const shape = v.optional(
  v.picklist(SHAPE_NAMES, 'Write "constant", "linear", "log", "exponential", "s" or "inverted-s".'),
);
const rtpc = fields({
  name: rtpcName,
  min: v.optional(anyNumber),
  max: v.optional(anyNumber),
  default: v.optional(anyNumber),
  controls: v.optional(
    list(
      fields({
        target: text('Write a stem and its property, such as "music.lowpassHz", or the name of an AudioParam.'),
        curve: v.pipe(
          list(fields({ x: anyNumber, y: anyNumber, shape })),
          v.nonEmpty('A curve needs at least one point: { "x": 0, "y": 0 }.'),
        ),
      }),
    ),
  ),
});

export const documentSchema = fields({
  $schema: v.optional(v.string('Write the path of the JSON Schema, in quotes.')),
  version: v.literal(DOCUMENT_VERSION, VERSION_FIX),
  name,
  fps: v.optional(within(1, 1000, 'Write a frame rate from 1 to 1000, such as 24, 29.97 or 60.')),
  duration: v.optional(time),
  dilation: v.optional(list(dilationEntry)),
  rtpcs: v.optional(list(rtpc)),
  tracks: v.optional(
    list(
      v.variant(
        'type',
        [audioTrack, propertyTrack, animationTrack, cameraTrack, cueTrack, dialogueTrack, rtpcTrack],
        'A track is an object whose "type" is "audio", "property", "animation", "camera", "cue", "dialogue" or "rtpc".',
      ),
    ),
  ),
});

/** A cinematic as it is stored. `docs/document.md` describes every field. */
export type CinematicDocument = v.InferInput<typeof documentSchema>;

type TrackDocument = NonNullable<CinematicDocument['tracks']>[number];

/** One kind of track as it is stored. */
export type TrackOf<Type extends TrackDocument['type']> = Extract<TrackDocument, { type: Type }>;
