import { HeardTime } from 'twopop';
import { VirtualDevice } from 'twopop/qa';
import { expect, test, vi } from 'vitest';
import { largest } from '../../../support/play.js';
import { TestDevice } from '../../../support/virtual-device.js';
import { loadTrace, score, withReference } from './replay.js';

function replay(name) {
  const trace = withReference(loadTrace(new URL(`traces/${name}.json`, import.meta.url)));
  return score(trace, (context, now) => {
    const heardTime = new HeardTime(context, { now });
    return (ms) => heardTime.at(ms);
  });
}

const heardTimeOf = (device, context = device.context) => new HeardTime(context, { now: () => device.nowMs });

/** The error in ms at each frame; NaN where there is no answer. */
function follow(device, heardTime, seconds) {
  return Array.from({ length: seconds * 60 }, () => {
    device.advance(1000 / 60);
    return (heardTime.at(device.nowMs) - device.heardContextTime) * 1000;
  });
}

test.each([
  ['chromium-nodevice', 1],
  ['chromium-pulse-interactive', 1],
  ['chromium-pulse-200ms', 1],
  ['chromium-pulse-load', 1],
  ['firefox-pulse', 2],
  ['firefox-pulse-load', 2],
])('on the steady recording %s, p99 error is within %i ms', (name, limit) => {
  const { p99, jitterP99, backwards, unanswered } = replay(name);
  console.info(`${name}: p99 ${p99.toFixed(2)} ms, step jitter ${jitterP99.toFixed(2)} ms`);
  expect(p99).toBeLessThan(limit);
  expect(jitterP99).toBeLessThan(0.25);
  expect([backwards, unanswered]).toEqual([0, 0]);
});

test.each(['chromium-pulse-stalls-underruns', 'chromium-pulse-suspend', 'chromium-pulse-device-change'])(
  'on %s, it never goes back or silent',
  (name) => {
    const { p50, backwards, unanswered } = replay(name);
    expect(p50).toBeLessThan(0.25);
    expect([backwards, unanswered]).toEqual([0, 0]);
  },
);

test('there is no answer until sound has reached the ear, nor while the context is suspended', () => {
  const device = new TestDevice({ latency: 0.5 });
  const heardTime = heardTimeOf(device);
  expect(follow(device, heardTime, 0.45).every(Number.isNaN)).toBe(true);
  expect(follow(device, heardTime, 0.5).at(-1)).toBeCloseTo(0, 6);
  device.state = 'suspended';
  expect(follow(device, heardTime, 2).every(Number.isNaN)).toBe(true);
  device.state = 'running';
  expect(follow(device, heardTime, 1).at(-1)).toBeCloseTo(0, 6);
});

test('a frozen device holds the answer instead of running away', () => {
  const device = new TestDevice();
  const heardTime = heardTimeOf(device);
  follow(device, heardTime, 1);
  device.frozen = true;
  follow(device, heardTime, 2);
  expect(heardTime.at(device.nowMs)).toBe(device.context.currentTime);
  device.frozen = false;
  expect(largest(follow(device, heardTime, 1).slice(5))).toBeLessThan(0.001);
});

test.each([
  ['no stamp', { getOutputTimestamp: undefined }, 25],
  ['a stamp of zeros', { getOutputTimestamp: () => ({ contextTime: 0, performanceTime: 0 }) }, 25],
  ['a stamp of NaN', { getOutputTimestamp: () => ({ contextTime: NaN, performanceTime: NaN }) }, 25],
  [
    'a timestamp far ahead of currentTime',
    { getOutputTimestamp: () => ({ contextTime: 1e4, performanceTime: performance.now() }) },
    25,
  ],
  [
    'a stamp in another unit',
    {
      getOutputTimestamp: () => ({
        contextTime: (performance.now() - 5000) / 48e6,
        performanceTime: performance.now(),
      }),
    },
    25,
  ],
  ['no outputLatency', { outputLatency: undefined }, 0.001],
  ['an absurd outputLatency', { outputLatency: 1e6 }, 0.001],
  ['neither', { getOutputTimestamp: undefined, outputLatency: undefined, baseLatency: undefined }, 60],
])('with %s, it uses what is left', (_, overrides, limitMs) => {
  const device = new TestDevice();
  const context = new Proxy(device.context, { get: (real, key) => (key in overrides ? overrides[key] : real[key]) });
  vi.spyOn(performance, 'now').mockImplementation(() => device.nowMs);
  expect(largest(follow(device, heardTimeOf(device, context), 3).slice(60))).toBeLessThan(limitMs);
});

test('asking about another moment does not disturb the answer for this one', () => {
  const device = new TestDevice();
  const heardTime = heardTimeOf(device);
  follow(device, heardTime, 1);
  for (const ms of [500, 0, 30, -100, 0])
    expect(heardTime.at(device.nowMs + ms)).toBeCloseTo(device.heardContextTime + ms / 1000, 9);
  expect(heardTime.at(NaN)).toBeUndefined();
});

const STEPS_MS = [3, 6, 12, 20, 50, 120, 300, -3, -12, -50, -250];

/** The worst error in ms, beside the steady one, from 250 ms plus a step's size after the step. */
function afterStep(options, stepMs, cause) {
  const at = 4 + Math.abs(stepMs) / 997;
  const dropouts = cause === 'dropout' ? [{ at: at + 0.05, duration: stepMs / 1000 }] : [];
  const device = new VirtualDevice({ latency: 0.3, dropouts, ...options });
  const heardTime = heardTimeOf(device);
  const errorAt = (now) => (heardTime.at(now) - device.heardContextTime) * 1000;
  const startMs = device.nowMs;
  const steady = Array.from(device.frames(at), errorAt).at(-1);
  if (cause === 'device') device.latency += stepMs / 1000;
  const stepAtMs = cause === 'device' ? device.nowMs : startMs + (at + 0.05) * 1000 + stepMs;
  const errors = Array.from(device.frames(2), (now) => [now - stepAtMs, errorAt(now)]);
  const bias = options.stamps === 'firefox' ? steady : 0;
  return largest(errors.filter(([ms]) => ms >= 250 + Math.abs(stepMs)).map(([, error]) => error - bias));
}

test.each([0.003, 0.01, 0.023, 0.043, 0.186].flatMap((granularity) => [30, 60, 144].map((fps) => [granularity, fps])))(
  'on a device of %s s steps at %i frames a second, a step in heard time is made up in time',
  (granularity, fps) => {
    const options = { granularity, framePattern: [1000 / fps], jitterMs: 1 };
    for (const stepMs of STEPS_MS) {
      expect(afterStep(options, stepMs, 'device'), `a change by ${stepMs} ms`).toBeLessThan(2);
      if (stepMs > 0) expect(afterStep(options, stepMs, 'dropout'), `a dropout of ${stepMs} ms`).toBeLessThan(2);
    }
  },
);

test("with Firefox's timestamps too, and a dropout that is lost in the device's own steps leaves less than it was", () => {
  const options = { granularity: 0.0187, stamps: 'firefox' };
  for (const stepMs of STEPS_MS) {
    expect(afterStep(options, stepMs, 'device'), `a change by ${stepMs} ms`).toBeLessThan(2);
    if (stepMs < 0) continue;
    expect(afterStep(options, stepMs, 'dropout'), `a dropout of ${stepMs} ms`).toBeLessThan(stepMs > 6 ? 2 : stepMs);
  }
});

test.each([
  ['X11; Linux x86_64', false],
  ['Windows NT 10.0; Win64; x64', true],
  ['Android 15; Mobile', true],
])('whether Firefox on %s is asked for its latency, which on Linux can freeze the tab: %s', (system, isExplicit) => {
  const device = new TestDevice({ stamps: 'firefox' });
  vi.stubGlobal('AudioContext', device.context.constructor);
  vi.stubGlobal('navigator', { userAgent: `Mozilla/5.0 (${system}; rv:153.0) Gecko/20100101 Firefox/153.0` });
  const asked = [
    vi.spyOn(device.context, 'getOutputTimestamp'),
    vi.spyOn(device.context, 'outputLatency', 'get').mockReturnValue(0.04),
  ];
  expect(Math.abs(follow(device, heardTimeOf(device), 2).at(-1))).toBeLessThan(20);
  expect(asked.map((spy) => spy.mock.calls.length > 0)).toEqual([isExplicit, isExplicit]);
});
