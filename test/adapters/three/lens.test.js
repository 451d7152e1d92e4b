import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { clipTrack, keys } from '../../support/actors.js';
import { named, staged } from '../../support/scene.js';

const perspective = () => new THREE.PerspectiveCamera(60, 1, 0.1, 100);
const orthographic = () => new THREE.OrthographicCamera(-2, 2, 2, -2, 0.1, 100);
const lensClip = (name, from, to) =>
  new THREE.AnimationClip('Zoom', 1, [new THREE.NumberKeyframeTrack(name, [0, 1], [from, to])]);
const near = (numbers, digits = 6) => [...numbers].map((number) => expect.closeTo(number, digits));
const cutTo = (...cuts) => ({ type: 'camera', cuts });

describe.each([
  ['a clip', () => clipTrack('Zoom')],
  ['a property track', keys],
])('%s', (_, trackOf) => {
  describe.each(['the camera', "the camera's parent"])('that names %s', (holder) => {
    test.each([
      ...Object.entries({ fov: 20, zoom: 2, near: 1, far: 10, filmOffset: 5, aspect: 2 }).map((row) => [
        ...row,
        perspective,
      ]),
      ...Object.entries({ left: -1, right: 1, top: 1, bottom: -1, zoom: 2, far: 10 }).map((row) => [
        ...row,
        orthographic,
      ]),
    ])('changes the projection by %s, and a revert changes it back', (property, value, create) => {
      const [scene, camera, expected] = [new THREE.Scene(), create(), create()];
      named(holder === 'the camera' ? camera : new THREE.Group().add(camera), 'Close', scene);
      const change = [`Close.${property}`, camera[property], value];
      const tracks = [trackOf(...change), cutTo({ at: 0, camera: 'Close' })];
      const play = staged(scene, { tracks }, { animations: [lensClip(...change)] }, { revert: true });
      play.at(1.5);
      Object.assign(expected, { [property]: value }).updateProjectionMatrix();
      expect([play.stage.camera.projectionMatrix.elements, play.warnings]).toEqual([
        near(expected.projectionMatrix.elements),
        [],
      ]);
      play.director.stop();
      expect(camera.projectionMatrix.elements).toEqual(near(create().projectionMatrix.elements));
    });
  });
});

test("a name that serves for a camera's lens still moves the parent", () => {
  const camera = perspective();
  const parent = named(new THREE.Group().add(camera), 'Close', new THREE.Scene());
  staged(parent.parent, { tracks: [keys('Close.position.x', 0, 2), keys('Close.fov', 60, 20)] }).at(1);
  expect([parent.position.x, camera.position.x, camera.fov]).toEqual([2, 0, 20]);
});

test("a misspelt property of a camera's parent gets the nearest name of either", () => {
  const parent = named(new THREE.Group().add(perspective()), 'Close', new THREE.Scene());
  const play = staged(parent.parent, { tracks: [keys('Close.zom', 1, 2), keys('Close.positon.x', 0, 2)] });
  play.at(1);
  expect(play.warnings.map(({ message }) => /Did you mean "(.*)"/.exec(message)[1])).toEqual(['zoom', 'position']);
});

test("a clip of partial weight on the parent's name blends with the lens that the scene was bound with", () => {
  const camera = perspective();
  const parent = named(new THREE.Group().add(camera), 'Close', new THREE.Scene());
  const tracks = [{ type: 'animation', clips: [{ clip: 'Zoom', at: 0, weight: 0.5 }] }];
  const play = staged(parent.parent, { tracks }, { animations: [lensClip('Close.fov', 60, 20)] });
  camera.fov = 100;
  play.at(1);
  expect(camera.fov).toBe(40);
});

test("a lens that a path leads to, such as a shadow camera's, is updated too", () => {
  const sun = named(new THREE.DirectionalLight(), 'Sun', new THREE.Scene());
  staged(sun.parent, { tracks: [keys('Sun.shadow.camera.zoom', 1, 5)] }).at(1);
  expect(sun.shadow.camera.projectionMatrix.elements[0]).toBeCloseTo(1, 9);
});

test('an orthographic shot with one keyed side is the same however often it is posed', () => {
  const plan = named(orthographic(), 'Plan', new THREE.Scene());
  const tracks = [keys('Plan.right', 2, 6), cutTo({ at: 0, camera: 'Plan' })];
  const play = staged(plan.parent, { tracks }, { canvas: { width: 3, height: 1 } });
  expect([1, 1, 0, 1].map((time) => (play.at(time), plan.left))).toEqual([-4, -4, -6, -4]);
});

describe('a blend', () => {
  const lenses = {
    perspective: () => Object.assign(new THREE.PerspectiveCamera(40, 1, 0.5, 50), { filmOffset: 4, zoom: 1.5 }),
    orthographic: () => Object.assign(new THREE.OrthographicCamera(-1, 5, 4, -2, -5, 50), { zoom: 2 }),
    'other perspective': perspective,
    'other orthographic': orthographic,
  };

  /** Gives where a point appears at a story time, in a blend from 1 s to 2 s. */
  function blend(from, to, ease = 'linear') {
    const scene = new THREE.Scene();
    named(lenses[from](), 'A', scene).translateZ(10).updateProjectionMatrix();
    named(lenses[to](), 'B', scene).translateZ(8).translateX(1).updateProjectionMatrix();
    const tracks = [cutTo({ at: 0, camera: 'A' }, { at: 1, camera: 'B', blend: 1, ease })];
    const play = staged(scene, { tracks }, { canvas: { width: 16, height: 9 } });
    const seen = (time) => (
      play.at(time),
      scene.updateMatrixWorld(),
      new THREE.Vector3(2, 1, -1).project(play.stage.camera)
    );
    return Object.assign(play, { seen });
  }

  test.each([
    ['orthographic', 'other orthographic'],
    ['perspective', 'other perspective'],
    ['perspective', 'orthographic'],
    ['orthographic', 'perspective'],
  ])('from %s to %s moves the picture with no jump, and clips nothing', (from, to) => {
    const play = blend(from, to);
    const times = [0.5, 1, 1.00001, ...Array.from({ length: 49 }, (_, i) => 1.02 + i / 50), 1.99999, 2];
    const points = times.map(play.seen);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    const whole = distance(points[0], points.at(-1));
    const steps = points.slice(1).map((point, i) => distance(point, points[i]));
    expect(whole).toBeGreaterThan(0.1);
    expect(Math.max(...steps)).toBeLessThan(whole / 15);
    expect(Math.max(steps[0], steps[1], steps.at(-1))).toBeLessThan(1e-4);
    expect(points.filter(({ z }) => !(Math.abs(z) < 1))).toEqual([]);
    expect(play.warnings).toEqual([]);
  });

  test('of two orthographic cameras is orthographic, and halfway it is of their mean size', () => {
    const play = blend('orthographic', 'other orthographic');
    play.at(1.5);
    const { isOrthographicCamera, top, bottom } = play.stage.camera;
    expect([isOrthographicCamera, top - bottom]).toEqual([true, 3.5]);
  });

  test('of a mixed pair stays between the two cameras, so that fog and sound do not change', () => {
    const play = blend('perspective', 'orthographic');
    play.at(1.75);
    expect([...play.stage.camera.position]).toEqual([0.75, 0, 8.5]);
  });

  test.each([
    ['perspective', 'orthographic'],
    ['orthographic', 'perspective'],
  ])('from %s to %s keeps a point in view under an ease that overshoots', (from, to) => {
    const play = blend(from, to, 'back-in-out');
    for (let time = 1; time < 2; time += 0.05) expect(Math.max(...[...play.seen(time)].map(Math.abs))).toBeLessThan(1);
  });
});
