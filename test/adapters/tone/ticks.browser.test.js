import './stepped-audio.js';
import * as Tone from 'tone';
import { Director } from 'twopop';
import { driveTransport, transportClock } from 'twopop/tone';
import { expect, test } from 'vitest';
import { playThrough } from '../../support/browsers/browser.js';
import { timelineOf } from '../../support/play.js';
import { clicksAt, perform } from './band.js';
import { openMixer, openToneContext, RATE } from './rig.js';

/** At this tempo a tick lasts 16 frames, so each range of time that Tone plays ends on a tick. */
function recordTicks() {
  const transport = Tone.getTransport();
  transport.bpm.value = ((RATE / 16) * 60) / transport.PPQ;
  const ticks = [];
  const { callback } = transport._clock;
  transport._clock.callback = (time, tick) => (ticks.push(tick), callback(time, tick));
  return { transport, ticks };
}

function expectNoRepeat(ticks) {
  expect(ticks.length).toBeGreaterThan(1000);
  expect(ticks.filter((tick, index) => tick <= ticks[index - 1])).toEqual([]);
}

test('as the clock, the Transport plays no tick twice', async () => {
  await openToneContext();
  const { transport, ticks } = recordTicks();
  await playThrough(timelineOf({ duration: 1 }), { audio: transportClock(transport) });
  expectNoRepeat(ticks);
});

test('when it follows the mixer, the Transport plays no tick twice', async () => {
  const mixer = await openMixer('Tone');
  const { transport, ticks } = recordTicks();
  const timeline = timelineOf({ duration: 1, tracks: [clicksAt([0])] }, { audioLengths: { click: 0.001 } });
  await mixer.preload(timeline);
  const director = new Director(timeline, { audio: mixer });
  driveTransport(director, transport);
  await perform(director, () => undefined);
  expectNoRepeat(ticks);
});
