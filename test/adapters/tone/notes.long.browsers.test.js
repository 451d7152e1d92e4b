import { test } from 'vitest';
import { expectNotesOnClicks, openRampBand, perform } from './band.js';
import { after, openMixer, script, timePageBy } from './rig.js';

/** The mixer delays its output by this buffer, so the page has that long to hear of a command, however busy it is. */
const BUFFER_SECONDS = 1.5;

function stall(seconds) {
  for (const until = Date.now() + seconds * 1000; Date.now() < until;);
}

// notes.long.browser.test.js makes the same claim with an ordinary buffer, on a clock that the test winds.
test.each(['Tone', 'the mixer'])(
  'on a real device and a context made by %s, notes start and end within 2 ms of their clicks, across a ramp, live dilation and a stall',
  async (first) => {
    const mixer = await openMixer(first, { limiter: true });
    const { context } = mixer;
    Object.defineProperty(context, 'baseLatency', { value: BUFFER_SECONDS });
    timePageBy(context);
    const band = await openRampBand(mixer, { lookAhead: 2, options: { audioTimeout: 60 } });
    const steps = script(
      [after(context, 0.3), () => stall(0.3)],
      [after(context, 0.5), () => band.director.setDilation(2, { ramp: 0.2 })],
      [after(context, 0.4), () => band.director.setDilation(0.8)],
    );
    await perform(band.director, steps);
    await expectNotesOnClicks(band);
  },
);
