import * as THREE from 'three';
import { bindScene } from 'twopop/three';
import { expect, test } from 'vitest';
import { ramp } from '../../support/play.js';
import { named, staged } from '../../support/scene.js';

const keyed = (target, from, to) => ({
  type: 'property',
  target,
  keys: [
    { at: 0, value: from },
    { at: 2, value: to },
  ],
});
const mesh = (morphs) =>
  Object.assign(
    new THREE.Mesh(undefined, new THREE.MeshStandardMaterial()),
    morphs && { morphTargetDictionary: morphs, morphTargetInfluences: [0, 0] },
  );

function pose(root, tracks, options) {
  const play = staged(root, { tracks }, options);
  play.at(1);
  return play.warnings.map(({ message }) => message);
}

test('transforms, visibility, materials, uniforms, lights and lenses can all be keyed', () => {
  const root = named(new THREE.Scene(), 'Scene');
  root.fog = new THREE.FogExp2();
  const door = named(mesh(), 'Door', root);
  const lamp = named(new THREE.PointLight(), 'Lamp', root);
  const lens = named(new THREE.PerspectiveCamera(), 'Lens', root);
  const pool = named(
    new THREE.Mesh(undefined, [new THREE.ShaderMaterial({ name: 'Water', uniforms: { wave: { value: 0 } } })]),
    'Pool',
    root,
  );
  const hud = { opacity: 0 };
  const tracks = [
    keyed('Door.position', [0, 0, 0], [2, 4, 6]),
    keyed('Door.rotation', [0, 0, 0], [0, 2, 0]),
    keyed('Door.visible', false, true),
    keyed('Door.material.emissive', '#ff0000', '#0080ff'),
    keyed('Lamp.quaternion', [0, 0, 0, 1], [1, 0, 0, 0]),
    keyed('Lens.fov', 60, 120),
    ...['Lamp.intensity', 'Water.uniforms.wave.value', 'Scene.fog.density', 'hud.opacity'].map((target) =>
      keyed(target, 0, 1),
    ),
    keyed('Pool.material[0].opacity', 0, 0.5),
  ];
  expect(pose(root, tracks, { targets: { hud } })).toEqual([]);
  expect([...door.position, door.visible]).toEqual([1, 2, 3, false]);
  expect(door.quaternion.y).toBeCloseTo(Math.sin(0.5), 12);
  expect(door.material.emissive.getHex()).toBe(
    new THREE.Color('#ff0000').lerp(new THREE.Color('#0080ff'), 0.5).getHex(),
  );
  expect(lamp.rotation.x).toBeCloseTo(Math.PI / 2, 9);
  expect(lens.projectionMatrix.elements[5]).toBeCloseTo(1, 12);
  expect([
    lamp.intensity,
    pool.material[0].uniforms.wave.value,
    root.fog.density,
    hud.opacity,
    pool.material[0].opacity,
  ]).toEqual([0.5, 0.5, 0.5, 0.5, 0.25]);
});

test('a morph target is keyed by name or index, on every part of a mesh that has it', () => {
  const root = new THREE.Scene();
  const parts = [mesh({ blink: 0, 'smile.L': 1 }), mesh({ 'smile.L': 0 })];
  named(new THREE.Group(), 'Face', root).add(...parts);
  const cube = named(mesh({}), 'Cube', root);
  const targets = [
    'Face.morphTargetInfluences.smile.L',
    'Cube.morphTargetInfluences[1]',
    'Face.morphTargetInfluences[blnk]',
  ];
  expect(
    pose(
      root,
      targets.map((target) => ramp(target, 2)),
    ),
  ).toEqual([expect.stringContaining('no morph target "blnk". Did you mean "blink"?')]);
  expect([...parts, cube].map((part) => part.morphTargetInfluences)).toEqual([
    [0, 1],
    [1, 0],
    [0, 1],
  ]);
});

test.each(['Door.001', 'Door001'])('%s finds the object that the loader renamed, and not its neighbour', (name) => {
  for (const userData of [{ name: 'Door.001' }, {}]) {
    const root = new THREE.Scene();
    const doors = ['Door', 'Door001'].map((each) => named(new THREE.Object3D(), each, root));
    doors[1].userData = userData;
    expect(pose(root, [ramp(`${name}.position.y`, 2)])).toEqual([]);
    expect(doors.map((door) => door.position.y)).toEqual([0, 1]);
  }
});

test('a target that is missing or not unique gets a warning with the nearest name, and the rest plays', () => {
  const root = new THREE.Scene();
  const hands = ['Ada', 'Bolt'].map((name) =>
    named(new THREE.Object3D(), 'Hand', named(new THREE.Group(), name, root)),
  );
  const targets = ['Blot.position.x', 'Hand.position.x', 'Ada.positon.x', 'Ada', 'Bolt/Hand.position.y'];
  expect(
    pose(
      root,
      targets.map((target) => ramp(target, 2)),
    ),
  ).toEqual([
    expect.stringContaining('nothing in the scene is named "Blot". Did you mean "Bolt"?'),
    expect.stringMatching(/"Hand" is not unique.*Did you mean "Ada\/Hand"\?/),
    expect.stringContaining('there is no "positon". Did you mean "position"?'),
    expect.stringContaining('name a property too'),
  ]);
  expect(hands.map((hand) => [hand.position.x, hand.position.y])).toEqual([
    [0, 0],
    [0, 1],
  ]);
});

test('an object added after bindScene is found, and one that does not update its own matrix still moves', () => {
  const root = new THREE.Scene();
  const play = staged(root, { tracks: [ramp('Late.position.x', 2)] });
  const late = Object.assign(named(new THREE.Object3D(), 'Late', root), { matrixAutoUpdate: false });
  play.at(1);
  expect(late.matrix.elements[12]).toBe(1);
});

test('a whole glTF result in place of its scene is refused with the fix', () => {
  expect(() => bindScene({ scene: new THREE.Scene() })).toThrow(/gltf\.scene/);
});

test("names that the loader numbered are still ambiguous, but not against the file's own scene or a renamed clone", () => {
  const root = named(new THREE.Group(), 'Gate');
  const node = (name, typed) => Object.assign(named(new THREE.Object3D(), name, root), { userData: { name: typed } });
  const nodes = [
    node('Door', 'Door'),
    node('Door_1', 'Door'),
    node('Gate_1', 'Gate'),
    node('SpareGate', 'Gate'),
    node('Cube001', 'Cube.001'),
    node('Cube', 'Cube'),
  ];
  const glass = named(mesh(), 'Glass', root);
  glass.material.name = 'Glass';
  const targets = ['Door.position.x', 'Door_1.position.x', 'Gate.position.x', 'Cube.01.position.x'];
  expect(pose(root, [...targets.map((target) => ramp(target, 2)), keyed('Glass.roughness', 0, 1)])).toEqual([
    expect.stringContaining('"Door" is not unique'),
    expect.stringContaining('Did you mean "Cube.001"?'),
  ]);
  expect([...nodes.map((each) => each.position.x), root.position.x, glass.material.roughness]).toEqual([
    0, 1, 1, 0, 0, 0, 0, 0.5,
  ]);
});

test('an object added after a seek is found when play starts', () => {
  const root = new THREE.Scene();
  const play = staged(root, { tracks: [ramp('Late.position.x', 2)] });
  play.at(1);
  const late = named(new THREE.Object3D(), 'Late', root);
  play.start();
  expect(late.position.x).toBe(1);
});
