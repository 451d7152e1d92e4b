/**
 * Plays timelines on a three.js scene.
 *
 * @module twopop/three
 */
export { threeAudioClock } from './audio-clock.js';
export { bindScene, type SceneOptions, type SceneStage } from './bind-scene.js';
