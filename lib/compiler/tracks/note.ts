import * as v from 'valibot';
import type { BuiltInTrack } from '../compilation.js';
import { extent, fields, list, name, text, within } from '../fields.js';

/** One note for an instrument of the game's, over [at, end) of story time. */
export interface Note {
  readonly instrument: string;
  readonly at: number;
  readonly end: number;
  /** Names such as `C#4`, or hertz. Several make a chord, and none is a hit on an instrument with no pitch. */
  readonly pitches: readonly (string | number)[];
  readonly velocity: number;
}

const PITCH_FIX = 'Write a note such as "C4", "F#3" or "Bb2", or a frequency in hertz.';
const pitch = v.union(
  [v.pipe(v.string(), v.regex(/^[A-Ga-g](bb|b|#|x|##)?-?\d$/, PITCH_FIX)), within(1, 24000, PITCH_FIX)],
  PITCH_FIX,
);

const noteSchema = fields({
  type: v.literal('note'),
  name,
  instrument: text('Write the name of an instrument, in quotes.'),
  notes: list(
    fields({
      ...extent,
      note: v.optional(v.union([pitch, v.array(pitch)], PITCH_FIX)),
      velocity: v.optional(within(0, 1, 'Write a velocity from 0 to 1.')),
    }),
  ),
});

/** A quaver at 120 beats a minute. */
const DEFAULT_LENGTH = 0.25;

export const noteTrack: BuiltInTrack<v.InferOutput<typeof noteSchema>, Note[]> = {
  type: 'note',
  schema: noteSchema,
  compile: ({ instrument, notes }, compilation) =>
    notes.map((note, index) => {
      const path = ['notes', index];
      const at = compilation.time(note.at, [...path, 'at']);
      const end = at + (compilation.extent(note, path, at) ?? DEFAULT_LENGTH);
      compilation.reach(end);
      return { instrument, at, end, pitches: [note.note ?? []].flat(), velocity: note.velocity ?? 1 };
    }),
};
