import * as THREE from 'three';
import { expect, test } from 'vitest';
import { ramp } from '../../support/play.js';
import { named, staged } from '../../support/scene.js';

function studio(cuts, options = {}) {
  const root = new THREE.Scene();
  const wide = named(new THREE.PerspectiveCamera(40), 'Wide', root);
  const close = named(new THREE.Group(), 'Close', root).add(new THREE.PerspectiveCamera(20)).children[0];
  const plan = named(new THREE.OrthographicCamera(-1, 1, 2, -2), 'Plan', root);
  const gameCamera = new THREE.PerspectiveCamera(80, 2);
  named(new THREE.Object3D(), 'Hero', root);
  wide.position.set(0, 0, 10);
  close.parent.position.set(4, 0, 0);
  const tracks = [{ type: 'camera', cuts }, ramp('Hero.position.x', 10)];
  const play = staged(root, { tracks }, { gameCamera, ...options });
  return Object.assign(play, {
    root,
    wide,
    close,
    plan,
    gameCamera,
    shot: (time) => (play.at(time), play.stage.camera),
  });
}

test("the stage's camera is the current shot's, and none before, after or on a cut to null", () => {
  const play = studio([
    { at: 1, camera: 'Wide' },
    { at: 2, camera: 'Close' },
    { at: 3, camera: null },
    { at: 4, camera: 'Wide' },
  ]);
  expect(play.stage.camera).toBeUndefined();
  [undefined, play.wide, play.close, undefined, play.wide].forEach((camera, time) =>
    expect(play.shot(time)).toBe(camera),
  );
  play.start().finish();
  play.step();
  expect(play.stage.camera).toBeUndefined();
});

test('lookAt follows an object as it is posed in that frame, and leaves no trace on the next shot', () => {
  const play = studio([
    { at: 0, camera: 'Wide', lookAt: 'Hero' },
    { at: 6, camera: 'Wide' },
    { at: 8, camera: 'Wide', lookAt: [0, 10, 0] },
  ]);
  const direction = (time) => [...play.shot(time).getWorldDirection(new THREE.Vector3())];
  const towards = (...point) => [...new THREE.Vector3(...point).normalize()].map((part) => expect.closeTo(part, 9));
  expect([5, 7, 9].map(direction)).toEqual([towards(5, 0, -10), towards(0, 0, -1), towards(0, 10, -10)]);
});

test('a blend leaves the gameplay camera and returns to it, wherever the game has moved it', () => {
  const play = studio([
    { at: 0, camera: 'Wide', blend: 2 },
    { at: 8, camera: null, blend: 2, ease: 'linear' },
  ]);
  const view = (time) => [play.shot(time).position.z, play.stage.camera.fov].map((value) => Number(value.toFixed(6)));
  expect([0, 1, 2].map(view)).toEqual([
    [0, 80],
    [5, 60],
    [10, 40],
  ]);
  play.gameCamera.position.z = 30;
  expect(view(9.5)).toEqual([25, 70]);
  expect([play.shot(10), play.gameCamera.position.z, play.gameCamera.fov, play.warnings]).toEqual([
    undefined,
    30,
    80,
    [],
  ]);
});

test('a cut in the middle of a blend goes on from the blended view', () => {
  const play = studio([
    { at: 0, camera: 'Wide' },
    { at: 1, camera: 'Close', blend: 2, ease: 'linear' },
    { at: 2, camera: 'Wide', blend: 1, ease: 'linear' },
  ]);
  expect([2, 2.5].map((time) => play.shot(time).position.x)).toEqual([2, 1.5]);
});

test("shots take the canvas's aspect, as it changes; with no canvas, the gameplay camera's", () => {
  const canvas = { width: 300, height: 100 };
  const cuts = [
    { at: 0, camera: 'Wide' },
    { at: 1, camera: 'Plan' },
  ];
  const play = studio(cuts, { canvas });
  expect(play.shot(0).aspect).toBe(3);
  canvas.width = 50;
  expect([play.shot(0).aspect, play.shot(1).right, play.plan.top]).toEqual([0.5, 1, 2]);
  canvas.height = 0;
  expect([play.shot(0).aspect, studio(cuts).shot(0).aspect]).toEqual([0.5, 2]);
});

test('a cut that cannot be made as written is a warning, and the rest plays', () => {
  const cuts = [
    { at: 0, camera: 'Wide', blend: 1, lookAt: 'Herro' },
    { at: 1, camera: 'Clse' },
    { at: 2, camera: 'Hero' },
    { at: 3, camera: 'Custom', blend: 1 },
  ];
  const play = studio(cuts, { gameCamera: undefined });
  named(new THREE.Camera(), 'Custom', play.root);
  expect([0.5, 2.5, 3.1].map((time) => play.shot(time).name)).toEqual(['Wide', 'Wide', 'Custom']);
  expect(play.warnings.map(({ message }) => message)).toEqual(
    [
      'Did you mean "Hero"?',
      '{ gameCamera }',
      'Did you mean "Close"?',
      'is not a camera',
      'Use a PerspectiveCamera or an OrthographicCamera',
    ].map((part) => expect.stringContaining(part)),
  );
});
