import { Euler, Quaternion } from 'three';
import { expect, test } from 'vitest';
import {
  anglesOfQuaternion,
  degreesPerUnit,
  quaternionOfAngles,
} from '../../../../lib/tools/studio/scene/angle-conversions.ts';

test('angles and quaternions convert as in three.js, also where two axes coincide', () => {
  const steps = [-Math.PI / 2, -0.7, 0, 0.3, Math.PI / 2, 2.5];
  for (const angles of steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => [x, y, z])))) {
    const expected = new Quaternion().setFromEuler(new Euler(...angles));
    const stored = quaternionOfAngles(angles);
    expect(stored).toEqual(expected.toArray().map((part) => expect.closeTo(part, 6)));
    const shown = new Quaternion().setFromEuler(new Euler(...anglesOfQuaternion(stored)));
    expect(shown.angleTo(expected)).toBeLessThan(1e-5);
  }
});

test('only the targets that hold angles are shown in degrees', () => {
  const radians = [
    'Door.rotation',
    'Door.rotation.y',
    'Spot.angle',
    'Wall.material.map.rotation',
    'Set.backgroundRotation.x',
  ];
  expect(radians.map(degreesPerUnit)).toEqual(radians.map(() => 180 / Math.PI));
  expect(['Camera.fov', 'Door.position.y', 'Door.quaternion.x', 'Door.triangle'].map(degreesPerUnit)).toEqual([
    1,
    undefined,
    undefined,
    undefined,
  ]);
});
