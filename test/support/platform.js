import { onTestFinished } from 'vitest';

/** Sets `process.platform` for one test. */
export function pretendPlatform(value) {
  const original = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { ...original, value });
  onTestFinished(() => void Object.defineProperty(process, 'platform', original));
}
