import { expect, test, vi } from 'vitest';
import { HOST } from '../../../../lib/audio/device/audio-host.ts';
import { mayAutoplay } from '../../../../lib/runtime/clocks/browser/gestures.ts';
import { mixerRig, settle, TestDevice } from '../../../support/virtual-device.js';
import { CHROME_ON_IOS, CHROMIUM, SAFARI, WEBKITGTK } from '../user-agents.js';

/** A play on a context that has yet to start, in a page whose gestures the real `mayAutoplay` reads. */
function beginIn(userAgent, userActivation) {
  vi.stubGlobal('navigator', { userAgent, userActivation });
  const device = new TestDevice({ blocked: true });
  device.context[HOST].mayAutoplay = mayAutoplay;
  return mixerRig({ duration: 9 }, { device }).begin();
}

test.each([
  ['Safari', SAFARI, { hasBeenActive: true, isActive: false }],
  ['Chrome on iOS', CHROME_ON_IOS, { hasBeenActive: true, isActive: false }],
  ['WebKitGTK', WEBKITGTK, { hasBeenActive: true, isActive: false }],
  ['a Safari with no userActivation', SAFARI, undefined],
])('in %s an old gesture does not hold the picture, and the sound joins at the next', async (_, ...page) => {
  const play = await beginIn(...page);
  expect(play.run(1)).toMatchObject({ driver: 'fallback', storyTime: expect.closeTo(0.65, 1) });
  play.device.gesture();
  expect([play.run(1).driver, play.codes]).toEqual(['audio', ['autoplay-blocked']]);
});

test.each([
  ['Chromium after an old gesture', CHROMIUM, false],
  ['Safari after a gesture that expires meanwhile', SAFARI, true],
])('a device that takes a second to start is waited for in %s', async (_, userAgent, isActive) => {
  const userActivation = { hasBeenActive: true, isActive };
  const play = await beginIn(userAgent, userActivation);
  userActivation.isActive = false;
  expect(play.run(1).state).toBe('loading');
  play.device.gesture();
  expect([play.run(1).driver, play.codes]).toEqual(['audio', []]);
});

test('once a context is known to be blocked, the next play starts in its first frame', async () => {
  const play = await beginIn(SAFARI, { hasBeenActive: true, isActive: false });
  play.run(1);
  play.director.stop();
  play.start();
  await settle();
  expect(play.run(0.1)).toMatchObject({ driver: 'fallback', storyTime: expect.closeTo(0.1, 1) });
});
