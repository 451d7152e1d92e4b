import * as THREE from 'three';
import { bindScene } from 'twopop/three';
import { describe, expect, test } from 'vitest';
import { clipTrack, keys, ownTrack, runner, slide } from '../../support/actors.js';
import { timelineOf } from '../../support/play.js';
import { named, staged } from '../../support/scene.js';
import { character, listening, voice } from './characters.js';

const xOf = (...objects) => objects.map(({ position }) => position.x);
const messages = ({ warnings }) => warnings.map(({ message }) => message);

function posed(root, tracks, options) {
  const play = staged(root, { tracks }, options);
  play.at(1);
  return play;
}

describe.each([
  ['a name', (scene) => [character('Bo', scene), () => ({ cast: { Speaker: 'Bo' } })]],
  ['an unnamed object', (scene) => [character('', scene), (actor) => ({ cast: { Speaker: actor } })]],
  ['an object outside the root', () => [character('Bo'), (actor) => ({ cast: { Speaker: actor } })]],
  ['an object in targets', (scene) => [character('Bo', scene), (actor) => ({ targets: { Speaker: actor } })]],
])('a role that is given %s', (_, create) => {
  function level() {
    const scene = new THREE.Scene();
    const others = [character('Bystander', scene), character('Speaker', scene)];
    const camera = named(new THREE.PerspectiveCamera(), 'Wide', scene);
    const [actor, optionsFor] = create(scene);
    const animations = [slide('Step', 'Speaker', 4), slide('Crouch', 'Hips', 2)];
    return { scene, others, camera, actor, options: { animations, ...optionsFor(actor.root) } };
  }

  test('binds every kind of track, and leaves the object with its name alone', () => {
    const { scene, others, camera, actor, options } = level();
    const tracks = [
      { type: 'animation', target: 'Speaker', clips: ['Step', 'Crouch'].map((clip) => ({ clip, at: 0, fadeIn: 0 })) },
      keys('Speaker.position.z', 0, -3),
      keys('Speaker/Head.material.opacity', 1, 0.5),
      keys('Speaker.morphTargetInfluences.smile', 0, 1),
      voice('Speaker/Head'),
      { type: 'mouth', speaker: 'Speaker', target: 'Speaker/Head.morphTargetInfluences.open' },
      { type: 'camera', cuts: [{ at: 0, camera: 'Wide', lookAt: 'Speaker/Head' }] },
      { type: 'own', target: 'Speaker' },
    ];
    const reverbZones = [{ centre: 'Speaker', radiusMetres: 1 }];
    const trackTypes = [ownTrack((object) => (object.userData.isFound = true))];
    const play = listening(scene, timelineOf({ duration: 5, tracks, reverbZones }, { trackTypes }), options);
    play.at(1);
    const state = ({ root, hips, head }) => [
      ...xOf(root, hips),
      head.material.opacity,
      ...head.morphTargetInfluences.map(Math.sign),
      root.userData.isFound,
    ];
    expect(play.warnings).toEqual([]);
    expect(state(actor)).toEqual([4, 2, 0.5, 1, 1, true]);
    for (const other of others) expect(state(other)).toEqual([0, 0, 1, 0, 0, undefined]);
    const { sources, zones } = play.spatialScene;
    expect([sources[0], zones[0]].map(({ values }) => [...values.slice(0, 3)])).toEqual([
      [6, 1.5, -3],
      [4, 0, -3],
    ]);
    expect(camera.getWorldDirection(new THREE.Vector3()).angleTo(new THREE.Vector3(6, 1.5, -3))).toBeCloseTo(0);
  });

  test('gets the clips of a track with no target, and the bare names of its parts', () => {
    const { scene, others, actor, options } = level();
    const play = posed(scene, [clipTrack('Step'), clipTrack('Crouch'), keys('Head.position.x', 0, 1)], options);
    expect(play.warnings).toEqual([]);
    expect([actor, ...others].flatMap(({ root, hips, head }) => xOf(root, hips, head))).toEqual([
      ...[4, 2, 1],
      ...Array(6).fill(0),
    ]);
  });

  test("is what an editor's lookup finds", () => {
    const { scene, actor, options } = level();
    const splitPath = (path) => path.split('.').filter(Boolean);
    const lookup = bindScene(scene, options).contents.lookUp({ warn: expect.fail, suggest: () => '', splitPath });
    expect(lookup.findObject('Speaker/Head')).toBe(actor.head);
    expect(lookup.findProperties('Speaker.position.x')[0][0]).toBe(actor.root);
    expect(lookup.findAnimated('Step', undefined)[0].path[0]).toBe(actor.root);
    expect(lookup.findAnimated('Crouch', 'Speaker')[0].path[0]).toBe(actor.hips);
  });
});

test('two actors can swap, also where a clip names its own actor', () => {
  const scene = new THREE.Scene();
  const [ada, bo] = ['Ada', 'Bo'].map((name) => character(name, scene));
  bo.root.animations = [slide('Walk', 'Bo', 5)];
  const tracks = [clipTrack('Walk', 'Ada'), keys('Bo.position.x', 0, 2), keys('Ada/Head.position.x', 0, 1)];
  const play = posed(scene, tracks, { cast: { Ada: 'Bo', Bo: 'Ada' } });
  expect([xOf(bo.root, ada.root, bo.head, ada.head), play.warnings]).toEqual([[5, 2, 1, 0], []]);
});

test('a role may be a path, a camera, a material or a plain object', () => {
  const scene = new THREE.Scene();
  const bo = character('Bo', scene);
  bo.head.name = 'Skull';
  bo.head.material.name = 'Skin';
  const [camera, hud] = [new THREE.PerspectiveCamera(), { alpha: 0 }];
  const tracks = [
    ...['Ada/Head.position.x', 'Paint.opacity', 'Screen.alpha'].map((target) => keys(target, 0, 0.5)),
    { type: 'camera', cuts: [{ at: 0, camera: 'Close' }] },
  ];
  const play = posed(scene, tracks, { cast: { 'Ada/Head': 'Bo/Skull', Paint: 'Skin', Screen: hud, Close: camera } });
  expect([bo.head.position.x, bo.head.material.opacity, hud.alpha, play.warnings]).toEqual([0.5, 0.5, 0.5, []]);
  expect(play.stage.camera).toBe(camera);
});

test.each([['Speaker'], [undefined]])(
  "with the target %s, a renamed clone gets its own model's clip among those of one name",
  (target) => {
    const models = [3, 7].map((x) => ({ scene: character('Scene').root, animations: [slide('Idle', 'Hips', x)] }));
    const clones = models.map(({ scene }) => named(scene.clone(), 'Guard'));
    const scene = new THREE.Scene().add(...clones);
    const play = posed(scene, [clipTrack('Idle', target)], { animations: models, cast: { Speaker: clones[1] } });
    expect([xOf(...clones.map(({ children }) => children[0])), play.warnings]).toEqual([[0, 7], []]);
  },
);

test("an actor borrows its stand-in's clip, although the loader has numbered its bones", () => {
  const scene = new THREE.Scene();
  const [ada, bo] = ['Ada', 'Bo'].map((name) => character(name, scene));
  for (const { hips } of [ada, bo]) hips.userData.name = 'Hips';
  bo.hips.name = 'Hips_1';
  ada.root.animations = [slide('Crouch', 'Hips', 2)];
  const play = posed(scene, [clipTrack('Crouch', 'Ada')], { cast: { Ada: 'Bo' } });
  expect([xOf(ada.hips, bo.hips), play.warnings]).toEqual([[0, 2], []]);
});

test('the skin of an actor outside the root is not culled while its bones move', () => {
  const { root, body } = runner();
  const options = { animations: [slide('Run', 'Hips', 9)], cast: { Speaker: root } };
  posed(new THREE.Scene(), [clipTrack('Run', 'Speaker')], options);
  expect(body.frustumCulled).toBe(false);
});

test.each([
  ['Adda', 'Speaker.position.x', 'missing-target', /role "Speaker" to "Adda", but nothing.*Did you mean "Ada"/],
  ['Head', 'Speaker.position.x', 'ambiguous-target', /role "Speaker" to "Head", but.*not unique.*Did you mean/],
  ['Ada', 'Speaker/Haed.position.x', 'missing-target', /"Ada", which has nothing named "Haed".*Did you mean "Head"/],
  [{}, 'Speaker/Head.position.x', 'bad-target', /role "Speaker" to something that is not an Object3D/],
])('the role %j with the track %s gives a warning, and does not move the stand-in', (given, target, code, message) => {
  const scene = new THREE.Scene();
  const [standIn, ada] = ['Speaker', 'Ada'].map((name) => character(name, scene));
  const play = posed(scene, [keys(target, 0, 1), keys('Ada.position.x', 0, 2)], { cast: { Speaker: given } });
  expect([play.codes, messages(play)]).toEqual([[code], [expect.stringMatching(message)]]);
  expect(xOf(standIn.root, standIn.head, ada.root)).toEqual([0, 0, 2]);
});

test.each([
  [{ cast: { Speaker: undefined } }, /role "Speaker" to undefined/],
  [{ cast: { Speaker: 3 } }, /to a number/],
  [{ cast: { Speaker: Promise.resolve() } }, /Await it/],
  [{ cast: { Speaker: { scene: {}, animations: [] } } }, /Pass its "scene"/],
  [{ cast: new Map() }, /plain object of roles/],
  [{ origin: [1, 2, 3] }, /"origin" must be a three\.js Object3D/],
])('the options %j are refused with the fix', (options, message) => {
  expect(() => bindScene(new THREE.Scene(), options)).toThrow(message);
});
