import fc from 'fast-check';
import { Director } from 'twopop';
import { createMixer, renderAudio } from 'twopop/audio';
import { VirtualDevice } from 'twopop/qa';
import { describe, expect, test, vi } from 'vitest';
import { InstantLimiter } from '../../../lib/audio/dsp/limiter/instant-limiter.ts';
import { largest, timelineOf } from '../../support/play.js';
import { differenceDb, mono, tone } from '../../support/render.js';
import { random } from '../../support/signals.js';
import { tonal } from '../../support/stretch-measures.js';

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

function limited(samples) {
  const copy = Float32Array.from(samples);
  new InstantLimiter(48000).process([copy]);
  return copy;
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

describe('the default limiter', () => {
  test.each([25, 60, 440, 5000])('turns a %d Hz tone that is 12 dB too hot down without distortion', (hz) => {
    expect(tonal(limited(tone(hz, 2, 48000, 4).channels[0]), 48000, [hz]).impurityDb).toBeLessThan(-70);
  });

  test.each([25, 60, 440])('does not cut the first rise of a %d Hz tone flat', (hz) => {
    const samples = limited(tone(hz, 0.1, 48000, 4).channels[0]);
    const isFull = (sample) => Math.abs(sample) >= 32767 / 32768;
    expect(samples.some((sample, i) => isFull(sample) && isFull(samples[i + 1]) && isFull(samples[i + 2]))).toBe(false);
  });

  test('leaves the sound untouched until the block of a peak, and again half a second after it', () => {
    const [samples] = tone(440, 2, 48000, 0.98).channels;
    samples[24000] = 4;
    const result = limited(samples);
    expect(differenceDb(result, samples.subarray(0, 24000 - 128))).toBe(-Infinity);
    expect(differenceDb(result.subarray(48000), samples.subarray(48000))).toBe(-Infinity);
  });

  test('gives every channel the same gain', () => {
    const channels = [0.5, 3, 0.25].map((amplitude) => tone(440, 0.2, 48000, amplitude).channels[0]);
    new InstantLimiter(48000).process(channels);
    expect(
      differenceDb(
        channels[0].map((sample) => sample * 6),
        channels[1],
      ),
    ).toBeLessThan(-120);
  });

  test('keeps any samples within full scale, and finite', () => {
    const blocks = fc.float32Array({ minLength: 1, maxLength: 600, size: 'max' });
    fc.assert(
      fc.property(blocks, (samples) => limited(samples).every((sample) => Math.abs(sample) <= 1)),
      { seed: 1 },
    );
  });
});

describe('an offline render that leaves clips out', () => {
  const crowd = (fields) =>
    timelineOf({
      duration: 0.1,
      tracks: [{ type: 'audio', name: 'crowd', clips: Array(34).fill({ src: 'low', at: 0 }), ...fields }],
    });

  test('says so on the console', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    await offline(crowd());
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/More than 32 clips.*"crowd".*1 more are left out/)]]);
  });

  test('tells onWarning instead, unless the track is muted', async () => {
    const onWarning = vi.fn();
    for (const mute of [false, true]) await offline(crowd({ mute }), { onWarning });
    expect(onWarning.mock.calls).toMatchObject([[{ code: 'too-many-voices' }]]);
  });
});
