import { expect, test } from 'vitest';
import { isSameInAnyOrder } from '../../../lib/compiler/json/immutable-json.ts';

test('documents are the same whatever the order of their fields, but not of their lists', () => {
  expect(isSameInAnyOrder({ a: [{ b: 1, c: null }] }, { a: [{ c: null, b: 1 }] })).toBe(true);
  for (const other of [{ a: [2, 1] }, { a: [1, 2], b: 0 }, { b: [1, 2] }, { a: { 0: 1, 1: 2 } }, { a: [1, '2'] }])
    expect(isSameInAnyOrder({ a: [1, 2] }, other)).toBe(false);
});
