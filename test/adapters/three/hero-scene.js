import * as THREE from 'three';
import { named } from '../../support/scene.js';

export const slide = (name, from, to, seconds = 2, node = 'Arm') =>
  new THREE.AnimationClip(name, seconds, [
    new THREE.VectorKeyframeTrack(
      `${node}.position`,
      seconds ? [0, seconds] : [0],
      seconds ? [from, 0, 0, to, 0, 0] : [to, 0, 0],
    ),
  ]);
const turn = (name, from, to) =>
  new THREE.AnimationClip(name, 2, [
    new THREE.QuaternionKeyframeTrack(
      'Arm.quaternion',
      [0, 2],
      [from, to].flatMap((angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)]),
    ),
  ]);

/** A hero whose arm rests at x = -1. */
export function hero() {
  const root = new THREE.Scene();
  const arm = named(new THREE.Object3D(), 'Arm', named(new THREE.Group(), 'Hero', root));
  arm.position.x = -1;
  const camera = named(new THREE.PerspectiveCamera(), 'Shot', arm);
  named(new THREE.PerspectiveCamera(30), 'Wide', root).position.set(3, 2, 8);
  camera.position.set(0, 1, 4);
  const animations = [
    slide('Walk', 0, 2),
    slide('Run', 10, 20),
    slide('Still', 0, 5, 0),
    turn('Turn', 0, 1),
    turn('Nod', 0.25, 0.75),
  ];
  return { root, arm, options: { animations, gameCamera: new THREE.PerspectiveCamera(70) } };
}
