import * as THREE from 'three';
import { expect, test } from 'vitest';
import { clipTrack, keys } from '../../support/actors.js';
import { named, staged } from '../../support/scene.js';

const animations = [
  new THREE.AnimationClip('Fade', 1, [new THREE.NumberKeyframeTrack('Door.material.opacity', [0, 1], [1, 0])]),
];

function setUp(settings) {
  const scene = new THREE.Scene();
  const material = new THREE.MeshBasicMaterial({ name: 'Wood', ...settings });
  for (const name of ['Door', 'Gate']) named(new THREE.Mesh(undefined, material), name, scene);
  const stage = (tracks, options) => staged(scene, { duration: 2, tracks }, { animations }, options);
  return { material, stage };
}

test.each([
  ["keys on a mesh's material", [keys('Door.material.opacity', 1, 0)]],
  ["keys on a material's name", [keys('Wood.opacity', 1, 0)]],
  ['keys on two meshes that share it', ['Door', 'Gate'].map((name) => keys(`${name}.material.opacity`, 1, 0))],
  ['a clip', [clipTrack('Fade')]],
])('an opaque material that is faded by %s is transparent while its opacity is under 1', (_, tracks) => {
  const { material, stage } = setUp();
  const play = stage(tracks, { revert: true });
  expect([0, 0.5, 0, 1].map((time) => (play.at(time), material.transparent))).toEqual([false, true, false, true]);
  play.director.stop();
  expect([material.opacity, material.transparent]).toEqual([1, false]);
});

test('the shader is rebuilt when the flag changes, and not in every frame', () => {
  const { material, stage } = setUp();
  stage([keys('Wood.opacity', 1, 0)])
    .start()
    .run(1.5);
  expect(material.version).toBe(1);
});

test('what has faded out stays so after the play, and is opaque again when another play fades it in', () => {
  const { material, stage } = setUp();
  stage([keys('Wood.opacity', 1, 0)])
    .start()
    .finish();
  expect([material.opacity, material.transparent]).toEqual([0, true]);
  stage([keys('Wood.opacity', 0, 1)], { revert: true })
    .start()
    .finish();
  expect([material.opacity, material.transparent]).toEqual([0, true]);
  stage([keys('Wood.opacity', 0, 1)])
    .start()
    .finish();
  expect([material.opacity, material.transparent]).toEqual([1, false]);
});

test.each([
  ['is transparent', { transparent: true }, []],
  ['is dithered', { alphaHash: true }, []],
  ['has keys on "transparent"', {}, [keys('Wood.transparent', false, false)]],
])('a material that %s keeps its flag', (_, settings, more) => {
  const { material, stage } = setUp(settings);
  const flag = material.transparent;
  const play = stage([keys('Wood.opacity', 1, 0), ...more]);
  expect([0.5, 0].map((time) => (play.at(time), material.transparent))).toEqual([flag, flag]);
});
