import { createMixer } from 'twopop/audio';
import { expect, inject, test } from 'vitest';
import { openContext, playOnDevice, record } from '../../support/browsers/browser.js';
import { rewinds, timelineOf } from '../../support/play.js';
import { frequency, mono, tone } from '../../support/render.js';

const RATE = 48000;
const files = {
  tone: tone(440, 1),
  mark: mono([4]),
  // Every sample is its own time, so the output says which story time it is.
  clock: mono(Float32Array.from({ length: 32 * RATE }, (_, frame) => frame / RATE)),
};

async function playRecorded(timeline, onFrame) {
  const context = await openContext({ latencyHint: 'playback' });
  const mixer = createMixer({ context, load: (src) => files[src], limiter: false });
  const recording = await record(mixer.output);
  const played = await playOnDevice(timeline, { audio: mixer }, (row, director) => onFrame(row, director, context));
  return { ...played, signal: await recording() };
}

/**
 * The context time at the ear. Asking Firefox can freeze it, and WebKitGTK's answer is wrong, so in those it is a guess
 * that is good to 20 ms.
 */
function heardAt(context, ms) {
  if (inject('browser') === 'firefox') return context.currentTime - 0.03;
  if (inject('browser') === 'webkit') return context.currentTime - 0.065;
  const { contextTime, performanceTime } = context.getOutputTimestamp();
  return contextTime + (ms - performanceTime) / 1000;
}

/** The unbroken stretches of the clock file in a recording: their story times, and their context times. */
function passages(signal) {
  const found = [];
  for (let first = 0, frame = 1; frame <= signal.length; frame++) {
    if (Math.abs((signal[frame] - signal[frame - 1]) * RATE - 1) < 0.25) continue;
    if (frame - first > 0.1 * RATE)
      found.push({ from: signal[first], to: signal[frame - 1], start: first / RATE, end: frame / RATE });
    first = frame;
  }
  return found;
}

test("frames 1071 to 1078 at 0.1x last 1.2 s longer in the worklet's own output, at 440 Hz and a time scale of 0.1", async () => {
  const timeline = timelineOf({
    fps: 60,
    duration: 19.5,
    dilation: [{ from: '1071f', to: '1079f', speed: 0.1 }],
    tracks: [
      { type: 'audio', clips: [{ src: 'tone', at: 0, loop: true }] },
      { type: 'audio', clips: [17.5, 19].map((at) => ({ src: 'mark', at })) },
    ],
  });
  let hasSought = false;
  const { signal, rows, codes } = await playRecorded(timeline, (_row, director) => {
    if (!hasSought) director.seek(17);
    hasSought = true;
  });

  const before = signal.findIndex((sample) => sample > 2);
  const after = signal.findLastIndex((sample) => sample > 2);
  expect(after - before).toBe(1.5 * RATE + 1.2 * RATE);
  const spanStart = before / RATE + 0.35;
  const hz = frequency(signal, RATE, spanStart, spanStart + 80 / 60);
  console.info(`inside the span: ${hz.toFixed(4)} Hz`);
  expect(hz).toBeCloseTo(440, 2);

  const isInside = (row) => row.storyTime >= 1071 / 60 && row.storyTime < 1079 / 60;
  expect(rows.some(isInside)).toBe(true);
  expect(rows.map((row) => row.timeScale)).toEqual(rows.map((row) => (isInside(row) ? 0.1 : 1)));
  expect(codes).toEqual([]);
});

test('through a pause and a seek, the picture follows the sound, each cue played fires once, and the scene ends', async () => {
  const timeline = timelineOf({
    duration: 31.5,
    tracks: [
      { type: 'audio', clips: [{ src: 'clock', at: 0 }] },
      {
        type: 'cue',
        cues: Object.entries({ early: 0.25, jumped: 20, late: 30.5 }).map(([name, at]) => ({ name, at })),
      },
    ],
  });
  const cues = [];
  let pause;
  // Each step waits on the story or on the device, never on the page's clock, so that slow frames change nothing.
  const steps = [
    { when: () => true, act: (_row, director) => director.cue$.subscribe(({ name }) => cues.push(name)) },
    { when: (row) => row.storyTime > 1, act: (row, director) => ((pause = row), director.pause()) },
    { when: (row) => row.heard > pause.heard + 1.5, act: (_row, director) => director.resume() },
    { when: (row) => row.storyTime > pause.storyTime + 1.5, act: (_row, director) => director.seek(30) },
  ];
  const { outcome, rows, codes, signal } = await playRecorded(timeline, (row, director, context) => {
    row.heard = heardAt(context, row.raf);
    if (steps[0]?.when(row)) steps.shift().act(row, director);
  });

  expect([outcome, rows.at(-1).storyTime, cues, codes, rewinds(rows)]).toEqual([
    'finished',
    31.5,
    ['early', 'late'],
    [],
    0,
  ]);
  expect(new Set(rows.map((row) => row.driver))).toEqual(new Set(['audio']));
  expect(new Set(rows.filter((row) => row.state === 'paused').map((row) => row.storyTime))).toEqual(
    new Set([pause.storyTime]),
  );

  // A passage loses a few ms at each end to the fades.
  const near = (seconds) => expect.closeTo(seconds, 1);
  const heard = passages(signal);
  expect(heard).toMatchObject([{ from: near(0) }, { from: near(heard[0].to) }, { from: near(30), to: near(31.5) }]);
  const gap = signal.subarray((heard[0].end + 0.05) * RATE, (heard[1].start - 0.05) * RATE);
  expect(new Set(gap)).toEqual(new Set([0]));

  for (const { start, end } of heard) {
    const errors = rows
      .filter((row) => row.state === 'playing' && row.heard > start && row.heard < end)
      .map((row) => row.storyTime - signal[Math.floor(row.heard * RATE)]);
    expect(errors.sort((a, b) => a - b)[errors.length >> 1]).toEqual(near(0));
  }
});
