import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { expect, test } from 'vitest';
import { openContext, record } from '../../../support/browsers/browser.js';
import { timelineOf } from '../../../support/play.js';
import { mono, tone } from '../../../support/render.js';
import { blockMainThread, measureTone, UNBROKEN } from '../../../support/steady-tone.js';

const RATE = 48000;
const HZ = 440;
/** The join is in the middle of a block, and in the middle of a cycle. */
const JOIN = 0.803;
const files = { tone: tone(HZ, 2), mark: mono([4]) };

/**
 * Plays two cinematics that hold one tone, and records them. The tone is on one stem, and a mark on another stem shows
 * the first sample of each cinematic.
 */
async function playBoth({ isJoined = true, blockMs = 0, delays = [0, 0], carryOn = false }) {
  const context = await openContext({ latencyHint: 'playback' });
  const mixer = createMixer({ context, load: (src) => files[src], limiter: false });
  const directors = [];
  for (const [index, offset] of [0, carryOn ? 0 : JOIN].entries()) {
    const tracks = [
      { type: 'audio', name: 'tone', carryOn, clips: [{ src: 'tone', at: 0, offset }] },
      { type: 'audio', name: 'mark', clips: [{ src: 'mark', at: 0 }] },
    ];
    const timeline = timelineOf({ duration: JOIN, tracks });
    await mixer.preload(timeline);
    directors.push(new Director(timeline, { audio: mixer, audioTimeout: 60, waitForAudio: true }));
    // This is how the Tone.js adapter delays the output.
    directors[index].observe({ onPlay: (playback) => mixer.planOf(playback).follow(delays[index], () => undefined) });
  }
  const recording = await record(mixer.stem('tone').output, mixer.stem('mark').output);
  const [first, second] = directors;
  const finished = first.play();
  if (isJoined) void second.play({ after: first });
  else void finished.then(() => second.play());

  while (second.state !== 'finished') {
    const now = await new Promise(requestAnimationFrame);
    for (const director of directors) director.update(now);
    if (first.storyTime < JOIN - 0.3 || blockMs === 0) continue;
    blockMainThread(blockMs);
    blockMs = 0;
  }
  const [signal, marks] = await recording();
  const [start, join] = [marks.findIndex((sample) => sample > 2), marks.findLastIndex((sample) => sample > 2)];
  const { error } = measureTone(signal, { hz: HZ, seconds: 2 * JOIN - 0.1 });
  const gap = join - start - Math.round(JOIN * RATE);
  console.info(`gap: ${gap} samples; largest error: ${error.toExponential(1)} of the amplitude`);
  return { gap, error };
}

test.each([
  ['', {}],
  [', with the main thread blocked for 500 ms', { blockMs: 500 }],
  [', when only the second output is delayed', { delays: [0, 0.05] }],
  [', on a carryOn track, with the main thread blocked', { carryOn: true, blockMs: 500, delays: [0.03, 0] }],
])('a steady tone has no gap or click across play({ after })%s', async (_, settings) => {
  const { gap, error } = await playBoth(settings);
  expect(gap).toBe(0);
  expect(error).toBeLessThan(UNBROKEN);
});

test('the same measure finds a gap if the second play is started when the first has finished', async () => {
  const { gap, error } = await playBoth({ isJoined: false, blockMs: 500 });
  expect(gap).toBeGreaterThan(0);
  expect(error).toBeGreaterThan(0.5);
});
