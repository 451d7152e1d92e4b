import { openSession } from '../../open-session.js';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import { keyProperty, presentValue } from '../../../../../lib/tools/studio/scene/set-property-key.ts';
import { named } from '../../../../support/scene.js';
import { filmSet, keyed } from '../../film-set.js';

const near = (numbers) => numbers.map((number) => expect.closeTo(number, 3));

/** The origin is at x = 10, and its +z is the world's +x. The game has put Ada two metres in front of it. */
async function open(tracks, originName = 'Place') {
  const set = filmSet();
  for (const [name, x] of Object.entries({ Place: 10, Ada: 12 })) {
    const object = named(new THREE.Object3D(), name, set.scene);
    object.position.x = x;
    object.rotation.set(0, Math.PI / 2, 0, 'YXZ');
  }
  named(new THREE.Object3D(), 'Hat', set.find('Ada')).position.y = 2;
  const options = { ...set, cast: { Speaker: 'Ada' }, origin: set.find(originName) };
  const { session, text } = await openSession({ fps: 30, duration: 4, tracks }, options);
  session.player.seek(1);
  const keyAtOne = () =>
    JSON.parse(text())
      .tracks.at(-1)
      .keys.find(({ at }) => at === '30f').value;
  return { session, set, keyAtOne };
}

const CUT = { type: 'camera', cuts: [{ at: 0, camera: 'Plan' }] };
const WALK = keyed('Door.position', [0, [0, 0, 0]], [2, [0, 0, 4]]);

test.each([
  ['an object that keys move', [WALK], 'Door.position', [0, 0, 2]],
  ['one axis of it', [keyed('Door.position.z', [0, 0], [2, 4])], 'Door.position.z', 2],
  ['angles past a half turn', [keyed('Door.rotation', [0, [0, 0, 0]], [2, [0, 8, 0]])], 'Door.rotation', [0, 4, 0]],
  ['a camera that a cut has placed', [CUT], 'Plan.position', [0, 0, 6]],
  ['an actor that the game has placed', [], 'Ada.position', [0, 0, 2]],
  ['the rotation of that actor', [], 'Ada.rotation', [0, 0, 0]],
  ['an actor that is the origin', [], 'Ada.position', [0, 0, 0], 'Ada'],
  ['a part of an actor', [], 'Hat.position', [0, 2, 0]],
])('with an origin, keying %s moves nothing, and the panel shows what is keyed', async (...row) => {
  const [, tracks, target, expected, originName] = row;
  const { session, set, keyAtOne } = await open(tracks, originName);
  const [name, field] = target.split('.');
  const worldPose = () => (set.scene.updateMatrixWorld(), [...set.find(name).matrixWorld.elements]);
  const value = presentValue(session, target);
  const before = worldPose();
  const scene = session.scene.value;
  const shown = scene.propertiesOf(scene.nodes.get(name)).find(({ label }) => label === field);
  expect([shown, ...shown.parts()].find((each) => each.target === target).value).toEqual(expected);

  expect(keyProperty(session, target, value)).toBeUndefined();
  expect([keyAtOne(), presentValue(session, target)]).toEqual([expected, expected]);
  expect(worldPose()).toEqual(near(before));
});

test('an object that is laid out around 0, 0, 0 is keyed where it is laid out', async () => {
  const { session } = await open([]);
  expect(presentValue(session, 'Door.position')).toEqual([1, 2, 3]);
});

test("an angle that is typed over a quaternion track does not take in the origin's turn", async () => {
  const { session, keyAtOne } = await open([keyed('Door.quaternion', [0, [0, 0, 0, 1]])]);
  keyProperty(session, 'Door.rotation.x', 0.5);
  expect(keyAtOne()).toEqual(near([Math.sin(0.25), 0, 0, Math.cos(0.25)]));
});
