import { HeardTime } from 'twopop';
import { describe, expect, test, vi } from 'vitest';
import { cueTrack, largest, rewinds } from '../../../support/play.js';
import { errorsMs, mixerRig, TestDevice } from '../../../support/virtual-device.js';
import { loadTrace } from './replay.js';
import { SAFARI, WEBKITGTK } from '../user-agents.js';

/** WebKit stamps the first frame of the last buffer with the time at which it rendered that buffer. */
function webkitDevice(options, leadOf = () => 0) {
  const device = new TestDevice({ sampleRate: 48000, record: true, ...options });
  const { context } = device;
  context.getOutputTimestamp = () => {
    const contextTime = Math.max(0, context.currentTime - context.baseLatency);
    const age = device.heardContextTime + device.latency - contextTime;
    return { contextTime, performanceTime: device.nowMs + 1000 * (leadOf(contextTime) - age) };
  };
  return device;
}

function pretendToBe(userAgent, context) {
  vi.stubGlobal('AudioContext', context.constructor);
  vi.stubGlobal('navigator', { userAgent });
}

/** The error in ms of each answer that is given. */
function errorsOver(seconds, device, heardTime = new HeardTime(device.context, { now: () => device.nowMs })) {
  const errors = Array.from(device.frames(seconds), (now) => (heardTime.at(now) - device.heardContextTime) * 1000);
  return errors.filter((error) => !Number.isNaN(error));
}

describe('timestamps of the time of rendering', () => {
  test.each([0.02, 0.04, 0.2, 0.8])('have an outputLatency of %s s subtracted, from the first answer on', (latency) => {
    const errors = errorsOver(2, webkitDevice({ latency }));
    expect(errors.length).toBeGreaterThan(60);
    expect(largest(errors)).toBeLessThan(0.01);
  });

  test('have a latency subtracted in Safari that is shorter than its buffer', () => {
    const device = webkitDevice({ latency: 0.015, granularity: 0.043 });
    pretendToBe(SAFARI, device.context);
    expect(largest(errorsOver(2, device))).toBeLessThan(0.01);
  });

  test('keep the picture on the sound through a change to wireless headphones and back', async () => {
    const device = webkitDevice({ latency: 0.02 });
    const play = await mixerRig({ duration: 9, tracks: [cueTrack(1.9, 2.1, 4)] }, { device }).begin();
    for (const latency of [0.02, 0.22, 0.02]) {
      device.latency = latency;
      expect(Math.abs(errorsMs([play.run(2)])[0])).toBeLessThan(0.1);
    }
    expect([rewinds(play.frames), play.names, play.codes]).toEqual([0, 'abc', []]);
  });
});

describe('timestamps of the time of hearing', () => {
  test('have nothing subtracted, even in Safari', () => {
    const device = new TestDevice({ latency: 0.2 });
    pretendToBe(SAFARI, device.context);
    expect(largest(errorsOver(2, device))).toBeLessThan(0.01);
  });

  test('have nothing subtracted when outputLatency is wrong for a frame', () => {
    const device = new TestDevice();
    const heardTime = new HeardTime(device.context, { now: () => device.nowMs });
    errorsOver(1, device, heardTime);
    device.context.outputLatency = 0.3;
    const errors = errorsOver(1 / 60, device, heardTime);
    device.context.outputLatency = device.latency;
    expect(largest([...errors, ...errorsOver(1, device, heardTime)])).toBeLessThan(0.01);
  });
});

describe('timestamps that lie in the future', () => {
  const leads = { 'by the context time': (contextTime) => contextTime, 'by 2 s': () => 2 };

  test.each(Object.keys(leads).flatMap((lead) => [0, 0.2].map((latency) => [lead, latency])))(
    '%s are not followed, at a latency of %s s',
    (lead, latency) => {
      const errors = errorsOver(5, webkitDevice({ latency, granularity: 0.003 }, leads[lead]));
      expect(errors.length).toBeGreaterThan(280);
      expect(largest(errors.slice(10))).toBeLessThan(5);
    },
  );

  test('on a recording of WebKitGTK, each beep is placed within 10 ms of when the sound server had it', () => {
    const { rows, beeps } = loadTrace(new URL('traces/webkitgtk-pulse.json', import.meta.url));
    const context = { getOutputTimestamp: () => context };
    pretendToBe(WEBKITGTK, context);
    const heardTime = new HeardTime(Object.assign(context, rows[0]), { now: () => context.now });
    const answers = rows.map((row) => ({ ms: row.raf, heard: heardTime.at(Object.assign(context, row).raf) }));
    const errors = beeps.map(({ contextTime, heardMs }) => {
      const { ms, heard } = answers.find((answer) => answer.ms >= heardMs);
      return (heard - contextTime) * 1000 - (ms - heardMs);
    });
    expect(errors).toHaveLength(5);
    expect(largest(errors)).toBeLessThan(10);
  });
});

test('peek gives the answer of at, and does not hold a later answer up', () => {
  const device = new TestDevice();
  const heardTime = new HeardTime(device.context, { now: () => device.nowMs });
  expect(heardTime.peek(device.nowMs)).toBeUndefined();
  errorsOver(1, device, heardTime);
  expect(heardTime.peek(device.nowMs + 40)).toBeCloseTo(device.heardContextTime + 0.04, 9);
  device.latency += 0.02;
  expect(errorsOver(0.05, device, heardTime).at(-1)).toBeCloseTo(0, 6);
});
