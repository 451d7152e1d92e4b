import { expect, test } from 'vitest';
import { labelOf } from '../../../../lib/tools/studio/timeline/labels.ts';
import { editorOf } from '../support.js';

test.each([
  ['Door.rotation.y', Math.PI / 2, '90°'],
  ['Door.rotation', [0, Math.PI, 0], '0°, 180°, 0°'],
  ['Door.quaternion', [0.70711, 0, 0, 0.70711], '90°, 0°, 0°'],
  ['Door.position', [1, 2, 3], '[1,2,3]'],
])('the timeline labels a key of %s with the value %j as %s', async (target, value, label) => {
  const { value: state } = (await editorOf({ tracks: [{ type: 'property', target, keys: [{ at: 0, value }] }] })).state;
  expect(labelOf(state.lanes[1].items[0], state)).toBe(label);
});
