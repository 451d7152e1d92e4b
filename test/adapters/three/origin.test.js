import fc from 'fast-check';
import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { clipTrack, keys, ownTrack, slide } from '../../support/actors.js';
import { timelineOf } from '../../support/play.js';
import { expectSeeksToMatchPlay, named, snapshot, staged } from '../../support/scene.js';
import { character, listening, voice } from './characters.js';

const near = (numbers) => [...numbers].map((value) => expect.closeTo(value, 6));
const worldOf = (object) => [...object.getWorldPosition(new THREE.Vector3())];
const facingOf = (object) => [...object.getWorldDirection(new THREE.Vector3())];

function at(object, position, angles = [0, 0, 0]) {
  object.position.fromArray(position);
  object.rotation.fromArray(angles);
  return object;
}

/** An origin at x = 10, whose +z is the world's +x. */
const marker = (scene) => at(named(new THREE.Object3D(), '', scene), [10, 0, 0], [0, Math.PI / 2, 0]);

const FIELDS = {
  duration: 5,
  reverbZones: [{ centre: [1, 0, 2], sizeMetres: [1, 2, 3] }],
  tracks: [
    keys('Ada.position.x', 1, 3),
    keys('Ada.rotation.y', 0, 2.5),
    keys('Ada/Head.rotation.x', 0, 1),
    clipTrack('Crouch', 'Bo'),
    { type: 'animation', target: 'Cy', clips: [{ clip: 'Step', at: 1, weight: 0.5, additive: true }] },
    keys('Crate.position', [0, 0, 0], [1, 2, 3]),
    keys('Crate.quaternion', [0, 0, 0, 1], [1, 0, 1, 1]),
    keys('Spot.position.y', 3, 4),
    keys('Dolly.position.z', 6, 4),
    voice([2, 1, 0], 'Radio'),
    voice('Bo/Head', 'Bo'),
    {
      type: 'camera',
      cuts: [
        { at: 0, camera: 'Wide', blend: 1 },
        { at: 1.5, camera: 'Dolly', lookAt: [0, 1, 0], blend: 1 },
        { at: 3, camera: 'Top', lookAt: [0, 0, 0] },
        { at: 3.5, camera: 'Shoulder', lookAt: 'Bo/Head' },
        { at: 4, camera: null, blend: 1 },
      ],
    },
  ],
};

/** The set of `FIELDS`. With `place`, there is an origin, and the actors are in a moved and turned group. */
function filmSet(place) {
  const root = new THREE.Scene();
  const group = named(new THREE.Group(), 'People', named(new THREE.Group(), 'Level', root));
  const [ada, bo, cy] = ['Ada', 'Bo', 'Cy'].map((name) => character(name, group));
  at(ada.root, [0, 0, 1]);
  at(bo.root, [-1, 0, 0], [0, 1, 0]);
  at(cy.root, [0, 0, -2]);
  const crate = named(new THREE.Mesh(), 'Crate', root);
  const spot = named(new THREE.SpotLight(), 'Spot', root);
  const camera = (name, parent, ...pose) => at(named(new THREE.PerspectiveCamera(), name, parent), ...pose);
  camera('Wide', root, [0, 2, 8], [-0.2, 0, 0]);
  camera('Dolly', group, [1, 1, 0]);
  camera('Top', root, [0, 9, 0]);
  camera('Shoulder', ada.root, [0.3, 1.6, -1]);
  const origin = place && at(named(new THREE.Object3D(), '', root), place.slice(0, 3), place.slice(3));
  if (place) at(group, [5, 1, -7], [0.3, 2, 0]);
  const gameCamera = camera('', origin, [3, 2, 5]);
  const animations = [slide('Crouch', 'Hips', 2), slide('Step', 'Cy', 4)];
  const seen = [ada.root, ada.head, bo.head, cy.head, crate, spot, spot.target];
  return { root, seen, options: { animations, gameCamera, origin } };
}

/** The matrix of each object and the pose of each sound, in the space of the camera. */
function viewOf({ seen, options }, { stage, spatialScene }) {
  const camera = stage.camera ?? options.gameCamera;
  for (const object of [camera, ...seen]) object.updateWorldMatrix(true, false);
  const toCamera = camera.matrixWorld.clone().invert();
  const part = (values, start) => new THREE.Vector3().fromArray(values, start);
  return [
    ...seen.flatMap(({ matrixWorld }) => toCamera.clone().multiply(matrixWorld).elements),
    ...[spatialScene.listener, ...spatialScene.sources, ...spatialScene.zones].flatMap(({ values }) => [
      ...part(values, 0).applyMatrix4(toCamera),
      ...part(values, 3).transformDirection(toCamera),
      ...part(values, 6).transformDirection(toCamera),
    ]),
  ];
}

const TIMES = [0.5, 1.2, 2, 2.8, 3.2, 3.7, 4.5];
const viewsOf = (set, play) => TIMES.flatMap((time) => (play.at(time), viewOf(set, play)));
const largestDifference = (a, b) => Math.max(...a.map((value, index) => Math.abs(value - b[index])));

test('through the camera, a scene looks and sounds the same at any origin as with none', () => {
  const timeline = timelineOf(FIELDS);
  const viewsAt = (place) => {
    const set = filmSet(place);
    const play = listening(set.root, timeline, set.options);
    const views = viewsOf(set, play);
    expect(play.warnings).toEqual([]);
    return views;
  };
  const expected = viewsAt(undefined);
  const [metres, angle] = [500, 3].map((most) => fc.integer({ min: -1000, max: 1000 }).map((n) => (n * most) / 1000));
  fc.assert(
    fc.property(fc.tuple(metres, metres, metres, angle, angle, angle), (place) => {
      expect(largestDifference(viewsAt(place), expected)).toBeLessThan(1e-6);
    }),
    { seed: 20, numRuns: 20 },
  );
});

const PLACE = [30, 2, -10, 0, 2, 0];

test('at an origin, seeking gives what playing gives', () => {
  expect(expectSeeksToMatchPlay([filmSet(PLACE), filmSet(PLACE)], FIELDS, 3)).toBeGreaterThan(50);
});

test('revert puts back every position and every angle', () => {
  const { root, options } = filmSet(PLACE);
  const state = () => [snapshot(root, {}), root.getObjectByName('Bo').rotation.y];
  const before = state();
  staged(root, FIELDS, options, { revert: true }).start().finish();
  expect(state()).toEqual(before);
});

test('nothing is transformed twice by a replay, or by another stage with another origin', () => {
  const tracks = FIELDS.tracks.filter(({ target }) => target !== 'Cy');
  const timeline = timelineOf({ ...FIELDS, tracks });
  const set = filmSet(PLACE);
  set.seen.splice(3, 1);
  const first = listening(set.root, timeline, set.options);
  const expected = viewsOf(set, first);
  first.start().finish();
  expect(worldOf(set.root.getObjectByName('Wide'))).toEqual([0, 2, 8]);
  expect(largestDifference(viewsOf(set, first), expected)).toBeLessThan(1e-9);
  first.director.stop();
  at(set.options.origin, [-4, 0, 9], [0, -1, 0]);
  expect(largestDifference(viewsOf(set, listening(set.root, timeline, set.options)), expected)).toBeLessThan(1e-9);
});

describe('an actor that the game has put in the level', () => {
  function cast(tracks, prepare = () => undefined) {
    const scene = new THREE.Scene();
    const group = at(named(new THREE.Group(), 'People', scene), [0, 0, 5]);
    group.scale.setScalar(2);
    const { root } = character('Bo', group);
    at(root, [6, 0, 0], [0, 3, 0]);
    prepare(scene, root);
    const options = { animations: [slide('Crouch', 'Hips', 2)], cast: { Speaker: root }, origin: marker(scene) };
    const play = staged(scene, { tracks }, options);
    play.at(1);
    return Object.assign(play, { root, origin: options.origin });
  }

  test('stays there if no track moves it', () => {
    const { root } = cast([clipTrack('Crouch', 'Speaker')]);
    expect([worldOf(root), root.rotation.y]).toEqual([[12, 0, 5], 3]);
  });

  test('turns on the spot if tracks only turn it', () => {
    const { root } = cast([keys('Speaker.rotation.y', 0, Math.PI / 2)]);
    expect([worldOf(root), facingOf(root)]).toEqual([[12, 0, 5], near([0, 0, -1])]);
  });

  test('starts from the origin if a track moves it, and follows an origin that the game moves', () => {
    const { root, origin, step } = cast([keys('Speaker.position.z', 0, 3)]);
    expect([worldOf(root), facingOf(root)]).toEqual([near([13, 0, 0]), near([1, 0, 0])]);
    origin.position.y = 4;
    origin.scale.setScalar(0.01);
    step();
    expect(worldOf(root)).toEqual(near([13, 4, 0]));
  });

  test('keeps the tilt that stands its model upright', () => {
    const tilt = (_, root) => root.rotation.set(-Math.PI / 2, 3, 0, 'YXZ');
    expect(facingOf(cast([keys('Speaker.position.z', 0, 3)], tilt).root)).toEqual(near([0, 1, 0]));
  });

  test("takes its stand-in's place", () => {
    const addMark = (scene) => at(named(new THREE.Object3D(), 'Speaker', scene), [0, 0, 2]);
    expect(worldOf(cast([clipTrack('Crouch', 'Speaker')], addMark).root)).toEqual(near([12, 0, 0]));
  });

  test('shows its move although its matrix is frozen', () => {
    const { root } = cast([keys('Speaker.position.z', 0, 3)], (_, actor) => (actor.matrixAutoUpdate = false));
    expect(root.matrixWorld.elements.slice(12, 15)).toEqual(near([13, 0, 0]));
  });
});

describe.each([false, true])('an origin that is an actor which tracks move, with revert %s', (revert) => {
  function walking() {
    const scene = new THREE.Scene();
    const npc = at(character('Bo', scene).root, [10, 0, 0], [0, Math.PI / 2, 0]);
    const camera = at(named(new THREE.PerspectiveCamera(), 'Wide', scene), [0, 1, 5]);
    const tracks = [
      keys('Speaker.position.z', 0, 2),
      keys('Speaker.rotation.y', 0, Math.PI),
      { type: 'camera', cuts: [{ at: 0, camera: 'Wide' }] },
    ];
    const play = staged(scene, { duration: 1.5, tracks }, { cast: { Speaker: npc }, origin: npc }, { revert });
    return Object.assign(play, { npc, view: () => [...worldOf(npc), ...facingOf(npc), ...worldOf(camera)] });
  }

  test('stays where the actor stood, over frames and replays', () => {
    const play = walking();
    for (let round = 0; round < 3; round++) {
      play.start().run(0.5);
      expect(play.view()).toEqual(near([11, 0, 0, 0, 0, -1, 15, 1, 0]));
      play.finish();
      expect(worldOf(play.npc)).toEqual(near([revert ? 10 : 12, 0, 0]));
    }
  });

  test('goes with the actor when the game moves it between plays', () => {
    const play = walking();
    play.start().finish();
    at(play.npc, [0, 0, 20]);
    play.start().run(0.5);
    expect(play.view()).toEqual(near([0, 0, 21, 1, 0, 0, 0, 1, 25]));
  });
});

test('what the document only looks at or lights, and what is under the origin, is not moved', () => {
  const scene = new THREE.Scene();
  const origin = marker(scene);
  const tower = at(named(new THREE.Mesh(), 'Tower', scene), [50, 0, 0]);
  const lamp = at(named(new THREE.PointLight(), 'Lamp', scene), [1, 2, 3]);
  const camera = at(named(new THREE.PerspectiveCamera(), 'Wide', origin), [0, 0, 5]);
  const { root } = character('Ada', origin);
  const tracks = [
    keys('Lamp.intensity', 0, 1),
    keys('Ada.position.z', 0, 2),
    { type: 'camera', cuts: [{ at: 0, camera: 'Wide', lookAt: 'Tower' }] },
  ];
  staged(scene, { tracks }, { origin }).at(1);
  expect([tower, lamp, camera, root].flatMap(worldOf)).toEqual(near([50, 0, 0, 1, 2, 3, 15, 0, 0, 12, 0, 0]));
  expect(facingOf(camera)).toEqual(near([1, 0, 0]));
});

test("a game's own track reads the drawn position, and its bindNumber is relative to the origin", () => {
  const scene = new THREE.Scene();
  const { root } = character('Ada', scene);
  const read = [];
  const reader = ownTrack((object) => read.push(...worldOf(object)));
  const mover = { ...reader, type: 'mover', bind: (target, context) => context.bindNumber(target, (time) => time) };
  const tracks = [
    keys('Ada.position.z', 0, 2),
    { type: 'own', target: 'Ada' },
    { type: 'mover', target: 'Ada.position.x' },
  ];
  staged(scene, timelineOf({ duration: 5, tracks }, { trackTypes: [reader, mover] }), { origin: marker(scene) }).at(3);
  expect([read.slice(0, 3), worldOf(root)]).toEqual([near([12, 0, 0]), near([12, 0, -3])]);
});

test('an actor that is its own origin keeps its order of angles and its pivot', () => {
  const root = new THREE.Scene();
  const ada = at(named(new THREE.Object3D(), 'Ada', root), [10, 0, 0], [0, 1, 0, 'YXZ']);
  ada.pivot = new THREE.Vector3(0, 0, 0.5);
  const tracks = [keys('Ada.rotation', [0.5, 0.5, 0], [0.5, 0.5, 0])];
  staged(root, { tracks }, { origin: ada }).at(1);
  expect(ada.rotation.toArray().slice(0, 3)).toEqual(near([0.5, 1.5, 0]));
  expect([...ada.position]).toEqual(near([10, 0, 0]));
});

describe('an object of the level', () => {
  const HOME = [1, 0, 2];
  const AT_ORIGIN = near([12, 0, -1]);
  const swing = keys('Gate.rotation.y', 0, 1.5);

  function level(fields, documents, options) {
    const scene = new THREE.Scene();
    const gate = at(character('Gate', scene).root, HOME);
    named(new THREE.PerspectiveCamera(), 'Cam', gate);
    const timeline = timelineOf({ duration: 9, ...fields }, { documents });
    const animations = [slide('Rattle', 'Hips', 1)];
    return Object.assign(staged(scene, timeline, { animations, origin: marker(scene), ...options }), { gate });
  }

  describe.each([
    ['keys', swing],
    ['a clip', { type: 'animation', target: 'Gate', clips: [{ clip: 'Rattle', at: 0, duration: 1 }] }],
    ['keys on a part', keys('Gate/Head.rotation.x', 0, 1)],
    ['a cut', { type: 'camera', cuts: [{ at: 0, camera: 'Gate/Cam' }] }],
  ])('with %s in a shot', (_, track) => {
    const documents = { shot: { version: 1, duration: 1, tracks: [track] } };
    const shot = { type: 'sequence', clips: [{ src: 'shot', at: 3 }] };

    test('goes to the origin only when that shot starts', () => {
      const play = level({ tracks: [shot] }, documents);
      const placeAt = (time) => (play.at(time), worldOf(play.gate));
      expect([1, 3, 2.9, 8, 0].map(placeAt)).toEqual([HOME, AT_ORIGIN, HOME, AT_ORIGIN, HOME]);
    });

    test.each([
      ['open', AT_ORIGIN],
      ['leave', HOME],
    ])('goes there only if the choice leads to that shot: %s', (choice, place) => {
      const choices = [{ name: 'open' }, { name: 'leave', goTo: 5 }];
      const play = level({ tracks: [shot, { type: 'wait', waits: [{ name: 'ask', at: 1, choices }] }] }, documents);
      play.start().run(1.2);
      expect(worldOf(play.gate)).toEqual(HOME);
      play.director.choose(choice);
      play.run(3.5);
      expect(worldOf(play.gate)).toEqual(place);
    });
  });

  test.each([{}, { Gate: 'Gate' }])(
    'is not moved or turned by the keys of another branch, with the cast %j',
    (cast) => {
      const choices = [{ name: 'open' }, { name: 'leave', goTo: 9 }];
      const later = { ...swing, keys: swing.keys.map((key) => ({ ...key, at: key.at + 1 })) };
      const play = level({ tracks: [later, { type: 'wait', waits: [{ name: 'ask', at: 1, choices }] }] }, {}, { cast });
      play.start().run(1.2);
      play.director.choose('leave');
      play.run(0.2);
      expect([worldOf(play.gate), play.gate.rotation.y, play.director.state === 'playing']).toEqual([HOME, 0, false]);
    },
  );

  test.each([{}, { Door: 'Gate' }])('is keyed where it stands if it is in inPlace, with the cast %j', (cast) => {
    const play = level({ tracks: [swing] }, {}, { cast, inPlace: ['Gate'] });
    play.at(1);
    expect([worldOf(play.gate), play.gate.rotation.y, play.warnings]).toEqual([HOME, 1.5, []]);
  });

  test('is reported if inPlace misspells it, or is not a list', () => {
    const play = level({ tracks: [swing] }, {}, { inPlace: ['Gaet'] });
    play.at(1);
    expect(play.warnings).toMatchObject([{ message: expect.stringMatching(/"inPlace".*Did you mean "Gate"/) }]);
    expect(() => level({}, {}, { inPlace: 'Gate' })).toThrow('must be a list');
  });
});
