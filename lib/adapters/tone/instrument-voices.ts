import type { BaseContext } from 'tone';
import { saveStopTime, type OneShotSource, type Undo, callWithUndo, cancelNode } from './cancel-scheduled-calls.js';

/** Any of Tone's instruments: a synth, a `PolySynth` or a `Sampler`. */
export interface ToneInstrument {
  /** The instrument's context, which must be the mixer's. */
  readonly context: BaseContext;
  /** The name of the instrument's class. */
  readonly name: string;
  /** The hertz of a pitch. */
  toFrequency(pitch: string | number): number;
  /** Starts a note. */
  triggerAttack(...values: never[]): unknown;
  /** Ends a note. */
  triggerRelease(...values: never[]): unknown;
}

/** A note whose start has been scheduled. */
export interface ScheduledNote {
  readonly undo: Undo;
  release(time: number): Undo;
}

/** A common interface to all kinds of instrument, in which each call can be undone. Times are context times. */
export interface Voices {
  /** Whether the instrument has one voice, so that a new note ends the previous one. */
  readonly isMono: boolean;
  /** Whether a note goes on for as long as it is held, unlike a drum hit. */
  readonly sustains: boolean;
  /** Schedules the start of a note. Returns undefined if no voice is free. */
  start(hertz: number, time: number, velocity: number): ScheduledNote | undefined;
}

// The next three interfaces list the members of Tone's classes that this file uses, as they are in Tone 15.5.
interface Synth {
  readonly name: string;
  readonly envelope?: { readonly sustain: number };
  triggerAttack(...values: number[]): unknown;
  triggerRelease(time: number): unknown;
}

interface PolySynth {
  readonly maxPolyphony: number;
  readonly _dummyVoice: Synth;
  readonly _voices: readonly Synth[];
  readonly _availableVoices: readonly Synth[];
  readonly _activeVoices: { midi: number; voice: Synth; released: boolean }[];
  _getNextAvailableVoice(): Synth;
}

interface Sampler {
  readonly _activeSources: ReadonlyMap<number, readonly OneShotSource[]>;
  triggerAttack(hertz: number, time: number, velocity: number): unknown;
}

const NO_UNDO: Undo = () => undefined;

export function voicesOf(instrument: ToneInstrument): Voices {
  const inner: object = instrument;
  if ('_activeVoices' in inner) return polyVoices(inner as PolySynth);
  if ('_activeSources' in inner) return samplerVoices(inner as Sampler);
  const synth = inner as Synth;
  return { isMono: true, sustains: sustains(synth), start: (...note) => startSynth(synth, ...note) };
}

function sustains({ name, envelope }: Synth): boolean {
  return name !== 'MembraneSynth' && name !== 'PluckSynth' && envelope?.sustain !== 0;
}

function startSynth(synth: Synth, hertz: number, time: number, velocity: number): ScheduledNote {
  const pitch = synth.name === 'NoiseSynth' ? [] : [hertz];
  return {
    undo: callWithUndo(synth, time, () => synth.triggerAttack(...pitch, time, velocity)),
    release: (end) => callWithUndo(synth, end, () => synth.triggerRelease(end)),
  };
}

/** Plays the voices directly. A PolySynth's own methods use a timer, which cannot be cancelled and is late in a stall. */
function polyVoices(poly: PolySynth): Voices {
  return {
    isMono: false,
    sustains: sustains(poly._dummyVoice),
    start(hertz, time, velocity) {
      if (poly._availableVoices.length === 0 && poly._voices.length >= poly.maxPolyphony) return undefined;
      // The voice is marked as released, so that the game's own release of the same pitch skips it.
      const active = { midi: -1, voice: poly._getNextAvailableVoice(), released: true };
      poly._activeVoices.push(active);
      const note = startSynth(active.voice, hertz, time, velocity);
      // Release the voice only if this note still owns it. A voice that has faded out may be playing another note.
      return { undo: note.undo, release: (end) => (poly._activeVoices.includes(active) ? note.release(end) : NO_UNDO) };
    },
  };
}

/** Stops the nodes directly. A Sampler's own release ends every note of a pitch, and works only once. */
function samplerVoices(sampler: Sampler): Voices {
  const nodes = (): OneShotSource[] => [...sampler._activeSources.values()].flat();
  return {
    isMono: false,
    sustains: true,
    start(hertz, time, velocity) {
      const before = new Set(nodes());
      sampler.triggerAttack(hertz, time, velocity);
      const started = nodes().filter((node) => !before.has(node));
      return {
        undo: () => started.forEach(cancelNode),
        release(end) {
          const sounding = started.filter((node) => !node.disposed);
          const undos = sounding.map(saveStopTime);
          for (const node of sounding) node.stop(end);
          return () => undos.forEach((undo) => undo());
        },
      };
    },
  };
}
