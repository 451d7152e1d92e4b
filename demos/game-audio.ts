import type { Director } from 'twopop';
import type { Mixer } from 'twopop/audio';
import { insertEffects, playNotes, shareContext } from 'twopop/tone';

/** Only voices enter the reverb zone, so its return belongs with them. */
const DIALOGUE_STEMS = ['Pip', 'Otto', 'reverb'];
/** The time constant of a change of volume, in seconds. A step would click. */
const VOLUME_GLIDE = 0.02;

/** The game's side of the sound: its own bus, and its Tone.js instrument and effect. */
export interface GameAudio {
  readonly context: AudioContext;
  /** From 0 to 1. */
  setDialogueVolume(volume: number): void;
  setHeadphones(isOn: boolean): void;
  /** Plays a director's note tracks until it is disposed of. */
  accompany(director: Director): void;
}

/** Undefined without Web Audio, where a mixer has no nodes and its directors fall back to frame time. */
export async function openGameAudio(mixer: Mixer): Promise<GameAudio | undefined> {
  if (typeof AudioContext === 'undefined') return undefined;
  const { context } = mixer;

  const dialogue = context.createGain();
  dialogue.connect(mixer.input);
  for (const name of DIALOGUE_STEMS) mixer.stem(name).bus = dialogue;

  // Importing Tone makes an AudioContext, so that waits until there is known to be one.
  const Tone = await import('tone');
  shareContext({ Tone, context });
  insertEffects(mixer.stem('moon'), new Tone.PingPongDelay({ delayTime: 0.3, feedback: 0.35, wet: 0.3 }));
  const chimes = new Tone.PolySynth(Tone.Synth, {
    oscillator: { type: 'triangle' },
    envelope: { attack: 0.005, decay: 0.25, sustain: 0.2, release: 0.3 },
    volume: -17,
  }).connect(mixer.output);

  return {
    context,
    // Squared, so that the middle of a slider sounds about half as loud.
    setDialogueVolume: (volume) => void dialogue.gain.setTargetAtTime(volume ** 2, context.currentTime, VOLUME_GLIDE),
    setHeadphones: (isOn) => void (mixer.hrtf = isOn),
    accompany: (director) => void playNotes(director, { chimes }),
  };
}
