import type { Director } from '../runtime/index.js';
import type { Mixer } from './mixer.js';

/** The director's audio, if that is a mixer with Web Audio to play in. */
export function mixerOf({ options: { audio } }: Director): Mixer | undefined {
  try {
    return (audio as Partial<Mixer> | undefined)?.context && (audio as Mixer);
  } catch {
    return undefined; // there is no Web Audio
  }
}
