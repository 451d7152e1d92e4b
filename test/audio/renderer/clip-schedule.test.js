import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Clip } from '../../../lib/audio/renderer/clip.ts';
import { ClipSchedule } from '../../../lib/audio/renderer/clip-schedule.ts';
import { mono, render } from '../../support/render.js';
import { waitTrack } from '../../support/scripts.js';

test('a schedule finds just the clips that sound in a range, in order of their start', () => {
  const frame = fc.integer({ min: -5, max: 100 });
  const length = fc.oneof(fc.nat(5), fc.nat(100), fc.constant(Infinity));
  const clip = fc.tuple(frame, length).map(([start, frames]) => ({ start, end: start + frames }));
  fc.assert(
    fc.property(fc.array(clip, { maxLength: 70, size: 'max' }), frame, fc.nat(9), (clips, from, frames) => {
      const to = from + frames;
      const schedule = new ClipSchedule(clips);
      const found = [];
      for (let index = schedule.next(0, from, to); index >= 0; index = schedule.next(index + 1, from, to))
        found.push(schedule.clips[index]);
      expect(found).toEqual(
        clips.filter(({ start, end }) => start < to && end > from).sort((a, b) => a.start - b.start),
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each(['stretch', 'realtime'])('over a long bed on a %s stem, clips that have ended cost nothing', async (mode) => {
  const steps = Array.from({ length: 100 }, (_, at) => ({ src: 'file', at }));
  const clips = [{ src: 'file', at: 0, loop: true }, ...steps];
  const tracks = [{ type: 'audio', mode, clips }, waitTrack({ name: 'go', at: 1 })];
  const visits = vi.spyOn(Clip.prototype, 'addTo');
  const [samples] = await render(
    { duration: 100, tracks },
    { file: mono([1], 1000) },
    { sampleRate: 1000, limiter: false },
  );
  expect([...samples.subarray(98_999, 99_002)]).toEqual([1, 2, 1]);
  expect(visits.mock.calls.length).toBeLessThan(2 * (samples.length / 128));
});
