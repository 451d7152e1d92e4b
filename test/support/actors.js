import * as THREE from 'three';
import { named } from './scene.js';

/** A red unit cube called `Body`, skinned to the one bone `Hips`, both under `Runner`. */
export function runner(parent) {
  const geometry = new THREE.BoxGeometry();
  const perVertex = (values) => Array.from({ length: geometry.attributes.position.count }, () => values).flat();
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(perVertex([0, 0, 0, 0]), 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(perVertex([1, 0, 0, 0]), 4));
  const root = named(new THREE.Group(), 'Runner', parent);
  const hips = named(new THREE.Bone(), 'Hips', root);
  const body = named(new THREE.SkinnedMesh(geometry, new THREE.MeshBasicMaterial({ color: '#f00' })), 'Body', root);
  root.updateMatrixWorld(true);
  body.bind(new THREE.Skeleton([hips]));
  return { root, hips, body };
}

/** A clip of one second that moves a node from the origin to `x`. */
export const slide = (name, node, x) =>
  new THREE.AnimationClip(name, 1, [new THREE.VectorKeyframeTrack(`${node}.position`, [0, 1], [0, 0, 0, x, 0, 0])]);

/** A property track that goes from one value to another in the first second. */
export const keys = (target, from, to) => ({
  type: 'property',
  target,
  keys: [
    { at: 0, value: from },
    { at: 1, value: to },
  ],
});

export const clipTrack = (clip, target) => ({ type: 'animation', ...(target && { target }), clips: [{ clip, at: 0 }] });

/** A game's own track type, which calls `pose(object, storyTime)` with the object that its track names. */
export const ownTrack = (pose) => ({
  type: 'own',
  schema: { '~standard': { version: 1, vendor: 'test', validate: (value) => ({ value }) } },
  compile: ({ target }) => target,
  bind(target, context) {
    const object = context.find(target);
    return { pose: (storyTime) => pose(object, storyTime) };
  },
});
