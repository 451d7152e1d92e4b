import { expect, test } from 'vitest';
import { alignToSound } from '../../../../lib/tools/qa/ab/align-videos.ts';
import { timelineOf } from '../../../support/play.js';

test('a frame in which the device dropped out is placed where its sound is heard', () => {
  const framesOf = (heardTimes) =>
    heardTimes.map((heardTime, index) => ({ seconds: index / 50, frame: { heardTime, answer: { liveDilation: 1 } } }));
  const steady = [0, 0.02, 0.04, 0.06, 0.08];
  const late = [0, 0.02, 0.03, 0.05, 0.07];
  const times = alignToSound(framesOf(steady), framesOf(late), timelineOf({ duration: 1 }));
  expect(times).toEqual(late.map((seconds) => expect.closeTo(seconds, 9)));
});
