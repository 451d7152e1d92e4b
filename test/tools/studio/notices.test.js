import { signal } from '@preact/signals';
import { expect, test } from 'vitest';
import { Notices } from '../../../lib/tools/studio/notices.ts';

test('a notice is removed by its key, or for good once its condition is false, and the others stay', () => {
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

test('a message that is added again depends only on its new condition', () => {
  const notices = new Notices();
  const first = signal(true);
  notices.add('again', { holds: () => first.value });
  notices.add('again');
  first.value = false;
  expect(notices.list.value).toEqual(['again']);
});
