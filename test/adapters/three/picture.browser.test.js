import * as THREE from 'three';
import { afterAll, expect, test } from 'vitest';
import { clipTrack, keys, runner, slide } from '../../support/actors.js';
import { named, staged } from '../../support/scene.js';

const SIZE = 96;
const renderer = new THREE.WebGLRenderer();
renderer.setSize(SIZE, SIZE);
renderer.shadowMap.enabled = true;
afterAll(() => renderer.dispose());

/** Draws a frame. Gives the red of a pixel, by default the middle one, and how many pixels of the middle row are red. */
function draw(scene, camera, x = SIZE / 2) {
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const row = new Uint8Array(4 * SIZE);
  gl.readPixels(0, SIZE / 2, SIZE, 1, gl.RGBA, gl.UNSIGNED_BYTE, row);
  return { red: row[4 * x], width: row.filter((value, index) => index % 4 === 0 && value > 127).length };
}

function addCamera(scene, name, x, camera = new THREE.PerspectiveCamera(40)) {
  camera.position.set(x, 0, 6);
  return named(camera, name, scene);
}

function addCrate(scene) {
  const material = new THREE.MeshBasicMaterial({ color: '#f00' });
  return named(new THREE.Mesh(new THREE.PlaneGeometry(), material), 'Crate', scene);
}

const cutTo = (...cuts) => ({ type: 'camera', cuts });

test('a skinned actor that has run 30 m is drawn with its shadow, during the play and after it', () => {
  const scene = new THREE.Scene();
  runner(scene).body.castShadow = true;
  const wall = new THREE.Mesh(new THREE.PlaneGeometry(99, 9), new THREE.MeshLambertMaterial()).translateZ(-1);
  const sun = new THREE.DirectionalLight('#fff', 3);
  wall.receiveShadow = sun.castShadow = true;
  sun.position.set(20, 0, 5);
  sun.target.position.set(30, 0, 0);
  scene.add(wall, sun, sun.target);
  const [start, finish] = [addCamera(scene, 'Start', 0), addCamera(scene, 'Finish', 30)];
  // The shadow falls 2 m to the right of the actor.
  const actorAndShadow = () => [draw(scene, finish).red, draw(scene, finish, 85).red];
  const [lit] = actorAndShadow();
  expect([draw(scene, start).red, lit > 100 && lit < 255]).toEqual([255, true]);

  const play = staged(scene, { duration: 2, tracks: [clipTrack('Dash')] }, { animations: [slide('Dash', 'Hips', 30)] });
  play.start().run(1.5);
  expect(actorAndShadow()).toEqual([255, 0]);
  play.finish();
  expect(actorAndShadow()).toEqual([255, 0]);
});

test('a keyed opacity shows on a material that was drawn opaque before', () => {
  const scene = new THREE.Scene();
  addCrate(scene);
  const camera = addCamera(scene, 'Shot', 0);
  const play = staged(scene, { tracks: [keys('Crate.material.opacity', 1, 0)] });
  const reds = [0, 0.5, 1, 0].map((time) => (play.at(time), draw(scene, camera).red));
  expect(reds).toEqual([255, expect.closeTo(127.5, -0.5), 0, 255]);
});

test("a clip that zooms the camera under a frozen node makes the picture grow, and moves the node's view", () => {
  const scene = new THREE.Scene();
  addCrate(scene).position.x = 30;
  addCamera(named(new THREE.Group(), 'Close', scene), 'Close_Orientation', 0);
  scene.updateMatrixWorld();
  scene.traverse((node) => (node.matrixAutoUpdate = node.matrixWorldAutoUpdate = false));
  const clip = slide('Move', 'Close', 30);
  clip.tracks.push(new THREE.NumberKeyframeTrack('Close.fov', [1, 2], [60, 20]));
  const tracks = [clipTrack('Move'), cutTo({ at: 0, camera: 'Close' })];
  const play = staged(scene, { tracks }, { animations: [clip.resetDuration()] });
  expect([0, 1, 2].map((time) => (play.at(time), draw(scene, play.stage.camera).width))).toEqual([0, 14, 46]);
});

test('a blend from a perspective camera to an orthographic one changes the size of the picture gradually', () => {
  const scene = new THREE.Scene();
  addCrate(scene);
  addCamera(scene, 'Wide', 0);
  addCamera(scene, 'Plan', 0, new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 20));
  const tracks = [cutTo({ at: 0, camera: 'Wide' }, { at: 1, camera: 'Plan', blend: 1, ease: 'linear' })];
  const play = staged(scene, { tracks });
  const widths = [0, 1.001, 1.5, 1.99999, 2].map((time) => (play.at(time), draw(scene, play.stage.camera).width));
  expect(widths).toEqual([22, 22, 30, 48, 48]);
});
