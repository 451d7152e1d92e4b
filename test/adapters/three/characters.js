import * as THREE from 'three';
import { bindScene } from 'twopop/three';
import { named } from '../../support/scene.js';
import { rig } from '../../support/play.js';

/** A group with the bone `Hips`, and on that the mesh `Head` with the morph targets `open` and `smile`. */
export function character(name, parent) {
  const root = named(new THREE.Group(), name, parent);
  const hips = named(new THREE.Bone(), 'Hips', root);
  const head = named(new THREE.Mesh(), 'Head', hips);
  head.position.y = 1.5;
  Object.assign(head, { morphTargetDictionary: { open: 0, smile: 1 }, morphTargetInfluences: [0, 0] });
  return { root, hips, head };
}

/** A line from 0.5 s to 2.5 s that comes from `source`. */
export const voice = (source, speaker = 'Speaker') => ({
  type: 'dialogue',
  speaker,
  space: { source },
  lines: [{ at: 0.5, duration: 2, text: 'Hello there.' }],
});

/** As `staged`, and `spatialScene` is what the stage tells a mixer. */
export function listening(root, timeline, sceneOptions, directorOptions) {
  const stage = bindScene(root, sceneOptions);
  const bindTimeline = (bound, tools) => ((play.spatialScene = tools.spatialScene), stage.bindTimeline(bound, tools));
  const play = rig(timeline, { bind: { contents: stage.contents, bindTimeline }, ...directorOptions });
  return Object.assign(play, { stage, at: (time) => (play.director.seek(time), play.step()) });
}
