import './stepped-audio.js';
import * as Tone from 'tone';
import { transportClock } from 'twopop/tone';
import { expect, test } from 'vitest';
import { playThrough } from '../../support/browsers/browser.js';
import { rewinds, timelineOf } from '../../support/play.js';
import { after, openToneContext, script } from './rig.js';

test('the picture is at each beat of the Transport when that is heard, through a pause, a seek and slow motion', async () => {
  const context = await openToneContext();
  const transport = Tone.getTransport();
  transport.set({ bpm: 150, loop: true, loopEnd: 0.3 });
  // A sixteenth is a tenth of a story second.
  const beats = [];
  transport.scheduleRepeat(
    (time) => beats.push({ time, tenth: Math.round(transport.getTicksAtTime(time) / 48) }),
    '16n',
  );
  const timeline = timelineOf({ duration: 9, dilation: [{ from: 8.45, to: 8.75, speed: 0.5 }] });
  const steps = script(
    [0.25, (director) => director.pause()],
    [after(context, 0.25), (director) => director.resume()],
    [0.7, (director) => director.seek(8)],
  );
  const { outcome, codes, rows } = await playThrough(
    timeline,
    { audio: transportClock(transport) },
    (row, director) => {
      const { contextTime, performanceTime } = context._nativeAudioContext.getOutputTimestamp();
      row.heard = contextTime + (row.raf - performanceTime) / 1000;
      steps(row, director);
    },
  );

  expect([outcome, codes, rewinds(rows)]).toEqual(['finished', [], 0]);
  const [before, sought] = [beats.filter(({ tenth }) => tenth < 80), beats.filter(({ tenth }) => tenth >= 80)];
  expect(before.map(({ tenth }) => tenth)).toEqual(before.map((_, index) => index));
  expect(sought.slice(0, 10).map(({ tenth }) => tenth)).toEqual([80, 81, 82, 83, 84, 85, 86, 87, 88, 89]);
  expect(sought[7].time - sought[6].time).toBeCloseTo(0.2, 3);

  const errors = beats.flatMap(({ time, tenth }) => {
    const row = rows.find(({ heard }) => heard >= time);
    return row?.state === 'playing' ? Math.abs((row.storyTime - tenth / 10) / row.timeScale - (row.heard - time)) : [];
  });
  errors.sort((a, b) => a - b);
  console.info(`picture against the Transport's beats: median ${(errors[errors.length >> 1] * 1000).toFixed(2)} ms`);
  expect(errors[errors.length >> 1]).toBeLessThan(0.01);
  expect([transport.state, transport.bpm.value, transport.loop]).toEqual(['stopped', 150, true]);
});

test('a ramp of the tempo that is under way when the play starts goes on after it', async () => {
  await openToneContext();
  const transport = Tone.getTransport();
  transport.bpm.setValueAtTime(100, 0).linearRampToValueAtTime(200, 100);
  const { outcome } = await playThrough(timelineOf({ duration: 0.3 }), { audio: transportClock(transport) });
  expect(outcome).toBe('finished');
  const tempos = [0.05, transport.now(), 80].map((time) => transport.bpm.getValueAtTime(time) - time);
  expect(tempos).toEqual(Array(3).fill(expect.closeTo(100, 3)));
});
