/**
 * Plays timelines on a three.js scene.
 *
 * @module twopop/three
 */
export { bindScene, type SceneOptions, type SceneStage } from './bind-scene.js';
