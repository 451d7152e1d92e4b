/**
 * Tone.js beside the mixer: one context, effects on stems, note tracks, and the Transport. Importing Tone makes an
 * AudioContext, so this entry does not; its functions are handed what they need of it.
 *
 * @module twopop/tone
 */
export { driveTransport } from './drive-transport.js';
export { insertEffects } from './effects.js';
export { playNotes, type PlayNotesOptions } from './play-notes.js';
export { shareContext, type ShareContextOptions } from './share-context.js';
export { transportClock } from './transport-clock.js';
export type { ToneTransport } from './transport-loan.js';
export type { ToneInstrument } from './voices.js';
