/**
 * The editor, over a running game. For one with no game, run `twopop studio`.
 *
 * @module twopop/studio
 */
export { mountStudio, type StudioOptions } from './mount.js';
export type { Studio } from './open.js';
