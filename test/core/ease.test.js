import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEase, EASE_NAMES } from '../../lib/core/time/ease.ts';

test.each(EASE_NAMES.filter((name) => name !== 'step'))('%s runs from 0 to 1 without a jump', (name) => {
  const ease = createEase(name);
  expect(ease(0)).toBeCloseTo(0, 12);
  expect(ease(1)).toBeCloseTo(1, 12);
  const steps = Array.from({ length: 10_000 }, (_, i) => Math.abs(ease((i + 1) / 10_000) - ease(i / 10_000)));
  expect(Math.max(...steps)).toBeLessThan(0.02);
});

test('named eases have their well-known values', () => {
  expect(createEase('step')(0.999)).toBe(0);
  expect(createEase('quad-in')(0.5)).toBe(0.25);
  expect(createEase('cubic-out')(0.5)).toBe(0.875);
  expect(createEase('cubic-in-out')(0.25)).toBe(0.0625);
  expect(createEase('ease')(0.5)).toBeCloseTo(0.8024, 4);
  expect(createEase('bounce-out')(0.5)).toBeCloseTo(0.765625, 9);
});

test('a Bezier ease passes through every point of its curve', () => {
  const unit = fc.integer({ min: 0, max: 100 }).map((n) => n / 100);
  const point = (t, a, b) => 3 * (1 - t) ** 2 * t * a + 3 * (1 - t) * t * t * b + t ** 3;
  fc.assert(
    fc.property(unit, unit, unit, unit, unit, (x1, y1, x2, y2, t) => {
      expect(createEase([x1, y1 * 2, x2, y2])(point(t, x1, x2))).toBeCloseTo(point(t, y1 * 2, y2), 3);
    }),
    { seed: 1, numRuns: 500 },
  );
});
