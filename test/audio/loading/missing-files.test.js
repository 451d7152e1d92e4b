import { expect, test } from 'vitest';
import { mixerRig } from '../../support/virtual-device.js';

const notes = { type: 'note', instrument: 'lead', notes: [{ at: 3, note: 'C4', duration: 1 }] };

test.each([
  ['is missing', () => Promise.reject(new Error('404')), 'fetch-failed'],
  ['never arrives', () => new Promise(() => {}), 'audio-timeout'],
])('when the only audio file %s, the audio clock still runs for the notes', async (_, load, code) => {
  const play = await mixerRig({ duration: 9, tracks: [notes] }, { load, audioTimeout: 0.5 }).begin();
  expect([play.run(2).driver, play.codes]).toEqual(['audio', [code]]);
  const { currentTime } = play.device.context;
  expect(play.director.status.play.playback.plan.spans(currentTime, currentTime + 1)).not.toEqual([]);
});
