import { openSession, gameOn } from '../../open-session.js';
import * as THREE from 'three';
import { compileTimeline } from 'twopop';
import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../../../../lib/tools/studio/commands/keyboard-shortcuts.ts';
import { setOnItems } from '../../../../../lib/tools/studio/edits/set-field.ts';
import { keyProperty } from '../../../../../lib/tools/studio/scene/set-property-key.ts';
import { clipTrack } from '../../../../support/actors.js';
import { filmSet, keyed } from '../../film-set.js';

const near = (numbers) => [numbers].flat().map((number) => expect.closeTo(number, 3));
const turn = (...angles) => new THREE.Quaternion().setFromEuler(new THREE.Euler(...angles)).toArray();

/** Keys a value at 1 s, as the Scene panel does. `read` gives a target's numbers at a time in a game that plays the result. */
async function key(tracks, target, value, changed) {
  const { session, text } = await openSession({ fps: 30, duration: 4, tracks }, filmSet());
  const before = text();
  session.player.seek(1);
  const refusal = keyProperty(session, target, value, changed);
  const document = JSON.parse(text());
  const set = filmSet();
  let game;
  const read = (path, time) => {
    (game ??= gameOn(set, compileTimeline(document))).at(time);
    const [name, ...steps] = path.split('.');
    const found = steps.reduce((holder, step) => holder[step], set.find(name));
    return found.toArray?.().filter(Number.isFinite) ?? [found];
  };
  return { refusal, read, isUnchanged: text() === before, targets: document.tracks.map((track) => track.target) };
}

describe('a key shows, and the keys before and after it still do', () => {
  const half = 0.21586; // #808080 in linear light
  test.each([
    [
      'a whole position over an axis',
      [keyed('Door.position.y', [0, 0], [2, 8])],
      'Door.position',
      [5, 6, 7],
      'Door.position.y',
      [0, 8],
    ],
    [
      'an axis over a whole position',
      [keyed('Door.position', [0, [0, 0, 0]], [2, [2, 8, 2]])],
      'Door.position.y',
      6,
      'Door.position.y',
      [0, 8],
    ],
    [
      'a whole scale over an axis',
      [keyed('Door.scale.x', [0, 1], [2, 3])],
      'Door.scale',
      [5, 6, 7],
      'Door.scale.x',
      [1, 3],
    ],
    [
      'angles over a quaternion',
      [keyed('Door.quaternion', [0, turn(0, 0, 0)], [2, turn(0, 1, 0)])],
      'Door.rotation',
      [0.1, 0.2, 0.3],
      'Door.rotation.y',
      [0, 1],
    ],
    [
      'an angle over a quaternion',
      [keyed('Door.quaternion', [0, turn(0, 0, 0)], [2, turn(0, 1, 0)])],
      'Door.rotation.x',
      0.3,
      'Door.rotation.y',
      [0, 1],
    ],
    [
      'a quaternion over an angle',
      [keyed('Door.rotation.y', [0, 0], [2, 1])],
      'Door.quaternion',
      turn(0.1, 0.2, 0.3),
      'Door.rotation.y',
      [0, 1],
    ],
    [
      'a channel over a colour',
      [keyed('Lamp.color', [0, '#000000'], [2, '#ffffff'])],
      'Lamp.color.r',
      half,
      'Lamp.color.r',
      [0, 1],
    ],
    [
      "a mesh's material over the material's name",
      [keyed('Paint.opacity', [0, 0], [2, 1])],
      'Door.material.opacity',
      0.9,
      'Door.material.opacity',
      [0, 1],
    ],
    [
      'an axis over an empty whole track',
      [keyed('Door.position.y', [0, 0], [2, 8]), keyed('Door.position')],
      'Door.position',
      [5, 6, 7],
      'Door.position.y',
      [0, 8],
    ],
  ])('for %s', async (_, tracks, target, value, watched, ends) => {
    const { refusal, read } = await key(tracks, target, value);
    expect([refusal, read(target, 1)]).toEqual([undefined, near(value)]);
    expect([...read(watched, 0), ...read(watched, 2)]).toEqual(near(ends));
  });

  test('for a colour over a channel', async () => {
    const { read } = await key([keyed('Lamp.color.r', [0, 0], [2, 1])], 'Lamp.color', '#808080');
    expect([read('Lamp.color', 1), read('Lamp.color.r', 2)]).toEqual([near([half, half, half]), [1]]);
  });
});

test('to type one axis makes no tracks for the others, where the axes have tracks of their own', async () => {
  const { read, targets } = await key([keyed('Door.position.y', [0, 0], [2, 8])], 'Door.position', [9, 4, 3], 0);
  expect([targets, read('Door.position', 1)]).toEqual([['Door.position.y', 'Door.position.x'], near([9, 4, 3])]);
});

test('a quaternion that is keyed on a track of angles turns the short way from there', async () => {
  const { read } = await key([keyed('Door.rotation', [0, [0, 7, 0]])], 'Door.quaternion', turn(0, 8.5, 0));
  expect(read('Door.rotation', 1)).toEqual(near([0, 8.5, 0]));
});

test.each([
  ['the position of a skinned mesh', [], 'Body.position', [1, 0, 0], /placed by its bones\. Key "Runner" instead/],
  ['an angle of a skinned mesh', [], 'Body.rotation.y', 1, /Key "Runner" instead/],
  [
    'the scale of a skinned mesh that has a track',
    [keyed('Body.scale', [0, [1, 1, 1]])],
    'Body.scale',
    [2, 2, 2],
    /Key "Runner" instead/,
  ],
  [
    'what a clip moves',
    [clipTrack('Roll')],
    'Cart.position',
    [1, 1, 1],
    /clip "Roll" moves "Cart.position".*Key an object that holds it/,
  ],
  [
    'what a mouth moves',
    [{ type: 'mouth', target: 'Door.scale.y', keys: [] }],
    'Door.scale',
    [2, 2, 2],
    /cancels.*mouth/,
  ],
  [
    'the rotation of a camera that a cut aims',
    [{ type: 'camera', cuts: [{ at: 0, camera: 'Wide', lookAt: 'Door' }] }],
    'Wide.rotation.x',
    1,
    /"lookAt"/,
  ],
  ['a track that has an error', [keyed('Wide.fov', [0, 30], [2, [1]])], 'Wide.fov', 20, /has an error/],
  ['text in a number', [], 'Wide.fov', 'wide', /"wide" is not a number/],
  ['text in an axis', [], 'Door.position', [1, 'up', 3], /"up" is not a number/],
  ['a word for a colour', [], 'Lamp.color', 'red', /not a colour/],
  ['a channel that a colour cannot hold', [keyed('Lamp.color', [0, '#000000'])], 'Lamp.color.r', 3, /from 0 to 1/],
])('a key on %s is refused with the reason', async (_, tracks, target, value, reason) => {
  expect(await key(tracks, target, value)).toMatchObject({ refusal: expect.stringMatching(reason), isUnchanged: true });
});

test.each([
  ['the holder of a skinned mesh', [clipTrack('Run')], 'Runner.position', [1, 0, 0]],
  ['an axis that a clip leaves alone', [clipTrack('Roll')], 'Cart.position.y', 2],
  ['the holder of what a clip moves', [clipTrack('Roll')], 'Yard.position', [1, 1, 1]],
])('a key on %s is made', async (_, tracks, target, value) => {
  const { refusal, read } = await key(tracks, target, value);
  expect([refusal, read(target, 1)]).toEqual([undefined, near(value)]);
});

test('a key on the opacity of a skinned mesh makes it see-through, and undo makes it solid', async () => {
  const set = filmSet();
  const { session } = await openSession({ duration: 1 }, set);
  keyProperty(session, 'Body.material.opacity', 0.5);
  keyProperty(session, 'Body.material.opacity', 0.25);
  expect(set.find('Body').material).toMatchObject({ opacity: 0.25, transparent: true });
  session.editor.undo();
  session.editor.undo();
  expect(set.find('Body').material).toMatchObject({ opacity: 1, transparent: false });
});

test.each([
  ['in the scene', 'Door'],
  ['that only the game has', 'Gate'],
])('A on a track that would cancel the keys of an object %s is refused', async (_, name) => {
  const tracks = [keyed(`${name}.position.y`, [0, 0], [2, 8]), keyed(`${name}.position`)];
  const { session, text } = await openSession({ tracks }, filmSet());
  const before = text();
  session.editor.select([], session.editor.state.value.lanes[2]);
  COMMANDS.add.run(session);
  expect([text(), session.notices.list.value]).toEqual([before, [expect.stringContaining('cancels the track')]]);
});

test('tracks that cancel one another in a file are listed, and an axis that is meant to lie over a whole is not', async () => {
  const tracks = [
    keyed('Door.rotation.y', [0, 0], [1, 1]),
    keyed('Door.quaternion', [0, turn(0, 0, 0)]),
    keyed('Door.position', [0, [0, 0, 0]], [1, [1, 0, 0]]),
    keyed('Door.position.y', [0, 0], [1, 1]),
  ];
  const { session } = await openSession({ tracks }, filmSet());
  expect(session.problems.value).toMatchObject([{ severity: 'warning', path: ['tracks', 0] }]);
});

test('a game is warned of a track on the transform of a skinned mesh', () => {
  const game = gameOn(filmSet(), compileTimeline({ version: 1, tracks: [keyed('Body.position.x', [1, 1])] }));
  game.at(0);
  expect(game.warnings).toEqual([
    {
      severity: 'warning',
      code: 'bad-target',
      path: [],
      target: 'Body.position.x',
      message: expect.stringContaining('Key "Runner" instead'),
    },
  ]);
});

test.each([0, -20, 180])('a field of view of %s is refused, in the Scene panel and in the inspector', async (fov) => {
  const { session, text } = await openSession({ tracks: [keyed('Wide.fov', [0, 40])] }, filmSet());
  const before = text();
  expect(keyProperty(session, 'Wide.fov', fov)).toMatch(/between 0 and 180/);
  const edit = (state) => setOnItems(state, state.lanes[1].items, ['value'], fov);
  expect(session.attempt('Set value', edit).rejection).toMatch(/between 0 and 180/);
  expect(text()).toBe(before);
});
