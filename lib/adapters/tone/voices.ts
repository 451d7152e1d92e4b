import type { BaseContext } from 'tone';
import { keepStop, type Shot, type Undo, undoable, withdraw } from './undo.js';

/** Any of Tone's instruments: a synth, a `PolySynth` or a `Sampler`. */
export interface ToneInstrument {
  /** It must be the mixer's. */
  readonly context: BaseContext;
  /** Its class, as Tone names it. */
  readonly name: string;
  /** The hertz of a pitch. */
  toFrequency(pitch: string | number): number;
  /** Starts a note. */
  triggerAttack(...values: never[]): unknown;
  /** Ends one. */
  triggerRelease(...values: never[]): unknown;
}

/** A note that has been handed to an instrument. */
export interface Strike {
  readonly undo: Undo;
  release(time: number): Undo;
}

/** One way to play all kinds of instrument, in which each call can be taken back. Times are context times. */
export interface Voices {
  /** Whether a note ends the one before. */
  readonly isMono: boolean;
  /** Whether a note goes on for as long as it is held, unlike a hit. */
  readonly sustains: boolean;
  /** Undefined if no voice is free. */
  strike(hertz: number, time: number, velocity: number): Strike | undefined;
}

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
  readonly _activeSources: ReadonlyMap<number, readonly Shot[]>;
  triggerAttack(hertz: number, time: number, velocity: number): unknown;
}

const NOTHING: Undo = () => undefined;

export function voicesOf(instrument: ToneInstrument): Voices {
  const inner: object = instrument;
  if ('_activeVoices' in inner) return polyVoices(inner as PolySynth);
  if ('_activeSources' in inner) return samplerVoices(inner as Sampler);
  const synth = inner as Synth;
  return { isMono: true, sustains: sustains(synth), strike: (...note) => strikeSynth(synth, ...note) };
}

function sustains({ name, envelope }: Synth): boolean {
  return name !== 'MembraneSynth' && name !== 'PluckSynth' && envelope?.sustain !== 0;
}

function strikeSynth(synth: Synth, hertz: number, time: number, velocity: number): Strike {
  const pitch = synth.name === 'NoiseSynth' ? [] : [hertz];
  return {
    undo: undoable(synth, time, () => synth.triggerAttack(...pitch, time, velocity)),
    release: (end) => undoable(synth, end, () => synth.triggerRelease(end)),
  };
}

/** Its own methods keep a note on a timer, which cannot be cancelled and which a stall makes late. */
function polyVoices(poly: PolySynth): Voices {
  return {
    isMono: false,
    sustains: sustains(poly._dummyVoice),
    strike(hertz, time, velocity) {
      if (poly._availableVoices.length === 0 && poly._voices.length >= poly.maxPolyphony) return undefined;
      // As released already, so that the game's release of the same pitch passes it over.
      const active = { midi: -1, voice: poly._getNextAvailableVoice(), released: true };
      poly._activeVoices.push(active);
      const strike = strikeSynth(active.voice, hertz, time, velocity);
      // A voice that has died away may be playing another note by now.
      return {
        undo: strike.undo,
        release: (end) => (poly._activeVoices.includes(active) ? strike.release(end) : NOTHING),
      };
    },
  };
}

/** Its own release ends every note of a pitch, and can be given only once. */
function samplerVoices(sampler: Sampler): Voices {
  const shots = (): Shot[] => [...sampler._activeSources.values()].flat();
  return {
    isMono: false,
    sustains: true,
    strike(hertz, time, velocity) {
      const before = new Set(shots());
      sampler.triggerAttack(hertz, time, velocity);
      const started = shots().filter((shot) => !before.has(shot));
      return {
        undo: () => started.forEach(withdraw),
        release(end) {
          const sounding = started.filter((shot) => !shot.disposed);
          const undos = sounding.map(keepStop);
          for (const shot of sounding) shot.stop(end);
          return () => undos.forEach((undo) => undo());
        },
      };
    },
  };
}
