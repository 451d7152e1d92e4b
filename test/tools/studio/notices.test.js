import { signal } from '@preact/signals';
import { expect, test } from 'vitest';
import { Notices } from '../../../lib/tools/studio/notices.ts';
import { isSameInAnyOrder } from '../../../lib/compiler/json/immutable-json.ts';

test('a notice ends with its key, or for good when its condition fails, and leaves the others', () => {
  const notices = new Notices();
  const isMissing = signal(true);
  notices.add('plain');
  notices.add('scene', { key: 'scene' });
  notices.add('file', { holds: () => isMissing.value });
  notices.add('never true', { holds: () => false });
  expect(notices.list.value).toEqual(['plain', 'scene', 'file']);
  isMissing.value = false;
  isMissing.value = true;
  expect(notices.list.value).toEqual(['plain', 'scene']);
  notices.end('scene');
  expect(notices.list.value).toEqual(['plain']);
});

test('a message that is added again goes by its new condition alone', () => {
  const notices = new Notices();
  const first = signal(true);
  notices.add('again', { holds: () => first.value });
  notices.add('again');
  first.value = false;
  expect(notices.list.value).toEqual(['again']);
});

test('documents are the same whatever the order of their fields, but not of their lists', () => {
  expect(isSameInAnyOrder({ a: [{ b: 1, c: null }] }, { a: [{ c: null, b: 1 }] })).toBe(true);
  for (const other of [{ a: [2, 1] }, { a: [1, 2], b: 0 }, { b: [1, 2] }, { a: { 0: 1, 1: 2 } }, { a: [1, '2'] }])
    expect(isSameInAnyOrder({ a: [1, 2] }, other)).toBe(false);
});
