import { openSession } from '../../open-session.js';
import { expect, test } from 'vitest';
import { addToLane } from '../../../../../lib/tools/studio/commands/handlers.ts';
import { keyProperty, presentValue } from '../../../../../lib/tools/studio/scene/set-property-key.ts';
import { keyCamera } from '../../../../../lib/tools/studio/standalone/key-camera-from-view.ts';
import { filmSet, keyed } from '../../film-set.js';

const cutsAt = (...times) => ({
  type: 'camera',
  cuts: [0, ...times].map((at, index) => ({ at, camera: index % 2 ? 'Plan' : 'Wide' })),
});

/** The playhead is on frame 24, which starts at 1.001 s. */
async function onFrame24(...tracks) {
  const { session, stage, text } = await openSession({ fps: 23.976, duration: 4, tracks }, filmSet());
  session.player.seek(1.001);
  const keys = () => JSON.parse(text()).tracks[0].keys.map(({ at, value }) => [at, value]);
  return { session, stage, keys };
}
const door = (at) => keyed('Door.position.y', [0, 0], [at, 1], [2, 8]);

test.each([1, 1.01])('a value that is keyed on the frame of a key at %s s changes that key, and shows', async (at) => {
  const { session, keys } = await onFrame24(door(at));
  keyProperty(session, 'Door.position.y', 5);
  expect(keys().flat()).toEqual([0, 0, 1.001, 5, 2, 8]);
  expect(presentValue(session, 'Door.position.y')).toBe(5);
});

test('a key on a cut just before the frame is changed, and stays on its cut', async () => {
  const { session, keys } = await onFrame24(door(1), cutsAt(1));
  keyProperty(session, 'Door.position.y', 5);
  expect(keys().flat()).toEqual([0, 0, 1, 5, 2, 8]);
});

test('a key of the next shot is left alone, however near it is', async () => {
  const { session, keys } = await onFrame24(door(1.01), cutsAt(1.01));
  keyProperty(session, 'Door.position.y', 5);
  expect(keys().flat()).toEqual([0, 0, '24f', 5, 1.01, 1, 2, 8]);
});

test('A selects the key that is drawn on the frame, and adds none', async () => {
  const { session, keys } = await onFrame24(door(1));
  session.editor.select([], session.editor.state.value.lanes[1]);
  addToLane(session);
  expect(keys()).toHaveLength(3);
  expect(session.editor.selected.value.map(({ at }) => at)).toEqual([1]);
});

test('Key camera changes the key that is drawn on the frame', async () => {
  const path = keyed('Wide.position', [0, [0, 1, 9]], [1, [1, 1, 9]], [2, [2, 1, 9]]);
  const { session, stage, keys } = await onFrame24(path, cutsAt());
  session.player.director.update(0);
  const view = stage.camera.clone();
  view.position.set(4, 5, 6);
  expect(keyCamera(session, stage, view)).toBe(true);
  expect(keys().flat(2)).toEqual([0, 0, 1, 9, 1.001, 4, 5, 6, 2, 2, 1, 9]);
});
