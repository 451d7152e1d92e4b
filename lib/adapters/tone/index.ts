/**
 * Tone.js beside the mixer: one context, effects on stems, note tracks, and the Transport. Importing Tone makes an
 * AudioContext, so this entry does not import it. You pass each function the parts of Tone that it needs.
 *
 * @module twopop/tone
 */
export { driveTransport } from './drive-transport.js';
export { insertEffects } from './insert-effects.js';
export { playNotes, type PlayNotesOptions } from './play-notes.js';
export { shareContext, type ShareContextOptions } from './share-context.js';
export { transportClock } from './transport-clock.js';
export type { ToneTransport } from './borrowed-transport.js';
export type { ToneInstrument } from './instrument-voices.js';
