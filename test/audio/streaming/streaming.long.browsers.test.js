import workerCode from 'virtual:worker-code';
import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openContext, pacedBy, playThrough, record } from '../../support/browsers/browser.js';
import { longFileBytes, PERIOD, RATE, sizeOf } from '../../support/long-file.js';
import { rewinds, timelineOf } from '../../support/play.js';

const timelineWith = (src, duration) => timelineOf({ duration, tracks: [{ type: 'audio', clips: [{ src, at: 0 }] }] });

/** The unbroken stretches of a long file in a recording, in seconds of the file. */
function passages(left, right) {
  const frameAt = (i) => Math.round(right[i] * 32768) * PERIOD + Math.round(left[i] * 32768) - 1;
  const found = [];
  for (let first = 0, i = 1; i <= left.length; i++) {
    if (frameAt(i) === frameAt(i - 1) + 1) continue;
    if (i - first > 0.05 * RATE) found.push({ from: frameAt(first) / RATE, to: frameAt(i - 1) / RATE });
    first = i;
  }
  return found;
}

/**
 * Plays a timeline, and takes each step in turn at the first frame that its `when` accepts. The frames wait for the
 * device, because WebKitGTK's audio thread has no priority and stands still on a busy machine.
 */
async function play(timeline, { steps = [], mixing, ...options } = {}) {
  const context = await openContext({ latencyHint: 'playback' });
  const mixer = createMixer({ context, ...mixing });
  onTestFinished(() => mixer.dispose());
  const splitter = mixer.output.connect(context.createChannelSplitter(2));
  const right = splitter.connect(context.createGain(), 1);
  const recordings = await record(mixer.output, right);
  const takeStep = (row, director) => steps[0]?.[0](row) && steps.shift()[1](director);
  const played = await playThrough(
    timeline,
    { audio: mixer, audioTimeout: 30, ...options },
    takeStep,
    pacedBy(context),
  );
  return { ...played, heard: passages(...(await recordings())) };
}

const past = (seconds) => (row) => row.storyTime > seconds;
const near = (seconds) => expect.closeTo(seconds, 1);
const stop = (director) => director.stop();

test('an hour-long file plays every sample in order, through a seek and 3 s with the main thread blocked', async () => {
  const block = () => {
    for (const until = performance.now() + 3000; performance.now() < until;);
  };
  const steps = [
    [past(0.5), (director) => director.seek(3590)],
    [past(3591), block],
  ];
  const { heard, codes, outcome, rows } = await play(timelineWith('/long/3600.wav', 3598), { steps });
  expect(heard).toMatchObject([{ from: near(0) }, { from: near(3590), to: near(3598) }]);
  expect([outcome, codes, new Set(rows.map((row) => row.driver))]).toEqual(['finished', [], new Set(['audio'])]);
});

test('while the server is down the picture goes on alone, and the sound joins it when the server is back', async () => {
  const outage = crypto.randomUUID();
  const steps = [
    [past(0.3), (director) => director.seek(200)],
    [past(200.5), () => fetch(`/long/mend?outage=${outage}`)],
  ];
  const timeline = timelineWith(`/long/600.wav?status=503&outage=${outage}`, 208);
  const { heard, codes, rows } = await play(timeline, { steps, audioTimeout: 5 });
  expect(heard).toMatchObject([{ from: near(0) }, { to: near(208) }]);
  expect(heard[1].from).toBeGreaterThan(200.5);
  expect([codes, rewinds(rows), rows.at(-1).driver]).toEqual([['audio-starved'], 0, 'audio']);
});

test('a seek does not wait for the one before it, which is still waiting for the server', async () => {
  let frames = 0;
  const steps = [
    [past(0.3), (director) => director.seek(200)],
    [() => ++frames > 5, (director) => director.seek(50)],
    [(row) => row.storyTime > 50.5, stop],
  ];
  const { heard } = await play(timelineWith(`/long/600.wav?status=503&outage=${crypto.randomUUID()}`, 600), { steps });
  expect(heard).toMatchObject([{ from: near(0) }, { from: near(50) }]);
});

test('a file that is taken away in mid-play is a warning and a silence, and the scene goes on', async () => {
  const timeline = timelineWith(`/long/600.wav?status=404&outage=${crypto.randomUUID()}`, 201);
  const { heard, warnings, outcome } = await play(timeline, { steps: [[past(0.3), (director) => director.seek(200)]] });
  expect([heard.length, outcome]).toEqual([1, 'finished']);
  expect(warnings).toMatchObject([{ code: 'decode-failed', message: expect.stringMatching(/600\.wav.*404/) }]);
});

test.each([
  ['a server with no ranges', '?ranges=no', () => ({}), /fetched whole.*range requests/],
  ['no workers', '', () => void vi.stubGlobal('Worker', undefined), /decoded whole.*no workers/],
  ['a worker that does not load', '', () => ({ workerUrl: '/faulty/worker.js' }), /decoded whole.*twopop\/worker\.js/],
])('with %s, a long file still plays, and a warning says why it was slow', async (_, query, setUp, reason) => {
  onTestFinished(() => vi.unstubAllGlobals());
  const steps = [
    [() => true, (director) => director.seek(12)],
    [past(12.5), stop],
  ];
  const mixing = { streamAbove: 10, ...setUp() };
  const { heard, warnings } = await play(timelineWith(`/long/20.wav${query}`, 20), { steps, mixing });
  expect(heard.at(-1).from).toEqual(near(12));
  expect(warnings).toMatchObject([{ code: 'not-streamed', message: expect.stringMatching(reason) }]);
});

test.each(['opus.ogg', 'gapless.m4a'])('with no WebCodecs, %s is streamed, and plays to its end', async (name) => {
  const workerUrl = URL.createObjectURL(
    new Blob([`delete self.AudioDecoder;${workerCode}`], { type: 'text/javascript' }),
  );
  const mixer = createMixer({ context: await openContext({ latencyHint: 'playback' }), workerUrl, streamAbove: 1 });
  onTestFinished(() => mixer.dispose());
  const recording = await record(mixer.output);
  const options = { audio: mixer, audioTimeout: 30 };
  const { codes, outcome } = await playThrough(
    timelineWith(`/files/${name}`, 3),
    options,
    undefined,
    pacedBy(mixer.context),
  );
  expect([codes, outcome]).toEqual([[], 'finished']);
  const signal = await recording();
  const isClick = (sample) => sample > 0.35;
  expect((signal.findLastIndex(isClick) - signal.findIndex(isClick)) / mixer.context.sampleRate).toBeCloseTo(2, 2);
});

test.each(['opus.ogg', 'opus.webm', 'index-first.m4a', 'gapless.mp3', 'sound.flac'])(
  '%s is reported if it is streamed and cut short',
  async (name) => {
    const mixer = createMixer({ context: await openContext(), streamAbove: 1 });
    onTestFinished(() => mixer.dispose());
    expect(await mixer.preload(timelineWith(`/files/${name}?share=1`, 3))).toEqual([]);
    expect(await mixer.preload(timelineWith(`/files/${name}?share=0.8`, 3))).toMatchObject([
      { code: 'decode-failed', message: expect.stringContaining('cut short') },
    ]);
  },
);

test('bytes from "load" are streamed too', async () => {
  const decoded = vi.spyOn(BaseAudioContext.prototype, 'decodeAudioData');
  onTestFinished(() => decoded.mockRestore());
  const load = () => new Blob([longFileBytes(70, 0, sizeOf(70))]);
  const { heard, codes } = await play(timelineWith('bundled', 1), { mixing: { load } });
  expect([heard, codes, decoded.mock.calls]).toEqual([[{ from: near(0), to: near(1) }], [], []]);
});

test('a mouth moves in the middle of an hour-long file, long before all of that has been read', async () => {
  const mixer = createMixer({ context: await openContext() });
  onTestFinished(() => mixer.dispose());
  const voice = { type: 'audio', name: 'voice', clips: [{ src: '/long/3600.wav', at: 0 }] };
  const timeline = timelineOf({ duration: 3600, tracks: [voice, { type: 'mouth', stem: 'voice', target: 'jaw' }] });
  const bind = { jaw: 0 };
  const director = new Director(timeline, { audio: mixer, bind });
  // The file is a saw, and only its edges are loud.
  director.seek((Math.round((3000 * RATE) / PERIOD) * PERIOD) / RATE);
  await expect.poll(() => (director.update(0), bind.jaw), { timeout: 60_000 }).toBeGreaterThan(0.5);
  expect(timeline.levels.get('/long/3600.wav').openings[2900 * 200]).toBeNaN();
});
