// One random play on the virtual device, judged from outside: by the frames, the cues and the samples that come out.
import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { VirtualDevice } from 'twopop/qa';
import { timelineOf } from '../../../support/play.js';
import { settle } from '../../../support/virtual-device.js';
import { FAULTS, heal, pickWith, randomOf, randomSettings, RATE } from './random-faults.js';
import { Witness } from './witness.js';

/** The left channel is the story time plus 1 and the right is 1, so their ratio tells the time through any fade. */
const CLOCK = {
  sampleRate: RATE,
  channels: [Float32Array.from({ length: 20 * RATE }, (_, i) => 1 + i / RATE), new Float32Array(20 * RATE).fill(1)],
};
const SILENCE = { sampleRate: RATE, channels: [new Float32Array(400)] };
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
  ...FAULTS,
};

function setUp(random) {
  const pick = pickWith(random);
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
  const settings = randomSettings(random);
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
