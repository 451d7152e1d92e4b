import { createMixer } from 'twopop/audio';
import { describe, expect, test } from 'vitest';
import { openContext, playOnDevice, record } from '../../support/browsers/browser.js';
import { timelineOf } from '../../support/play.js';
import { tone } from '../../support/render.js';
import { blockMainThread, measureTone, UNBROKEN } from '../../support/steady-tone.js';

const RATE = 48000;
const HZ = 440;
const file = tone(HZ, 4);
/** The running time of the cut or the jump. It is in the middle of a block, and of a cycle. */
const MOMENT = 0.6008;
const SECONDS = 1;

const toneTrack = (clip) => ({ type: 'audio', name: 'tone', clips: [{ src: 'tone', at: 0, ...clip }] });

/** Two shots, each with a part of the tone. The second starts `gap` seconds late. */
function twoShots(gap = 0) {
  const documents = {
    a: { version: 1, duration: MOMENT, tracks: [toneTrack()] },
    b: { version: 1, duration: SECONDS - MOMENT, tracks: [toneTrack({ offset: MOMENT + gap })] },
  };
  const clips = [
    { src: 'a', at: 0 },
    { src: 'b', at: MOMENT + gap },
  ];
  return timelineOf({ tracks: [{ type: 'sequence', clips }] }, { documents, audioLengths: { tone: 4 } });
}

/** One tone, with a jump over 2 s of it, which is a whole number of cycles, and `extra` seconds more. */
const oneJump = (extra = 0) =>
  timelineOf({
    duration: SECONDS + 2 + extra,
    tracks: [toneTrack(), { type: 'jump', jumps: [{ at: MOMENT, goTo: MOMENT + 2 + extra }] }],
  });

async function playAndMeasure(timeline, blockMs = 0) {
  const context = await openContext({ latencyHint: 'playback' });
  const mixer = createMixer({ context, load: () => file });
  const recording = await record(mixer.output);
  let blocked;
  const { outcome } = await playOnDevice(timeline, { audio: mixer }, ({ storyTime }) => {
    if (blocked || blockMs === 0 || storyTime < 0.1) return;
    blocked = { from: context.currentTime };
    // However slow the device is, the block lasts until the moment has been rendered.
    do blockMainThread(blockMs);
    while (context.currentTime < blocked.from + MOMENT - storyTime);
    blocked.to = context.currentTime;
  });
  const measured = measureTone(await recording(), { hz: HZ, seconds: SECONDS - 0.01 });
  expect([outcome, measured.amplitude]).toEqual(['finished', expect.closeTo(0.5, 3)]);
  console.info(`error ${(20 * Math.log10(measured.error)).toFixed(1)} dB at ${measured.errorAt.toFixed(4)} s`);
  return { ...measured, blocked, momentAt: measured.onset / RATE + MOMENT };
}

describe.each([
  ['a shot boundary', twoShots],
  ['a jump', oneJump],
])('across %s', (_, timeline) => {
  test('a steady tone has no gap or click', async () => {
    expect((await playAndMeasure(timeline())).error).toBeLessThan(UNBROKEN);
  });

  test('it has none with the main thread blocked for 500 ms or more at that moment', async () => {
    const { error, blocked, momentAt } = await playAndMeasure(timeline(), 500);
    expect(blocked.to).toBeGreaterThan(momentAt);
    expect(error).toBeLessThan(UNBROKEN);
  });
});

test.each([
  ['a gap of 1 ms between two shots', () => twoShots(0.001)],
  ['a jump that lands one sample late', () => oneJump(1 / RATE)],
])('the measure finds %s', async (_, timeline) => {
  const { error, errorAt } = await playAndMeasure(timeline());
  expect(error).toBeGreaterThan(50 * UNBROKEN);
  expect(errorAt).toBeGreaterThan(MOMENT - 0.001);
});
