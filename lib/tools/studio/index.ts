/**
 * The editor, which opens on top of a running game. To edit without a game, run `twopop studio`.
 *
 * @module twopop/studio
 */
export { mountStudio, type Studio, type StudioOptions } from './mount-studio.js';
