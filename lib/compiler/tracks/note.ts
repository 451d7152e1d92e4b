import * as v from 'valibot';
import type { Note } from '../../core/index.js';
import { extent, fields, list, name, text, within } from '../fields.js';
import { defineTrack } from '../track-type.js';

const PITCH_FIX = 'Write a note such as "C4", "F#3" or "Bb2", or a frequency in hertz.';
const pitch = v.union(
  [v.pipe(v.string(), v.regex(/^[A-Ga-g](bb|b|#|x|##)?-?\d$/, PITCH_FIX)), within(1, 24000, PITCH_FIX)],
  PITCH_FIX,
);

const noteSchema = fields({
  type: v.literal('note'),
  name,
  instrument: text('Write the name of an instrument.'),
  notes: list(
    fields({
      ...extent,
      note: v.optional(v.union([pitch, v.array(pitch)], PITCH_FIX)),
      velocity: v.optional(within(0, 1, 'Write a velocity from 0 to 1.')),
    }),
  ),
});

/** The default length of a note in seconds: an eighth note at 120 beats a minute. */
const DEFAULT_LENGTH = 0.25;

export const noteTrack = defineTrack({
  type: 'note',
  schema: noteSchema,
  compile: ({ instrument, notes }, context) =>
    notes.map((note, index): Note => {
      const path = ['notes', index];
      const at = context.time(note.at, [...path, 'at']);
      const end = at + (context.extent(note, path, at) ?? DEFAULT_LENGTH);
      context.reach(end);
      return { instrument, at, end, pitches: [note.note ?? []].flat(), velocity: note.velocity ?? 1 };
    }),
});
