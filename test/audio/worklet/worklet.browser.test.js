// These tests draw a frame only after the device has advanced, so they also pass on a busy machine.
import { createMixer, decodeAudio, loadTimeline, renderAudio } from 'twopop/audio';
import { expect, test } from 'vitest';
import { openContext, playOnDevice, record } from '../../support/browsers/browser.js';
import { timelineOf } from '../../support/play.js';
import { differenceDb, frequency, tone, wavBytes } from '../../support/render.js';

const RATE = 48000;
const track = (src) => ({ type: 'audio', clips: [{ src, at: 0 }] });

async function playRecorded(timeline, load) {
  const mixer = createMixer({ context: await openContext({ latencyHint: 'playback' }), load });
  const recording = await record(mixer.output);
  const played = await playOnDevice(timeline, { audio: mixer });
  return { ...played, signal: await recording() };
}

test('a real worklet plays slow motion as renderAudio renders it, to -120 dB', async () => {
  const load = () => tone(440, 0.3);
  const timeline = timelineOf({ duration: 0.4, dilation: [{ from: 0.1, to: 0.2, dilation: 4 }], tracks: [track('a')] });
  const { signal, outcome, codes } = await playRecorded(timeline, load);
  const [expected] = (await renderAudio(timeline, { load })).channels;
  const start = signal.findIndex(Boolean) - expected.findIndex(Boolean);
  expect([outcome, codes]).toEqual(['finished', []]);
  expect(differenceDb(signal.subarray(start), expected)).toBeLessThan(-120);
});

test('a file is fetched from beside its document, decoded at its own rate, and measured', async () => {
  const bytes = wavBytes(tone(440, 0.5, 22050));
  const decoded = await decodeAudio(bytes);
  expect([decoded.sampleRate, decoded.channels[0].length, bytes.length]).toEqual([22050, 11025, 22094]);
  const document = JSON.stringify({ version: 1, tracks: [track(URL.createObjectURL(new Blob([bytes])))] });
  const timeline = await loadTimeline(URL.createObjectURL(new Blob([`// A comment.\n${document}`])));
  const { signal, codes } = await playRecorded(timeline);
  const start = signal.findIndex(Boolean) / RATE;
  expect([timeline.duration, codes]).toEqual([0.5, []]);
  expect(frequency(signal, RATE, start + 0.05, start + 0.45)).toBeCloseTo(440, 2);
});
