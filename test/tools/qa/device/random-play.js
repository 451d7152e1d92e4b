// One random play on the virtual device, judged from outside: by the frames, the cues and the samples that come out.
import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { VirtualDevice } from 'twopop/qa';
import { timelineOf } from '../../../support/play.js';
import { settle } from '../../../support/virtual-device.js';
import { Witness } from './witness.js';

const RATE = 8000;
/** The left channel is the story time plus 1 and the right is 1, so their ratio tells the time through any fade. */
const CLOCK = {
  sampleRate: RATE,
  channels: [Float32Array.from({ length: 20 * RATE }, (_, i) => 1 + i / RATE), new Float32Array(20 * RATE).fill(1)],
};
const SILENCE = { sampleRate: RATE, channels: [new Float32Array(400)] };
const FRAME_PATTERNS = [[1000 / 60], [1000 / 24], [1000 / 144], [16, 17, 50], [33, 8, 8, 120], [16, 0, 16, 17, 400]];
/** The longest that a picture may wait for sound: at the start, and once more at a seek. */
const WAITS = 2 + 2;

/** Each takes the play, and a number from 0 to 1. */
const ACTIONS = {
  pause: ({ director }) => director.pause(),
  resume: ({ director }) => director.resume(),
  seek: ({ witness, director }, amount) => witness.seek(amount * director.timeline.duration),
  loop: ({ witness }, amount) => witness.loop(amount < 0.3 ? false : { from: amount * 3, to: amount * 4 }),
  dilate: ({ witness }, amount) => witness.dilate(4 ** (2 * amount - 1), (amount * 10) % 1),
  bypass: ({ director }) => (director.bypass = !director.bypass),
  offset: ({ mixer }, amount) => (mixer.audioOffset = amount * 0.4 - 0.1),
  replay: ({ witness }, amount) => witness.replay(amount < 0.5 ? 'stop' : 'skip'),
  unload: ({ mixer, director }) => mixer.unload(director.timeline),
  suspend: ({ device }) => (device.state = device.state === 'running' ? 'suspended' : 'running'),
  interrupt: ({ device }) => (device.state = device.state === 'interrupted' ? 'suspended' : 'interrupted'),
  freeze: ({ device }) => (device.frozen = !device.frozen),
  starve: ({ device }) => (device.starved = !device.starved),
  latency: ({ device }, amount) => (device.latency = amount * amount * 0.8),
  gesture: ({ device }) => device.gesture(),
  arrive: ({ arrive }) => arrive(),
  stall: ({ witness, device }, amount) => witness.draw(device.advance(amount * amount * 4000)),
  crash: ({ device }) => device.crash(),
  close: ({ device }, amount) => amount < 0.1 && (device.state = 'closed'),
  dispose: (play, amount) => amount < 0.1 && ((play.isDisposed = true), play.mixer.dispose()),
};

/** Numbers from 0 to 1 that a seed decides. */
function randomOf(seed) {
  let state = BigInt(seed);
  const next = () => Number((state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n)) >> 11n);
  next();
  return () => next() / 2 ** 53;
}

function setUp(random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const duration = 8 + random() * 10;
  const cues = Array.from({ length: 12 }, (_, index) => ({ at: random() * duration, name: `cue ${index}` }));
  const from = random() * 6;
  const timeline = timelineOf({
    duration,
    dilation: [{ from, to: from + 0.1 + random() * 0.4, dilation: pick([0.25, 1, 4, 10]), ramp: 0.04 }],
    tracks: [
      { type: 'audio', mode: 'varispeed', clips: [{ src: 'clock', at: 0 }] },
      { type: 'audio', mode: pick(['trigger', 'realtime', 'stretch']), clips: [{ src: 'extra', at: 1 }] },
      { type: 'cue', cues: [...cues, { at: duration, name: 'end', kind: 'state' }] },
    ],
  });
  const settings = {
    sampleRate: RATE,
    latency: pick([0.005, 0.04, 0.25, 0.6]),
    granularity: pick([0.016, 0.016, 0.048, 0.186]),
    driftPpm: pick([0, 100, -300]),
    dropouts: Array.from({ length: pick([0, 0, 1, 3]) }, () => ({ at: random() * 8, duration: random() ** 2 })),
    framePattern: pick(FRAME_PATTERNS),
    stamps: pick(['chromium', 'chromium', 'firefox', 'none']),
    jitterMs: pick([0, 1]),
    blocked: random() < 0.15,
    record: true,
  };
  const device = Object.assign(new VirtualDevice(settings), { starved: random() < 0.15 });

  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  const late = pick([undefined, undefined, undefined, 'clock', 'extra']);
  const missing = pick([undefined, undefined, undefined, undefined, 'extra']);
  const load = async (src) => {
    if (src === late) await arrival;
    if (src === missing) throw new Error('404');
    return src === 'clock' ? CLOCK : SILENCE;
  };
  const mixer = createMixer({ context: device.context, load, limiter: false, streamAbove: pick([10, 60]) });
  const options = { audio: mixer, displayLead: pick([0, undefined]), waitForAudio: random() < 0.2 };
  const director = new Director(timeline, options);
  return { device, settings, mixer, director, options, arrive, witness: new Witness(director, device, mixer) };
}

/** Plays the seed's script to the end. Gives what went wrong, and what the play went through. */
export async function randomPlay(seed, onDirector) {
  const random = randomOf(seed);
  const play = setUp(random);
  const { device, director, witness } = play;
  const run = async (seconds) => {
    await settle();
    for (const now of device.frames(seconds)) witness.draw(now);
  };

  onDirector?.(director);
  witness.play();
  for (let steps = Math.floor(random() * 16); steps > 0; steps--) {
    await run(random() ** 2 * 1.2);
    const name = Object.keys(ACTIONS)[Math.floor(random() * Object.keys(ACTIONS).length)];
    const amount = random();
    witness.log.push(`${device.nowMs.toFixed()} ms: ${name} ${amount.toFixed(3)}`);
    ACTIONS[name](play, amount);
  }

  witness.loop(false);
  director.bypass = false;
  director.resume();
  if (director.state !== 'finished') director.setDilation(1);
  if (play.options.waitForAudio || random() < 0.5) {
    await heal(play, run);
    const canPlay = device.state === 'running' && !play.isDisposed && !witness.hasLostSound;
    if (canPlay) witness.expectSync(play.settings.stamps === 'chromium' && play.options.displayLead === 0);
  }

  const { timeline } = director;
  const left = timeline.runningTime(timeline.duration) - timeline.runningTime(witness.storyTime);
  const ending = ['finish', 'finish', 'skip', 'stop', 'dispose'][Math.floor(random() * 5)];
  if (ending !== 'finish') witness.end(ending);
  for (let seconds = 0; witness.isPlaying && seconds < left + witness.bypassedSeconds * 4 + WAITS + 4; seconds++)
    await run(1);
  Object.assign(device, { frozen: false, state: 'running' });
  await run(0.5);
  await witness.expectOver();
  play.mixer.dispose();
  return witness;
}

async function heal({ device, mixer, arrive, settings }, run) {
  arrive();
  Object.assign(device, { frozen: false, starved: false, state: 'running' }).gesture();
  mixer.audioOffset = 0;
  const lastDropout = Math.max(
    0,
    ...settings.dropouts.map(({ at, duration }) => 5 + at + duration - device.nowMs / 1000),
  );
  await run(0.1);
  await run(lastDropout + 3);
}
