import * as THREE from 'three';
import { bindScene } from 'twopop/three';
import { describe, expect, test } from 'vitest';
import { clipTrack, keys, ownTrack, slide } from '../../support/actors.js';
import { rig, timelineOf } from '../../support/play.js';
import { named, staged } from '../../support/scene.js';

const animations = [slide('Open', 'Door', 2)];
const drawnX = (node) => Number(node.matrixWorld.elements[12].toFixed(9));
const flagsOf = (scene) =>
  scene.getObjectsByProperty('isObject3D', true).map((n) => [n.matrixAutoUpdate, n.matrixWorldAutoUpdate]);

/** What WebGLRenderer does before it draws. */
function draw(scene) {
  if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();
}

describe.each([
  ['matrixAutoUpdate off', { matrixAutoUpdate: false }, ['Door', 'Shot']],
  ['matrixAutoUpdate off everywhere', { matrixAutoUpdate: false }],
  ['matrixWorldAutoUpdate off', { matrixWorldAutoUpdate: false }, ['Door', 'Shot']],
  ['matrixWorldAutoUpdate off on a child', { matrixWorldAutoUpdate: false }, ['Handle']],
  ['matrixWorldAutoUpdate off on the scene', { matrixWorldAutoUpdate: false }, ['Scene']],
  ['both off everywhere', { matrixAutoUpdate: false, matrixWorldAutoUpdate: false }],
])('with %s', (_, flags, names) => {
  function setUp(tracks, { pose, revert } = {}) {
    const scene = named(new THREE.Scene(), 'Scene');
    const door = named(new THREE.Group(), 'Door', named(new THREE.Group(), 'House', scene));
    const handle = named(new THREE.Object3D(), 'Handle', door).translateX(1);
    const shot = named(new THREE.PerspectiveCamera(), 'Shot', scene).translateZ(4);
    named(new THREE.PerspectiveCamera(), 'Rider', door);
    scene.updateMatrixWorld();
    scene.traverse((node) => (names?.includes(node.name) ?? true) && Object.assign(node, flags));
    const timeline = timelineOf({ duration: 9, tracks }, { trackTypes: [ownTrack(pose)] });
    const stage = bindScene(scene, { animations });
    const play = rig(timeline, { bind: stage, revert });
    const at = (time) => (play.director.seek(time), play.step(), draw(scene));
    return { scene, handle, shot, stage, play, at };
  }

  test.each([
    ['a clip', clipTrack('Open')],
    ['a property track', keys('Door.position.x', 0, 2)],
    ["a game's own track", { type: 'own', target: 'Door' }],
  ])('%s moves a node and what is under it, and leaves the flags alone', (_, track) => {
    const { scene, handle, at } = setUp([track], { pose: (door, time) => (door.position.x = 2 * Math.min(1, time)) });
    const before = flagsOf(scene);
    expect([1.5, 0, 0.5].map((time) => (at(time), drawnX(handle)))).toEqual([3, 1, 2]);
    expect(flagsOf(scene)).toEqual(before);
  });

  test('a revert moves it back', () => {
    const { scene, handle, play, at } = setUp([clipTrack('Open')], { revert: true });
    at(1);
    play.director.stop();
    draw(scene);
    expect(drawnX(handle)).toBe(1);
  });

  test("a game's own track reads the world position of this frame", () => {
    const seen = [];
    const pose = (handle) => seen.push(handle.getWorldPosition(new THREE.Vector3()).x);
    setUp([clipTrack('Open'), { type: 'own', target: 'Handle' }], { pose }).at(1);
    expect(seen.at(-1)).toBe(3);
  });

  test('lookAt turns a camera towards a moving node, and the next shot takes that back', () => {
    const cuts = [
      { at: 0, camera: 'Shot', lookAt: 'Handle' },
      { at: 2, camera: 'Shot' },
    ];
    const { shot, at } = setUp([clipTrack('Open'), { type: 'camera', cuts }]);
    const handleInView = (time) => (at(time), [...new THREE.Vector3(3, 0, 0).applyMatrix4(shot.matrixWorldInverse)]);
    expect(handleInView(1)).toEqual([0, 0, -5].map((part) => expect.closeTo(part, 9)));
    expect(handleInView(3)).toEqual([3, 0, -4].map((part) => expect.closeTo(part, 9)));
  });

  test('a blend follows a camera that rides on a moving node', () => {
    const cuts = [
      { at: 0, camera: 'Shot' },
      { at: 0.5, camera: 'Rider', blend: 1, ease: 'linear' },
    ];
    const { stage, at } = setUp([clipTrack('Open'), { type: 'camera', cuts }]);
    at(1);
    expect([...stage.camera.position]).toEqual([1, 0, 2]);
  });
});

test.each(['matrix', 'matrixWorld'])(
  'a node that the game has placed through its %s turns where it stands',
  (matrix) => {
    const scene = new THREE.Scene();
    const [door, shot] = [named(new THREE.Group(), 'Door', scene), named(new THREE.PerspectiveCamera(), 'Shot', scene)];
    for (const node of [door, shot])
      Object.assign(node, { [`${matrix}AutoUpdate`]: false })[matrix].makeTranslation(5, 0, 0);
    const cuts = [{ at: 0, camera: 'Shot', lookAt: [0, 0, 0] }];
    staged(scene, { tracks: [keys('Door.rotation.y', 0, Math.PI / 2), { type: 'camera', cuts }] }).at(1);
    for (const node of [door, shot])
      expect([drawnX(node), node.matrixWorld.elements[8]]).toEqual([5, expect.closeTo(1, 9)]);
  },
);

test("a matrix that a game's own track writes is kept", () => {
  const scene = new THREE.Scene();
  const door = Object.assign(named(new THREE.Group(), 'Door', scene), { matrixAutoUpdate: false });
  const trackTypes = [ownTrack(({ matrix }) => matrix.makeTranslation(7, 0, 0))];
  const timeline = timelineOf({ duration: 1, tracks: [{ type: 'own', target: 'Door' }] }, { trackTypes });
  rig(timeline, { bind: bindScene(scene) })
    .start()
    .step();
  draw(scene);
  expect(drawnX(door)).toBe(7);
});

test("keys move a light's target that is not in the scene", () => {
  const scene = new THREE.Scene();
  const sun = named(new THREE.DirectionalLight(), 'Sun', scene);
  staged(scene, { tracks: [keys('Sun.target.position.x', 0, 2)] }).at(1);
  expect(drawnX(sun.target)).toBe(2);
});
