import { createMixer } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { largest, rig, timelineOf } from '../../support/play.js';
import { render } from '../../support/render.js';
import { dialogue, steady, waitTrack } from '../../support/scripts.js';
import { clockFile, TestDevice } from '../../support/virtual-device.js';

const RATE = 8000;
const FILES = { clock: clockFile(40), one: steady(1), short: steady(0.1) };

/** Plays one track with a wait, draws no frames for `seconds`, releases it and plays on. Times are from the first sample. */
async function through(track, { wait = { at: 1 }, seconds = 4, mixing, during, ...fields } = {}) {
  const device = new TestDevice();
  const audio = createMixer({ context: device.context, load: (src) => FILES[src], limiter: false, ...mixing });
  const tracks = [{ type: 'audio', ...track }, waitTrack({ name: 'go', ...wait }), ...(fields.tracks ?? [])];
  const timeline = timelineOf({ duration: 3, ...fields, tracks });
  await audio.preload(timeline);
  const play = rig(timeline, { audio }, device);
  const start = Math.round(device.context.currentTime * RATE);
  play.start().run(0.2);
  play.step(1000 * (seconds - 0.2));
  play.step(0);
  during?.(play);
  const released = Math.round(device.context.currentTime * RATE) - start;
  play.director.release();
  play.finish();
  expect(play.warnings).toEqual([]);
  const output = device.output.slice(start);
  return {
    output,
    released,
    at: (time) => output[Math.round(time * RATE)],
    onset: output.findIndex((sample) => sample !== 0),
  };
}

describe.each(['stretch', 'varispeed'])('a %s stem', (mode) => {
  test('stops on the sample with no frames drawn, and goes on from there', async () => {
    const { output, released } = await through({ mode, clips: [{ src: 'clock', at: 0 }] });
    expect(output[RATE - 50]).toBeCloseTo(1 - 50 / RATE, 6);
    expect(largest(output.slice(RATE - 1, released))).toBe(0);
    expect(output[released + 800]).toBeCloseTo(1.1, 6);
    // Both ends are faded.
    expect(largest(output.slice(1, released + 800).map((sample, i) => sample - output[i]))).toBeLessThan(0.03);
  });
});

test.each(['stretch', 'varispeed', 'trigger', 'realtime'])(
  "on a %s stem, a clip at a wait's time starts on the release, with its attack",
  async (mode) => {
    const { output, onset, released } = await through({ mode, clips: [{ src: 'short', at: 1 }] });
    expect(onset - released).toBeGreaterThanOrEqual(0);
    expect(onset - released).toBeLessThanOrEqual(2);
    expect(output.filter((sample) => sample !== 0)).toEqual(Array(800).fill(1));
  },
);

test.each([
  ['', undefined],
  [' in a pause', ({ director, run }) => (director.pause(), run(0.2), director.release(), run(0.2), director.resume())],
])('a trigger at a wait in slow motion fires once it is released%s, however its time rounds', async (_, during) => {
  const at = 0.25 + 0.4 / RATE;
  const { output, onset, released } = await through(
    { mode: 'trigger', clips: [{ src: 'short', at }] },
    { wait: { at }, duration: 0.4, dilation: [{ at: 0, dilation: 10 }], during },
  );
  expect(onset).toBeGreaterThanOrEqual(released);
  expect(output.filter((sample) => sample > 0.5).length).toBeGreaterThan(750);
});

test.each([0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8])(
  'a hitch during a wait in slow motion is no stall, however its time, %d, rounds',
  async (at) => {
    const during = ({ step }) => expect(step(4000)).toMatchObject({ state: 'waiting', driver: 'audio' });
    await through(
      { mode: 'varispeed', clips: [{ src: 'clock', at: 0 }] },
      { wait: { at }, duration: 1, dilation: [{ from: 0.4, to: 0.9, speed: 0.3 }], during },
    );
  },
);

test('a trigger that is sounding rings on through a wait and its release', async () => {
  const { output } = await through({ mode: 'trigger', clips: [{ src: 'clock', at: 0.5 }] });
  expect(largest(output.slice(RATE / 2, 5.5 * RATE).map((sample, i) => sample - i / RATE))).toBeLessThan(1e-6);
});

describe.each([
  ['a point', { at: 1 }],
  ['a range', { at: 0.5, to: 1 }],
])('at %s, a real-time stem', (_, wait) => {
  const realtime = (...clips) => ({ mode: 'realtime', clips });
  /** The seconds by which the story is late after the release. A range plays out its pass. */
  const lateness = (released) => (wait.to ? Math.ceil(2 * (released / RATE)) / 2 : released / RATE) - 1;

  test.each([Infinity, 5])('plays on unbroken, with streamAbove %d', async (streamAbove) => {
    const { output } = await through(realtime({ src: 'clock', at: 0 }), {
      wait,
      seconds: 20.2,
      mixing: { streamAbove },
    });
    const start = Math.round(RATE * (1 - output[RATE]));
    expect(largest(output.slice(start + 100, 22 * RATE).map((sample, i) => sample - (i + 100) / RATE))).toBeLessThan(
      1e-4,
    );
  });

  test('keeps its place in the story when its worklet is started again', async () => {
    const clips = [
      { src: 'one', at: 0, loop: true, fadeOut: 1 },
      { src: 'short', at: 1.5 },
    ];
    const during = ({ clock, run, warnings }) => (clock.crash(), run(0.5), warnings.pop());
    const { at, output, released } = await through(realtime(...clips), { wait, seconds: 6.2, during });
    expect(at(released / RATE)).toBe(1);
    expect(output.findIndex((sample) => sample > 1.5) / RATE).toBeCloseTo(lateness(released) + 1.5, 2);
  });

  test('keeps its later clips and its fade at their places in the story', async () => {
    const clips = [
      { src: 'one', at: 0, loop: true, fadeOut: 1 },
      { src: 'short', at: 1.5 },
    ];
    const { at, output, released } = await through(realtime(...clips), { wait, seconds: 10.2 });
    const late = lateness(released);
    expect([at(9), at(late + 1.9), at(late + 2.5)]).toEqual([1, 1, expect.closeTo(0.5, 2)]);
    expect(output.findIndex((sample) => sample > 1.5) / RATE).toBeCloseTo(late + 1.5, 2);
  });
});

test('a stream stays ready through a long wait', async () => {
  const { output, released } = await through(
    { clips: [{ src: 'clock', at: 0 }] },
    { seconds: 30, mixing: { streamAbove: 5 } },
  );
  expect(output[released + 800]).toBeCloseTo(1.1, 2);
});

test('music that is ducked comes back up during a wait', async () => {
  const music = { mode: 'realtime', duck: { depthDb: -20 }, clips: [{ src: 'one', at: 0, loop: true }] };
  const tracks = [dialogue([{ at: 0.5, duration: 2, text: 'Well?' }])];
  const { at, released } = await through(music, { tracks });
  expect([0.9, 2, released / RATE + 0.2].map(at)).toEqual([expect.closeTo(0.1, 4), 1, expect.closeTo(0.1, 4)]);
});

test('and stays up in a range that starts where a line ends', async () => {
  const music = { mode: 'realtime', duck: true, clips: [{ src: 'one', at: 0, loop: true }] };
  const tracks = [dialogue([0.5, 2].map((at) => ({ at, duration: 0.5, text: 'Well?' })))];
  const { output } = await through(music, { tracks, wait: { at: 1, to: 2 }, seconds: 4.5 });
  expect(Math.min(...output.slice(2 * RATE, 4.4 * RATE))).toBe(1);
});

test('an offline render takes every wait as released', async () => {
  const tracks = [
    { type: 'audio', mode: 'realtime', clips: [{ src: 'one', at: 0.5 }] },
    { type: 'audio', clips: [{ src: 'one', at: 0.75 }] },
  ];
  const plain = await render({ tracks }, FILES, { sampleRate: RATE });
  expect(await render({ tracks: [...tracks, waitTrack({ name: 'go', at: 1 })] }, FILES, { sampleRate: RATE })).toEqual(
    plain,
  );
});
