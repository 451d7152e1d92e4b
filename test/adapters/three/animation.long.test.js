import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectSeeksToMatchPlay } from '../../support/scene.js';
import { hero } from './hero-scene.js';

test('any order of seeks gives the pose that forward play gives', () => {
  const time = fc.integer({ min: 0, max: 16 }).map((n) => n / 4);
  const clip = fc.record(
    {
      clip: fc.constantFrom('Walk', 'Run', 'Still', 'Turn', 'Nod'),
      ...{
        at: time,
        duration: time,
        offset: time,
        fadeIn: time,
        fadeOut: time,
        loop: fc.boolean(),
        additive: fc.boolean(),
      },
      speed: fc.constantFrom(0.5, 3),
      weight: fc.constantFrom(0.3, 1),
    },
    { requiredKeys: ['clip', 'at'], noNullPrototype: true },
  );
  const cut = fc.record(
    { at: time, camera: fc.constantFrom('Shot', 'Wide'), lookAt: fc.constantFrom('Arm', [1, 2, -3]), blend: time },
    { requiredKeys: ['at', 'camera'] },
  );
  const key = fc.record({ at: time, value: time, ease: fc.constantFrom('step', 'linear', 'back-out') });
  let changes = 0;
  fc.assert(
    fc.property(
      fc.array(clip, { maxLength: 6 }),
      fc.array(cut, { maxLength: 4 }),
      fc.array(key, { maxLength: 5 }),
      (clips, cuts, keys) => {
        const tracks = [
          { type: 'animation', target: 'Hero', clips },
          { type: 'camera', cuts },
          { type: 'property', target: 'Wide.rotation.y', keys },
        ];
        changes += expectSeeksToMatchPlay(
          [hero(), hero()],
          { duration: 5, dilation: [{ from: 1, to: 2, dilation: 2, ramp: 0.3 }], tracks },
          6,
        );
      },
    ),
    { seed: 7, numRuns: 60 },
  );
  expect(changes).toBeGreaterThan(1000);
});
