import { expect, test } from 'vitest';
import { largest, timelineOf } from '../../../support/play.js';
import { playOnDevice } from './play-on-device.js';

test('an hour with 100 ppm of drift and 500 dilation keys ends within 1 ms of the sound', async () => {
  const rate = 4000;
  const dilation = Array.from({ length: 500 }, (_, key) => ({
    at: key * 4.1,
    dilation: [1, 4, 0.5, 2, 1.3][key % 5],
    ease: key % 3 ? 'linear' : undefined,
  }));
  // A click on each story second, which a trigger plays on the frame at which the sound passes it.
  const clips = Array.from({ length: 2300 }, (_, at) => ({ src: 'click', at }));
  const timeline = timelineOf({ duration: 2300, dilation, tracks: [{ type: 'audio', mode: 'trigger', clips }] });
  const load = () => ({ sampleRate: rate, channels: [Float32Array.of(1)] });
  const { device, director } = await playOnDevice(timeline, load, {
    sampleRate: rate,
    driftPpm: 100,
    jitterMs: 0.5,
    record: true,
  });

  // The context time at the ear when the picture passes each story second.
  const shownAt = [];
  let last = { storyTime: 0, heardContextTime: 0 };
  for (const now of device.frames(3600)) {
    const { storyTime } = director.update(now);
    const second = Math.floor(storyTime);
    if (second > last.storyTime) {
      const [from, at, to] = [last.storyTime, second, storyTime].map(timeline.runningTime);
      shownAt[second] =
        last.heardContextTime + ((device.heardContextTime - last.heardContextTime) * (at - from)) / (to - from);
    }
    last = { storyTime, heardContextTime: device.heardContextTime };
  }

  const clicks = [];
  device.recording.channels[0].forEach((sample, frame) => sample > 0.5 && clicks.push(frame / rate));
  const errorsMs = shownAt.flatMap((time, second) => (time - clicks[second]) * 1000);
  console.info(
    `After an hour: ${errorsMs.at(-1).toFixed(3)} ms; the worst on the way: ${largest(errorsMs).toFixed(3)} ms`,
  );
  expect([director.state, last.storyTime > dilation.at(-1).at]).toEqual(['playing', true]);
  expect(largest(errorsMs)).toBeLessThan(1);
});
