import { Director } from 'twopop';
import { createMixer, renderAudio } from 'twopop/audio';
import { VirtualDevice } from 'twopop/qa';
import { describe, expect, test } from 'vitest';
import { largest, timelineOf } from '../../support/play.js';
import { differenceDb, mono, tone } from '../../support/render.js';
import { random } from '../../support/signals.js';

const noise = random(3);
const FILES = {
  low: tone(220, 2, 48000, 0.7),
  high: tone(331, 2, 48000, 0.7),
  full: tone(1000, 2, 48000, 1),
  noise: mono(Array.from({ length: 96000 }, () => 0.89 * Math.sign(noise()))),
};
const load = (src) => FILES[src];
const sceneOf = (sources, fields) =>
  timelineOf({ duration: 2, tracks: sources.map((src) => ({ type: 'audio', clips: [{ src, at: 0 }] })), ...fields });
const SLOW = { dilation: [{ from: 0.5, to: 1, dilation: 4 }] };

const offline = async (timeline, options) => (await renderAudio(timeline, { load, ...options })).channels[0];

async function live(timeline, options, onFrame) {
  const device = new VirtualDevice({ record: true });
  const mixer = createMixer({ context: device.context, load, ...options });
  await mixer.preload(timeline);
  const director = new Director(timeline, { audio: mixer });
  director.warning$.subscribe(() => undefined);
  void director.play();
  let frame = 0;
  for (const now of device.frames(4)) {
    director.update(now);
    onFrame?.(frame++, device);
  }
  return device.recording.channels[0];
}

describe.each([
  ['live', live],
  ['offline', offline],
])('by default, %s', (_, play) => {
  test.each([
    ['two clips at -3 dBFS', sceneOf(['low', 'high'])],
    ['noise at -1 dBFS in slow motion', sceneOf(['noise'], SLOW)],
  ])('%s stay within full scale', async (_, timeline) => {
    expect(largest(await play(timeline, { limiter: false }))).toBeGreaterThan(1.3);
    const peak = largest(await play(timeline));
    expect([peak > 0.9, peak <= 1]).toEqual([true, true]);
  });

  test.each([
    ['in slow motion', sceneOf(['low'], SLOW)],
    ['that touches full scale', sceneOf(['full'])],
  ])('a mix %s has the same samples at the same times as with no limiter', async (_, timeline) => {
    const expected = await play(timeline, { limiter: false });
    expect(largest(expected)).toBeGreaterThan(0.6);
    expect(differenceDb(await play(timeline), expected)).toBe(-Infinity);
  });
});

test('a hot mix is limited in the same way live and offline', async () => {
  const timeline = sceneOf(['low', 'high']);
  const [heard, rendered] = [await live(timeline), await offline(timeline)];
  const start = heard.findIndex((sample) => sample !== 0) - rendered.findIndex((sample) => sample !== 0);
  expect(differenceDb(heard.subarray(start), rendered)).toBeLessThan(-120);
});

test('the mix is still limited after the worklet has failed and restarted', async () => {
  const heard = await live(sceneOf(['low', 'high']), {}, (frame, device) => frame === 30 && device.crash());
  const peak = largest(heard.subarray(48000));
  expect([peak > 0.9, peak <= 1]).toEqual([true, true]);
});

test.each([undefined, true])("the game's own sound passes before any timeline is loaded (limiter: %s)", (limiter) => {
  const device = new VirtualDevice({ record: true });
  const mixer = createMixer({ context: device.context, limiter });
  const source = device.context.createGain();
  source.process = () => source.outputs[0][0].fill(0.25);
  source.connect(mixer.input);
  device.advance(100);
  expect(device.recording.channels[0].at(-1)).toBe(0.25);
});
