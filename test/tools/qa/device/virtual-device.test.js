import { renderAudio } from 'twopop/audio';
import { VirtualDevice } from 'twopop/qa';
import { expect, test } from 'vitest';
import { largest, timelineOf } from '../../../support/play.js';
import { tone } from '../../../support/render.js';
import { playOnDevice } from './play-on-device.js';

test('its clock has the latency, granularity, drift and dropouts that it is given', () => {
  const options = { latency: 0.2, granularity: 0.04, driftPpm: 500, dropouts: [{ at: 2, duration: 0.5 }] };
  const device = new VirtualDevice(options);
  const times = Array.from(device.frames(10), () => device.context.currentTime);
  expect(device.heardContextTime).toBeCloseTo(9.5 * 1.0005 - 0.2, 9);
  expect(times.at(-1) - device.heardContextTime).toSatisfy((lead) => lead >= 0.2 && lead <= 0.24);
  const steps = times.slice(1).map((time, i) => Math.round((time - times[i]) * 48000));
  expect(new Set(steps)).toEqual(new Set([0, 1920]));
  expect(new Set(times.slice(120, 149)).size).toBe(1);
});

test('its frames follow the pattern, from one call to the next', () => {
  const device = new VirtualDevice({ framePattern: [10, 10, 80] });
  const start = device.nowMs;
  expect([...device.frames(0.11), ...device.frames(0.05)].map((now) => now - start)).toEqual([
    10, 20, 100, 110, 120, 200,
  ]);
});

test('its recording is what renderAudio gives', async () => {
  const tracks = [{ type: 'audio', clips: [{ src: 'tone', at: 0.1 }] }];
  const timeline = timelineOf({ duration: 1, dilation: [{ from: 0.3, to: 0.5, speed: 0.25 }], tracks });
  const load = () => tone(440, 0.8);
  const { device, director } = await playOnDevice(timeline, load, { record: true, framePattern: [16, 200] });
  for (const now of device.frames(2)) director.update(now);
  const { channels } = await renderAudio(timeline, { load });
  expect(largest(channels[1])).toBeGreaterThan(0.4);
  expect(largest(channels[1].map((sample, i) => sample - device.recording.channels[1][i]))).toBe(0);
});

test.each([
  [{ latency: 40 }, /latency must be from 0 to 2 seconds, but it is 40/],
  [{ granularity: NaN }, /granularity must be/],
  [{ dropouts: [{ at: 1 }] }, /dropouts\[0\]\.duration must be 0 or more seconds, but it is undefined/],
  [{ framePattern: [] }, /framePattern must have a frame longer than 0/],
  [{ stamps: 'safari' }, /stamps must be "chromium", "firefox" or "none"/],
])('the options %j are refused, with what they may be', (options, message) => {
  expect(() => new VirtualDevice(options)).toThrow(message);
});
