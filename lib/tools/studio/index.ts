/**
 * The editor, over a running game. For one with no game, run `twopop studio`.
 *
 * @module twopop/studio
 */
export { mountStudio, type Studio, type StudioOptions } from './mount-studio.js';
