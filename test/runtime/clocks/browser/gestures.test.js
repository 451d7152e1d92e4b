import { expect, test, vi } from 'vitest';
import { onGesture } from '../../../../lib/runtime/clocks/browser/gestures.ts';
import { stubGestures } from '../../../adapters/engines/virtual-page.js';

test('calls back inside each event that can activate audio, and no other, until the signal aborts', () => {
  const fire = stubGestures();
  const listeners = new AbortController();
  const callback = vi.fn();
  onGesture(callback, listeners.signal);
  const isHeard = (type) => (callback.mockClear(), fire(type), callback.mock.calls.length === 1);
  const activating = ['keydown', 'mousedown', 'pointerdown', 'pointerup', 'touchend', 'click'];
  expect([...activating, 'keydown', 'touchstart', 'mousemove'].filter(isHeard)).toEqual([...activating, 'keydown']);
  listeners.abort();
  expect(activating.filter(isHeard)).toEqual([]);
});

test('does nothing where there is no page', () => {
  expect(() => onGesture(() => {}, new AbortController().signal)).not.toThrow();
});
