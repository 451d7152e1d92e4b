import { polledClock } from 'twopop';
import { createMixer, decodeAudio } from 'twopop/audio';
import { expect, inject, test } from 'vitest';
import { commands } from 'vitest/browser';
import { openContext, playThrough, record } from '../../support/browsers/browser.js';
import { largest, rewinds, timelineOf } from '../../support/play.js';
import { differenceDb, mono, tone } from '../../support/render.js';
import * as reference from './reference-soundtrack.js';

const RATE = 48000;
const track = (src, fields, clip) => ({ type: 'audio', name: src, clips: [{ src, at: 0, ...clip }], ...fields });
const files = { tone: tone(440, 1), one: mono(Array(480).fill(1)) };
const load = (src) => files[src];

async function playRecorded(timeline, mixerOptions, onFrame) {
  const mixer = createMixer({ context: await openContext({ latencyHint: 'playback' }), load, ...mixerOptions });
  const recording = await record(mixer.output);
  const played = await playThrough(timeline, { audio: mixer }, (row, director) => onFrame?.(row, mixer, director));
  return { ...played, signal: await recording() };
}

test.each([false, true, undefined])(
  'the worklet plays what Node renders, to -120 dB (limiter: %s)',
  async (limiter) => {
    const { signal } = await playRecorded(reference.timeline, { load: reference.load, limiter });
    const expected = await commands.renderInNode({ limiter });
    // The last few ms differ by design: live, the limiter sees the fade past the end.
    const difference = differenceDb(
      signal.subarray(signal.findIndex((sample) => sample > 0.5)),
      expected.slice(0, -256),
    );
    console.info(`worklet against Node: ${difference.toFixed(0)} dB`);
    expect(difference).toBeLessThan(-120);
    expect([largest(signal) < 0.9, largest(signal) <= 1]).toEqual([limiter === true, limiter !== false]);
  },
);

test('a live change is in the sound within 60 ms of the audio thread hearing of it, and the picture stays in step', async () => {
  // As tape, a file whose samples are their own time says which story time each frame of the output is.
  files.clock = mono(Float32Array.from({ length: 6 * RATE }, (_, frame) => frame / RATE));
  files.silence = mono([0]);
  const timeline = timelineOf({ duration: 1.5, tracks: [track('clock', { mode: 'varispeed' }), track('silence')] });
  let asked;
  const { signal, rows } = await playRecorded(timeline, { limiter: false }, (row, { context }, director) => {
    const { contextTime, performanceTime } = context.getOutputTimestamp();
    row.heard = contextTime + (row.raf - performanceTime) / 1000;
    if (row.storyTime < 0.5 || asked) return;
    director.setDilation(4);
    // The audio thread may be in the middle of a buffer, and reads its messages after that.
    asked = { at: context.currentTime, buffer: context.baseLatency };
  });
  const from = Math.round(asked.at * RATE);
  const delay = signal.subarray(from).findIndex((sample, i) => (signal[from + i + 96] - sample) * RATE < 25) / RATE;
  const errors = rows
    .filter((row) => row.timeScale === 0.25)
    .map((row) => 4000 * Math.abs(row.storyTime - signal[Math.round(row.heard * RATE)]));
  const median = errors.sort((a, b) => a - b)[errors.length >> 1];
  console.info(
    `live change: rendered ${(1000 * delay).toFixed(1)} ms after currentTime; picture within ${median.toFixed(2)} ms`,
  );
  expect(delay).toSatisfy((seconds) => seconds > 0 && seconds < 0.06 + asked.buffer);
  expect(median).toBeLessThan(2);
});

test('an RTPC moves any AudioParam in time with the sound, and gives it back afterwards', async () => {
  const context = await openContext({ latencyHint: 'playback' });
  const send = new GainNode(context, { gain: 0.25 });
  const mixer = createMixer({ context, load, audioParams: { send: send.gain } });
  const source = new ConstantSourceNode(context);
  source.connect(send);
  source.start();
  const recording = await record(send);
  const atRest = () => expect.poll(async () => (await recording()).at(-1), { timeout: 30_000 }).toBe(0.25);
  // Or the recorder's first block could be the mixer's first too.
  await atRest();
  const curve = [
    { x: 1, y: 0.5 },
    { x: 4, y: 0.75 },
  ];
  const rtpcs = [{ name: 'dilation', controls: [{ target: 'send', curve }] }];
  await playThrough(timelineOf({ duration: 0.6, dilation: [{ from: 0.3, to: 0.4, dilation: 4 }], rtpcs }), {
    audio: mixer,
  });
  await atRest();

  const signal = await recording();
  const start = signal.indexOf(0.5);
  expect([signal[start - 1], ...[0.29, 0.6, 0.9].map((time) => signal[start + Math.round(time * RATE)])]).toEqual([
    0.25, 0.5, 0.75, 0.5,
  ]);
});

test('mute and solo work during play, without a click', async () => {
  const timeline = timelineOf({
    duration: 3,
    tracks: [-20, -40].map((gainDb, i) => track('one', { name: 'ab'[i], gainDb }, { loop: true })),
  });
  const steps = [
    (mixer) => (mixer.stem('a').mute = true),
    (mixer) => Object.assign(mixer.stem('a'), { mute: false, solo: true }),
  ];
  let changedAt;
  const { signal } = await playRecorded(timeline, {}, (row, mixer) => {
    if (row.state !== 'playing') return;
    changedAt ??= mixer.context.currentTime;
    if (mixer.context.currentTime < changedAt + 0.4) return;
    changedAt = mixer.context.currentTime;
    steps.shift()?.(mixer);
  });
  const body = signal.subarray(signal.findIndex(Boolean), signal.findLastIndex(Boolean));
  const plateaus = body.filter((sample, i) => i % 4800 === 0 && Math.abs(sample - body[i + 4800]) < 1e-6);
  expect([...new Set(Array.from(plateaus, (level) => level.toFixed(4)))]).toEqual(['0.1100', '0.0100', '0.1000']);
  expect(largest(body.slice(1).map((sample, i) => sample - body[i]))).toBeLessThan(0.001);
});

test.runIf(inject('hasCorpus')).each(['flac', 'mp3', 'ogg'])(
  'real speech as %s is decoded at its own 16 kHz',
  async (extension) => {
    const { sampleRate, channels } = await decodeAudio(
      await (await fetch(`/corpus/derived/austen-0870.${extension}`)).arrayBuffer(),
    );
    expect([sampleRate, channels[0].length / sampleRate]).toEqual([16000, expect.closeTo(7.1, 1)]);
  },
);

test('a context suspended in mid-line plays nothing stale when it resumes', async () => {
  files.clock = mono(Float32Array.from({ length: 6 * RATE }, (_, frame) => frame / RATE));
  let suspendedAt;
  let resumedAt;
  const { signal, rows, codes } = await playRecorded(
    timelineOf({ duration: 5, tracks: [track('clock')] }),
    { limiter: false },
    (row, { context }) => {
      if (row.storyTime > 0.5 && !suspendedAt) suspendedAt = context.suspend();
      if (row.storyTime < 2 || resumedAt !== undefined || row.driver !== 'fallback') return;
      resumedAt = context.currentTime;
      context.resume();
    },
  );
  const returned = signal.subarray(Math.round(resumedAt * RATE)).filter(Boolean);
  expect(returned[300]).toBeGreaterThan(2);
  expect([rows.at(-2).driver, rewinds(rows), codes]).toEqual(['audio', 0, ['audio-suspended']]);
});

test.each([
  ['no audio', 'tone', () => undefined, /no audio source/],
  ['a 404', '/faulty/missing.wav', () => createMixer(), /missing\.wav" could not be fetched: the server answered 404/],
  ['undecodable bytes', '/faulty/garbage.wav', () => createMixer(), /garbage\.wav" could not be decoded/],
  [
    'a worklet that cannot load',
    'tone',
    () => createMixer({ load, workletUrl: '/faulty/worklet.js' }),
    /the worklet did not load/,
  ],
  [
    'a position of -1 from half-way',
    'tone',
    (elapsed) => polledClock({ positionMs: () => (elapsed() < 500 ? elapsed() : -1) }),
    /no position/,
  ],
])(
  'with %s, the cinematic finishes at most audioTimeout late, with one warning that names the cause',
  async (name, src, source, cause) => {
    let startMs;
    const audio = source(() => performance.now() - (startMs ??= performance.now()));
    const { outcome, rows, warnings } = await playThrough(timelineOf({ duration: 1, tracks: [track(src)] }), { audio });
    audio?.dispose?.();
    console.info(`${name}: ${(rows.at(-1).raf - rows[0].raf - 1000).toFixed(0)} ms late`);
    expect(outcome).toBe('finished');
    // Counted in the frames' own timestamps, so this holds however slow they are.
    expect(rows.at(-2).raf - rows[0].raf).toBeLessThan(1000 + 2000);
    expect(warnings.map((warning) => warning.message)).toEqual([expect.stringMatching(cause)]);
  },
);
