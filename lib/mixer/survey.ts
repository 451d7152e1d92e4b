import { findAttacks } from '../dsp/attacks.js';
import { findSteadiness } from '../dsp/steadiness.js';
import { PagedSource } from './paged-source.js';
import type { AudioData, Survey } from './soundtrack.js';

/** Works out what the stretcher needs to know of a file. It yields often, so that its caller can pause it. */
export function* survey(data: AudioData): Generator<void, Survey> {
  const source = new PagedSource(data);
  const attacks = yield* findAttacks(source, source.length, source.sampleRate);
  const steadiness = yield* findSteadiness(source, source.length, source.sampleRate, attacks);
  return { attacks: attacks.map((attack) => attack.frame), steadiness };
}
