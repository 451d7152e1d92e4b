// The frozen sequence, with the recordings of the frozen document.
import { compileTimeline } from 'twopop';
import { frozen } from './gate.js';

export function toll(language) {
  return compileTimeline(frozen('sequence-1.jsonc'), {
    language,
    documents: { 'sequence-1-shot.jsonc': frozen('sequence-1-shot.jsonc') },
    audioLengths: { 'en/ask.wav': 1.5, 'de/ask.wav': 2.5, 'wind.wav': 1 },
  });
}
