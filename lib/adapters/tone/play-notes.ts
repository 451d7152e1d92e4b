import type { PlaybackPlan } from '../../audio/index.js';
import { reasonOf } from '../../core/index.js';
import type { Director } from '../../index.js';
import { checkDirector, explainWrongContext } from './argument-checks.js';
import { registerToneContext } from './context-registry.js';
import { onEachPlay } from './on-each-play.js';
import { InstrumentScheduler } from './instrument-scheduler.js';
import { NoteScheduler } from './note-scheduler.js';
import { type ToneInstrument, voicesOf } from './instrument-voices.js';

/** Settings for {@link playNotes}. */
export interface PlayNotesOptions {
  /** How early notes are handed to Tone, in seconds: the longest stall that leaves them on time. By default, 0.5. */
  readonly lookAhead?: number | undefined;
}

const DEFAULT_LOOK_AHEAD = 0.5;
/** The minimum is two periods of Tone's timer. The maximum is longer than any stall that is worth covering. */
const MIN_LOOK_AHEAD = 0.1;
const MAX_LOOK_AHEAD = 10;
/** The pitch of a note that has none, on an instrument that needs one. */
const DEFAULT_PITCH = 'C4';

const NO_MIXER =
  'The note tracks are silent, because the director does not play on a working mixer. Pass { audio: createMixer() }.';

/**
 * Plays the note tracks of a director's timeline on Tone instruments, each note with the mixer's sound of the same
 * story time. Call it before `play()`. Returns a function that releases the notes and stops following the director.
 *
 * @param instruments The instruments, by the names that the tracks use. They are looked up at each play.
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
  if (!(lookAhead >= MIN_LOOK_AHEAD && lookAhead <= MAX_LOOK_AHEAD))
    throw new RangeError(`"lookAhead" must be from ${MIN_LOOK_AHEAD} to ${MAX_LOOK_AHEAD} seconds, not ${lookAhead}.`);

  for (const instrument of Object.values(instruments))
    if (isInstrument(instrument)) registerToneContext(instrument.context);

  return onEachPlay(director, (plan) => {
    if (!plan && director.timeline.notes.length > 0) director.warn({ code: 'no-audio', message: NO_MIXER });
    const usable = plan ? [...findInstruments(director, instruments, plan)] : [];
    if (!plan || !usable[0]) return undefined;
    const schedulers = usable.map(([instrument, names]) => schedulerFor(director, instrument, names));
    const scheduler = new NoteScheduler(schedulers, plan, usable[0][0].context, lookAhead);
    return () => scheduler.close();
  });
}

function checkInstruments(instruments: unknown): void {
  if (typeof instruments !== 'object' || !instruments || isInstrument(instruments) || Symbol.iterator in instruments)
    throw new TypeError('playNotes needs its instruments by name, as in { lead: new Tone.Synth() }.');
}

function isInstrument(value: Partial<ToneInstrument> | undefined): value is ToneInstrument {
  return typeof value?.triggerAttack === 'function' && typeof value.toFrequency === 'function';
}

/** The instruments that can play, each with all the names that tracks use for it. The others get a warning. */
function findInstruments(
  director: Director,
  instruments: Readonly<Record<string, ToneInstrument>>,
  plan: PlaybackPlan,
): Map<ToneInstrument, string[]> {
  const usable = new Map<ToneInstrument, string[]>();
  for (const name of new Set(director.timeline.notes.map((note) => note.instrument))) {
    const instrument = Object.hasOwn(instruments, name) ? instruments[name] : undefined;
    const subject = `The instrument "${name}"`;
    if (!instrument) {
      const known = Object.keys(instruments).map((each) => `"${each}"`);
      const message = `${subject} is missing, so its notes are silent. Pass it to playNotes, which has ${known.join(', ') || 'none'}.`;
      director.warn({ code: 'missing-target', message });
      continue;
    }
    const message = isInstrument(instrument)
      ? explainWrongContext(instrument.context, plan.context, subject)
      : `${subject} is not one of Tone's. Pass a synth, a PolySynth or a Sampler.`;
    if (message) director.warn({ code: 'bad-target', message });
    else usable.set(instrument, [...(usable.get(instrument) ?? []), name]);
  }
  return usable;
}

function schedulerFor(director: Director, instrument: ToneInstrument, names: readonly string[]): InstrumentScheduler {
  const notes = director.timeline.notes
    .filter((note) => names.includes(note.instrument))
    .flatMap((note) => (note.pitches.length > 0 ? note.pitches : [DEFAULT_PITCH]).map((pitch) => ({ ...note, pitch })))
    .map((note) => ({ ...note, hertz: instrument.toFrequency(note.pitch) }))
    .sort((a, b) => a.at - b.at);
  return new InstrumentScheduler(voicesOf(instrument), notes, (cause) => {
    const message = `The instrument "${names[0]}" left a note out: ${reasonOf(cause)}.`;
    director.warn({ code: 'bad-target', message, cause });
  });
}
