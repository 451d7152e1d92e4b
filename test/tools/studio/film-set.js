import * as THREE from 'three';
import { runner, slide } from '../../support/actors.js';
import { named } from '../../support/scene.js';

/** A new copy of one scene, with each kind of thing that keys have to get along with. */
export function filmSet() {
  const scene = new THREE.Scene();
  const paint = Object.assign(new THREE.MeshStandardMaterial({ color: '#808080' }), { name: 'Paint' });
  const door = named(new THREE.Mesh(new THREE.BoxGeometry(), paint), 'Door', scene);
  door.position.set(1, 2, 3);
  named(new THREE.PointLight('#ffffff', 2), 'Lamp', scene);
  runner(scene);
  const cart = named(new THREE.Group(), 'Cart', named(new THREE.Group(), 'Yard', scene));
  cart.add(new THREE.Mesh(new THREE.BoxGeometry()));

  const camera = named(new THREE.PerspectiveCamera(35), 'Wide', scene);
  camera.position.set(0, 1, 8);
  named(new THREE.OrthographicCamera(-2, 2, 2, -2), 'Plan', scene).position.set(0, 0, 6);
  // As an exporter writes it: a scaled rig, a named node, and under that a turned camera with no name.
  const rig = named(new THREE.Group(), 'Rig', scene);
  rig.scale.setScalar(2);
  rig.rotation.y = 0.4;
  const crane = named(new THREE.Group(), 'Crane', rig);
  crane.position.set(1, 1, 2);
  crane.add(new THREE.PerspectiveCamera(50).translateY(0.3).rotateX(-Math.PI / 2));
  named(new THREE.PerspectiveCamera(), 'Dolly', scene);

  const animations = [slide('Roll', 'Cart', 4), slide('Run', 'Hips', 2), slide('Track', 'Dolly', 3)];
  return { scene, animations, camera, find: (name) => scene.getObjectByName(name) };
}

/** A property track. Each key is a time, a value and perhaps an ease. */
export const keyed = (target, ...keys) => ({
  type: 'property',
  target,
  keys: keys.map(([at, value, ease]) => ({ at, value, ...(ease && { ease }) })),
});
