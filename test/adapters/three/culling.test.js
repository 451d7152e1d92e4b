import * as THREE from 'three';
import { bindScene } from 'twopop/three';
import { describe, expect, test } from 'vitest';
import { clipTrack, keys, ownTrack, runner, slide } from '../../support/actors.js';
import { rig, timelineOf } from '../../support/play.js';
import { named, staged } from '../../support/scene.js';

/** Whether the renderer would draw the mesh for a camera that looks at x. Like the renderer, it caches the bounds. */
function isDrawn(scene, mesh, x) {
  const camera = new THREE.PerspectiveCamera(20, 1, 0.1, 100);
  camera.position.set(x, 0, 6);
  camera.updateMatrixWorld();
  scene.updateMatrixWorld();
  const view = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
  return new THREE.Frustum().setFromProjectionMatrix(view).intersectsObject(mesh) || !mesh.frustumCulled;
}

function morphing(scene) {
  const geometry = new THREE.BoxGeometry();
  const shift = geometry.attributes.position.clone();
  for (let index = 0; index < shift.count; index++) shift.setXYZ(index, 10, 0, 0);
  Object.assign(geometry, { morphAttributes: { position: [shift, shift, shift] }, morphTargetsRelative: true });
  // As GLTFLoader sets it: wide enough for any one target.
  geometry.boundingSphere = new THREE.Sphere(undefined, 11);
  return named(new THREE.Mesh(geometry), 'Body', scene);
}

function crowd(scene, count) {
  const mesh = named(new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 2), 'Body', scene);
  mesh.setMatrixAt(1, new THREE.Matrix4().makeTranslation(30, 0, 0));
  return Object.assign(mesh, { count });
}

const skinned = (scene) => runner(scene).body;
const animations = [
  slide('Dash', 'Hips', 30),
  new THREE.AnimationClip('Morph', 1, [
    new THREE.NumberKeyframeTrack('Body.morphTargetInfluences', [0, 1], [0, 0, 0, 1, 1, 1]),
  ]),
];
const trackTypes = [ownTrack((root, time) => (root.getObjectByName('Hips').position.x = 30 * Math.min(1, time)))];

describe.each([
  ['a clip on its bone', skinned, clipTrack('Dash', 'Runner')],
  ['keys on its bone', skinned, keys('Hips.position.x', 0, 30)],
  ["a game's own track", skinned, { type: 'own', target: 'Runner' }],
  ['a clip on its morph targets', morphing, clipTrack('Morph')],
  ['a morph weight over 1', morphing, keys('Body.morphTargetInfluences[0]', 0, 3)],
  ['the count of its instances', (scene) => crowd(scene, 1), keys('Body.count', 1, 2)],
  ["an instance's matrix", (scene) => crowd(scene, 1), keys('Body.instanceMatrix.array[12]', 0, 30)],
])('a mesh that is carried 30 m by %s', (_, create, track) => {
  function setUp(options) {
    const scene = new THREE.Scene();
    const mesh = create(scene);
    expect([isDrawn(scene, mesh, 0), isDrawn(scene, mesh, 30)]).toEqual([true, false]);
    const timeline = timelineOf({ duration: 2, tracks: [track] }, { trackTypes });
    const play = rig(timeline, { bind: bindScene(scene, { animations }), ...options });
    return { play, mesh, drawnAt: (x) => isDrawn(scene, mesh, x) };
  }

  test('is drawn there during the play and after it, and is culled again where it never was', () => {
    const { play, mesh, drawnAt } = setUp();
    play.start().run(1.5);
    expect(drawnAt(30)).toBe(true);
    play.finish();
    expect([drawnAt(30), drawnAt(-200), mesh.frustumCulled, play.warnings]).toEqual([true, false, true, []]);
  });

  test('is drawn after seeks, and where a revert puts it', () => {
    const { play, drawnAt } = setUp({ revert: true });
    for (const time of [1.5, 0, 1]) {
      play.director.seek(time);
      play.step();
      expect(drawnAt(time === 0 ? 0 : 30)).toBe(true);
    }
    play.director.stop();
    expect(drawnAt(0)).toBe(true);
  });
});

const dash = { duration: 2, tracks: [clipTrack('Dash', 'Runner')] };

test("after the play a ray hits the actor where it stands, and it is drawn if the game's animation takes it back", () => {
  const scene = new THREE.Scene();
  const { hips, body } = runner(scene);
  body.computeBoundingBox();
  staged(scene, dash, { animations }).start().finish();
  scene.updateMatrixWorld();
  const ray = new THREE.Raycaster(new THREE.Vector3(30.1, 0.2, 5), new THREE.Vector3(0, 0, -1));
  expect(ray.intersectObject(body)).toHaveLength(1);
  expect(isDrawn(scene, body, 30)).toBe(true);
  hips.position.x = 0;
  expect(isDrawn(scene, body, 0)).toBe(true);
});

test('a skinned mesh that is keyed away from its bones is still drawn at the bones', () => {
  const scene = new THREE.Scene();
  const { body } = runner(scene);
  isDrawn(scene, body, 0);
  staged(scene, { tracks: [keys('Body.position.x', 0, 30)] }).at(1);
  expect(isDrawn(scene, body, 0)).toBe(true);
});

test('an actor that moves as one piece, or not at all, is culled as before', () => {
  const scene = new THREE.Scene();
  const [moved, bystander] = [runner(scene), runner(scene)];
  bystander.root.name = 'Bystander';
  staged(scene, { tracks: [keys('Runner.position.x', 0, 30)] }).at(1);
  expect([moved, bystander].map(({ body }) => isDrawn(scene, body, 30))).toEqual([true, false]);
  expect(isDrawn(scene, moved.body, 0)).toBe(false);
});

test('culling comes back when the last of two plays ends, and only if the game had it on', () => {
  const scene = new THREE.Scene();
  const { body } = runner(scene);
  const [first, second] = [0, 1].map(() => staged(scene, dash, { animations }).start());
  first.director.stop();
  expect(body.frustumCulled).toBe(false);
  second.director.dispose();
  expect(body.frustumCulled).toBe(true);
  body.frustumCulled = false;
  first.start().finish();
  expect(body.frustumCulled).toBe(false);
});
