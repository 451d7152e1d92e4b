import { Director } from 'twopop';
import { createMixer, loadTimeline } from 'twopop/audio';
import { writeWav } from 'twopop/formats';
import { expect, test } from 'vitest';
import { flakyServer, networkClock } from '../../support/flaky-server.js';
import { TestDevice } from '../../support/virtual-device.js';
import { streamInProcess } from '../../support/worker-in-process.js';

const RATE = 8000;
const ROUNDS = 100;
const FLAKY_PLAYS = 4;
const ROUNDS_PER_MIXER = 5;
/** The music is longer than this, and the lines are shorter. */
const STREAM_ABOVE = 1.5;
const FRAME_SECONDS = 0.1;
/** The starts and ends of sounds may be faded. */
const FADE_FRAMES = 0.01 * RATE;
const FAULTS = ['silence', 'stall', 'reset', 'short', 'cut', 'noRanges', 'compressed', 500, 503, 429];

const lines = [
  { id: 'first', at: 0, text: 'One', audio: 'first.wav' },
  { at: 'first.end', text: 'Two', audio: 'second.wav' },
];
const DOCUMENT = JSON.stringify({
  version: 1,
  tracks: [
    { type: 'dialogue', mode: 'varispeed', lines },
    { type: 'audio', mode: 'varispeed', clips: [{ src: 'music.wav', at: 0 }] },
  ],
});

/** The Lehmer generator, from 0 to 1. */
function seeded(seed) {
  let state = [...String(seed)].reduce((sum, letter) => (sum * 16807 + letter.charCodeAt(0)) % 2147483647, 1);
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** New takes of other lengths, as noise that is never 0. The lines are on the left, and the music is on the right. */
function recordTakes(random) {
  const noise = (least, most) =>
    Float32Array.from({ length: Math.round((least + (most - least) * random()) * RATE) }, () => 0.1 + 0.5 * random());
  const wav = (samples, side) => {
    const channels = [0, 1].map((channel) => (channel === side ? samples : new Float32Array(samples.length)));
    return writeWav({ sampleRate: RATE, channels }, { depth: 'float' });
  };
  const [first, second, music] = [noise(0.3, 1.4), noise(0.3, 1.4), noise(2.2, 2.6)];
  const ends = [first.length, first.length + second.length];
  return {
    files: { 'first.wav': wav(first, 0), 'second.wav': wav(second, 0), 'music.wav': wav(music, 1) },
    times: [...ends, Math.max(ends[1], music.length)],
    parts: [
      { side: 0, at: 0, samples: first },
      { side: 0, at: first.length, samples: second },
      { side: 1, at: 0, samples: music },
    ],
  };
}

/** The ends of the lines and of the timeline, in frames. */
const timesOf = ({ lines, duration }) =>
  [...lines.map(({ end }) => end), duration].map((time) => Math.round(time * RATE));

function countWrongSamples(channels, from, parts) {
  const start = channels[1].indexOf(parts[2].samples[FADE_FRAMES], from) - FADE_FRAMES;
  let wrong = 0;
  for (const { side, at, samples } of parts) {
    for (let i = FADE_FRAMES; i < samples.length - FADE_FRAMES; i++)
      if (!(Math.abs(channels[side][start + at + i] - samples[i]) < 1e-4)) wrong++;
  }
  return wrong;
}

test('in 500 plays from a flaky server none hangs, none keeps a wrong length, and a recovery brings all the sound back', async () => {
  const server = await flakyServer({ 'scene.json': DOCUMENT });
  const clock = networkClock(server);
  const seen = { faults: new Set(), plays: 0, guessedLoads: 0, failedLoads: 0, warnedPlays: 0, ranges: 0 };
  let device, mixer, options;

  async function play(director) {
    const start = clock.seconds;
    const codes = [];
    const subscription = director.warning$.subscribe(({ code }) => codes.push(code));
    void director.play();
    while (director.state !== 'finished') {
      expect(clock.seconds - start).toBeLessThan(10);
      await clock.pass(FRAME_SECONDS);
      director.update(device.advance(1000 * FRAME_SECONDS));
    }
    device.advance(200);
    subscription.unsubscribe();
    seen.plays++;
    return codes;
  }

  for (let round = 0; round < ROUNDS; round++) {
    if (round % ROUNDS_PER_MIXER === 0) {
      mixer?.dispose();
      device = new TestDevice();
      options = { streamAbove: STREAM_ABOVE, ...streamInProcess(device) };
      mixer = createMixer({ context: device.context, ...options });
    }
    const random = seeded(`round ${round}`);
    const { files, times, parts } = recordTakes(random);
    Object.assign(server.files, files);
    // Each file has faults of its own, so that the order in which requests arrive changes nothing.
    const chooserOf = (name) => {
      const next = seeded(`${name} ${round}`);
      const rate = name === 'scene.json' ? 0.6 : [0.3, 0.7, 0.95, 1][Math.floor(4 * next())];
      const lasting = next() < 0.4 ? FAULTS[Math.floor(next() * FAULTS.length)] : undefined;
      return () => {
        if (next() >= rate) return 'whole';
        const fault = lasting ?? FAULTS[Math.floor(next() * FAULTS.length)];
        seen.faults.add(fault);
        return [fault, next()];
      };
    };
    const choosers = Object.fromEntries(Object.keys(server.files).map((name) => [name, chooserOf(name)]));
    server.choose = (name) => choosers[name]();

    let timeline;
    while (!timeline) {
      const loading = loadTimeline(`${server.baseUrl}scene.json`, options).catch(() => void seen.failedLoads++);
      timeline = await clock.until(loading, 50);
    }
    if (timeline.warnings.length > 0) seen.guessedLoads++;
    const director = new Director(timeline, { audio: mixer, displayLead: 0 });
    for (let count = 0; count < FLAKY_PLAYS; count++) {
      const codes = await play(director);
      if (codes.length > 0) seen.warnedPlays++;
      else expect(timesOf(director.timeline), `round ${round}`).toEqual(times);
      if (timeline.warnings.length === 0) expect(timesOf(timeline), `round ${round}`).toEqual(times);
    }

    // The connections that have stalled stay stalled.
    await clock.pass(1);
    server.choose = () => 'whole';
    const from = device.recording.channels[0].length;
    await play(director);
    expect([timesOf(timeline), timesOf(director.timeline), timeline.warnings], `round ${round}`).toEqual([
      times,
      times,
      [],
    ]);
    expect(countWrongSamples(device.recording.channels, from, parts), `round ${round}`).toBe(0);
    director.dispose();
    seen.ranges += server.requests.splice(0).filter(({ headers }) => headers.range).length;
  }
  mixer.dispose();

  expect([seen.plays, seen.faults]).toEqual([500, new Set(FAULTS)]);
  expect(Math.min(seen.guessedLoads, seen.failedLoads, seen.warnedPlays, seen.ranges)).toBeGreaterThan(0);
}, 300_000);
