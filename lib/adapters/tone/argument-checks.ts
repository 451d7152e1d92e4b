import type { BaseContext } from 'tone';
import { Director } from '../../index.js';
import type { ToneTransport } from './borrowed-transport.js';

export function checkDirector(director: unknown, caller: string): void {
  if (!(director instanceof Director)) throw new TypeError(`${caller} needs a Director first.`);
}

export function checkTransport(transport: Partial<ToneTransport> | undefined, caller: string): void {
  if (typeof transport?.setTicksAtTime !== 'function' || !transport.bpm)
    throw new TypeError(`${caller} needs Tone's Transport. Pass Tone.getTransport().`);
}

/** Returns an error message about `subject` if its Tone context is not on the mixer's AudioContext. */
export function explainWrongContext(context: BaseContext, mixerContext: unknown, subject: string): string | undefined {
  if (context.rawContext === mixerContext) return undefined;
  return `${subject} is not on the mixer's context. Use createMixer({ context: shareContext({ Tone }) }), or call shareContext({ Tone, context: mixer.context }) before making it.`;
}
