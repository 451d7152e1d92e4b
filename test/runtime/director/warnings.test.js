import { Director } from 'twopop';
import { recordTrace } from 'twopop/qa';
import { expect, test, vi } from 'vitest';
import { ramp, rig, timelineOf } from '../../support/play.js';

const mistyped = timelineOf({ tracks: [ramp('hieght', 1)] });

test('warnings go to the console only while nobody subscribes', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  const director = new Director(mistyped, { bind: { height: 0 } });
  const playOnce = () => (director.play(), director.update(0), director.stop());
  playOnce();
  director.warning$.subscribe();
  playOnce();
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^twopop: .*Did you mean "height"/)]]);
});

test('what a seek has warned of is said again in a play that follows a stop', () => {
  const play = rig(mistyped, { bind: { height: 0 } });
  play.director.seek(0);
  play.step();
  play.director.stop();
  expect(play.start().codes).toEqual(['missing-target', 'missing-target']);
});

test('a trace records warnings, and they reach the console as before, during it and after it', () => {
  const warn = vi
    .spyOn(console, 'warn')
    .mockImplementation(() => undefined)
    .mockClear();
  const director = new Director(mistyped, { bind: { height: 0 } });
  const playOnce = () => (director.play(), director.update(0), director.stop(), warn.mock.calls.length);
  const recorder = recordTrace(director);
  expect(playOnce()).toBe(1);
  recorder.stop();
  expect(playOnce()).toBe(2);
  director.warning$.subscribe();
  expect(playOnce()).toBe(2);
  expect(recorder.save().frames).toMatchObject([{ warnings: [{ code: 'missing-target' }] }]);
});
