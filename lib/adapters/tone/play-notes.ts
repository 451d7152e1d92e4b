import type { Director } from '../../index.js';
import { noteToneContext } from './contexts.js';
import { Part, type PartNote } from './part.js';
import { Performance } from './performance.js';
import { checkDirector, eachPlay, type Plan } from './plays.js';
import { contextFault } from './same-context.js';
import { type ToneInstrument, voicesOf } from './voices.js';

/** Settings for {@link playNotes}. */
export interface PlayNotesOptions {
  /** How early notes are handed to Tone, in seconds: the longest stall that leaves them on time. By default, 0.5. */
  readonly lookAhead?: number;
}

const DEFAULT_LOOK_AHEAD = 0.5;
/** Two of Tone's ticks, and more than any stall is worth. */
const LEAST_LOOK_AHEAD = 0.1;
const MOST_LOOK_AHEAD = 10;
/** For a note with no pitch, on an instrument that needs one. */
const DEFAULT_PITCHES = ['C4'];

const NO_MIXER =
  'The note tracks are silent, because the director does not play on a working mixer. Pass { audio: createMixer() }.';

/**
 * Plays the note tracks of a director's timeline on Tone instruments, each note with the mixer's sound of the same
 * story time. Call it before `play()`. Returns a function that releases the notes and lets go of the director.
 *
 * @param instruments By the names that the tracks give. They are looked up at each play.
 *
 * @example
 * ```ts
 * playNotes(director, { lead: new Tone.PolySynth().connect(mixer.input) });
 * ```
 */
export function playNotes(
  director: Director,
  instruments: Readonly<Record<string, ToneInstrument>>,
  options: PlayNotesOptions = {},
): () => void {
  const { lookAhead = DEFAULT_LOOK_AHEAD } = options;
  checkDirector(director, 'playNotes');
  checkInstruments(instruments);
  if (!(lookAhead >= LEAST_LOOK_AHEAD && lookAhead <= MOST_LOOK_AHEAD))
    throw new RangeError(
      `"lookAhead" must be from ${LEAST_LOOK_AHEAD} to ${MOST_LOOK_AHEAD} seconds, not ${lookAhead}.`,
    );

  for (const instrument of Object.values(instruments))
    if (isInstrument(instrument)) noteToneContext(instrument.context);

  return eachPlay(director, (plan) => {
    if (!plan && director.timeline.notes.length > 0) director.warn({ code: 'no-audio', message: NO_MIXER });
    const cast = plan ? [...castOf(director, instruments, plan)] : [];
    if (!plan || !cast[0]) return undefined;
    const parts = cast.map(([instrument, names]) => partOf(director, instrument, names));
    const performance = new Performance(parts, plan, cast[0][0].context, lookAhead);
    return () => performance.close();
  });
}

function checkInstruments(instruments: unknown): void {
  if (typeof instruments !== 'object' || !instruments || isInstrument(instruments) || Symbol.iterator in instruments)
    throw new TypeError('playNotes needs its instruments by name, as in { lead: new Tone.Synth() }.');
}

function isInstrument(value: Partial<ToneInstrument> | undefined): value is ToneInstrument {
  return typeof value?.triggerAttack === 'function' && typeof value.toFrequency === 'function';
}

/** The instruments that can play, each with all the names that it goes by. */
function castOf(
  director: Director,
  instruments: Readonly<Record<string, ToneInstrument>>,
  plan: Plan,
): Map<ToneInstrument, string[]> {
  const cast = new Map<ToneInstrument, string[]>();
  for (const name of new Set(director.timeline.notes.map((note) => note.instrument))) {
    const instrument = Object.hasOwn(instruments, name) ? instruments[name] : undefined;
    const subject = `The instrument "${name}"`;
    if (!instrument) {
      const known = Object.keys(instruments).map((each) => `"${each}"`);
      const message = `${subject} is missing, so its notes are silent. Pass it to playNotes, which has ${known.join(', ') || 'none'}.`;
      director.warn({ code: 'missing-target', message });
      continue;
    }
    const fault = isInstrument(instrument)
      ? contextFault(instrument, plan.context, subject)
      : `${subject} is not one of Tone's. Pass a synth, a PolySynth or a Sampler.`;
    if (fault) director.warn({ code: 'bad-target', message: fault });
    else cast.set(instrument, [...(cast.get(instrument) ?? []), name]);
  }
  return cast;
}

function partOf(director: Director, instrument: ToneInstrument, names: readonly string[]): Part {
  const notes = director.timeline.notes
    .filter((note) => names.includes(note.instrument))
    .flatMap(({ at, end, pitches, velocity }): PartNote[] =>
      (pitches.length > 0 ? pitches : DEFAULT_PITCHES).map((pitch) => ({
        at,
        end,
        hertz: instrument.toFrequency(pitch),
        velocity,
      })),
    )
    .sort((a, b) => a.at - b.at);
  return new Part(voicesOf(instrument), notes, (cause) => {
    const reason = cause instanceof Error ? cause.message : String(cause);
    director.warn({ code: 'bad-target', message: `The instrument "${names[0]}" left a note out: ${reason}.`, cause });
  });
}
