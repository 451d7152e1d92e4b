import { Howler } from 'howler';
import { AudioSample, AudioSampleSource, BufferTarget, CanvasSource, MkvOutputFormat, Output } from 'mediabunny';
import * as THREE from 'three';
import { compileTimeline, Director } from 'twopop';
import { mediaClock } from 'twopop/audio';
import { threeAudioClock } from 'twopop/three';
import { howlerClock } from 'virtual:howler-recipe';
import { timeOfSample, timeSignal } from './time-signal.js';

/** In seconds. A director takes a smaller move for no move at all. */
const LEAST_MOVE = 0.003;

const TAP = `registerProcessor('tap', class extends AudioWorkletProcessor {
  process([input]) {
    this.port.postMessage([currentFrame / 128, input[0]?.[0] ?? 0]);
    return true;
  }
});`;

async function videoUrl(seconds) {
  const canvas = new OffscreenCanvas(64, 36);
  canvas.getContext('2d').fillRect(0, 0, 9, 9);
  const output = new Output({ format: new MkvOutputFormat(), target: new BufferTarget() });
  const [picture, sound] = [
    new CanvasSource(canvas, { codec: 'vp8', bitrate: 1e5 }),
    new AudioSampleSource({ codec: 'pcm-s16' }),
  ];
  output.addVideoTrack(picture);
  output.addAudioTrack(sound);
  await output.start();
  const [samples] = timeSignal(seconds).channels;
  for (let tenth = 0; tenth < seconds * 10; tenth++) {
    const data = samples.slice(tenth * 4800, (tenth + 1) * 4800);
    const sample = new AudioSample({
      data,
      format: 'f32',
      numberOfChannels: 1,
      sampleRate: 48000,
      timestamp: tenth / 10,
    });
    await Promise.all([picture.add(tenth / 10, 0.1), sound.add(sample)]);
    sample.close();
  }
  await output.finalize();
  return URL.createObjectURL(new Blob([output.target.buffer], { type: 'video/x-matroska' }));
}

function threeSound(Sound, src) {
  const listener = new THREE.AudioListener();
  const sound = new Sound(listener);
  // The usual panner is a filter, which would change the level that tells the time.
  if (sound.panner) Object.assign(sound.panner, { panningModel: 'equalpower' });
  if (sound.panner) sound.gain.gain.value = Math.SQRT2;
  return { audio: threeAudioClock(sound, new THREE.AudioLoader().loadAsync(src)), node: listener.getInput() };
}

const ofElement = (element) => ({ audio: mediaClock(element), element });

/** The recipe holds each command back until Howler has reported its last start, which a busy machine delays. */
function howlerOnElement(src) {
  const audio = howlerClock(src, true);
  const [howl] = Howler._howls;
  const { play } = howl;
  let isStarting = false;
  howl.play = (...values) => ((isStarting = true), play.apply(howl, values));
  howl.on('play', () => (isStarting = false));
  return { audio, element: howl._sounds[0]._node, isReady: () => !isStarting };
}

/** Each gives a clock, and the node or the element that its sound comes out of. */
const CLOCKS = {
  audio: (src) => ofElement(new Audio(src)),
  video: async () => ofElement(Object.assign(document.createElement('video'), { src: await videoUrl(30) })),
  three: (src) => threeSound(THREE.Audio, src),
  positional: (src) => threeSound(THREE.PositionalAudio, src),
  howler: (src) => ({ audio: howlerClock(src), node: Howler.masterGain }),
  'howler-html5': howlerOnElement,
};

/** Gives a function from a context time to the time that the sound told then. */
async function tap(node) {
  const { context } = node;
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([TAP], { type: 'text/javascript' })));
  const recorder = new AudioWorkletNode(context, 'tap');
  const levels = [];
  recorder.port.onmessage = ({ data: [block, level] }) => (levels[block] = level);
  node.connect(recorder).connect(context.destination);
  return (time) => {
    const block = (time * context.sampleRate) / 128;
    const [from, to] = [levels[Math.floor(block)], levels[Math.floor(block) + 1]];
    return Math.abs(to - from) < 0.001 ? timeOfSample(from + (to - from) * (block % 1)) : undefined;
  };
}

/** A director on real animation frames, which a script steers by waiting for frames. */
async function stage({ id, clock, src = '/time.wav', fields, options, isTapped = true }) {
  const {
    audio,
    element,
    node: ownNode,
    isReady = () => true,
  } = await CLOCKS[clock](src.includes('from=') ? `${src}&id=${id}` : src);
  const node =
    ownNode ?? (isTapped ? new AudioContext({ sampleRate: 48000 }).createMediaElementSource(element) : undefined);
  const context = node?.context;
  const soundAt = isTapped ? await tap(node) : () => undefined;
  const timeline = compileTimeline({ version: 1, duration: 30, ...fields });
  const director = new Director(timeline, { audio, displayLead: 0, ...options });
  const rows = [];
  const codes = [];
  let part = 'start';
  director.warning$.subscribe(({ code }) => codes.push(code));

  /** The engine's own clock, while that is meant to be running. */
  const engineTime = () => {
    if (ownNode) return context.state === 'running' ? context.getOutputTimestamp().contextTime : undefined;
    const isDue = !element.paused && !element.ended && element.readyState > 0 && part !== 'starved';
    return isDue ? element.currentTime : undefined;
  };
  let drawnAt;
  /**
   * A busy machine can starve any engine for a moment, and a director would rightly report that as a stall. So a frame
   * is drawn only when the engine has moved, and the director sees a long frame instead.
   */
  const frame = async (limit) => {
    let raf;
    do raf = await new Promise(requestAnimationFrame);
    while (Math.abs(engineTime() - drawnAt) < LEAST_MOVE && raf < limit);
    const stamp = context?.getOutputTimestamp();
    // A tapped element knows nothing of the context's latency, so it is judged where it enters the graph.
    const earTime = ownNode ? stamp.contextTime + (raf - stamp.performanceTime) / 1000 : context?.currentTime;
    rows.push({ ...director.update(raf), raf, earTime, renderTime: context?.currentTime, part });
    drawnAt = engineTime();
    return rows.at(-1);
  };
  const until = async (isDone) => {
    for (const limit = performance.now() + 40_000; !isDone(await frame(limit));) {
      if (performance.now() > limit)
        throw new Error(`Stuck in "${part}", with [${codes}]: ${JSON.stringify(rows.at(-1))}`);
    }
  };
  const pass = (seconds, from = performance.now()) => until(({ raf }) => raf > from + seconds * 1000);
  /** Until the picture has followed the sound through so many more story seconds, and the engine can take a command. */
  const follow = async (seconds) => {
    let followed = 0;
    await until(({ driver, delta }) => (followed = driver === 'audio' ? followed + delta : 0) > seconds && isReady());
  };
  const report = async () => {
    const last = rows.length;
    await pass(0.2);
    const heard = rows.slice(0, last).map((row) => ({ ...row, sound: soundAt(row.earTime) }));
    return { rows: heard, codes, timeOrigin: performance.timeOrigin };
  };
  const enter = (name) => (part = name);
  const release = () => fetch(`/release?id=${id}`);
  return { director, context, until, pass, follow, report, enter, release };
}

const SCRIPTS = {
  async tour({ director, enter, until, pass, follow }) {
    director.play();
    await follow(0.5);
    director.seek(1);
    enter('normal');
    await until(({ storyTime }) => storyTime > 3);
    enter('slow');
    await until(({ storyTime }) => storyTime > 3.6);
    enter('after');
    await follow(1);
    director.pause();
    enter('paused');
    await pass(1);
    director.resume();
    enter('resumed');
    await follow(1);
    director.seek(20);
    enter('ahead');
    await follow(1);
    director.pause();
    director.seek(10);
    director.resume();
    enter('back');
    await follow(1);
    director.stop();
    enter('stopped');
    await pass(1);
  },
  async late({ director, enter, until, follow, release }) {
    director.play();
    await until(({ driver, storyTime }) => driver === 'fallback' && storyTime > 1);
    await release();
    await follow(0.5);
    enter('joined');
    await follow(1);
  },
  async starved({ director, enter, until, pass, follow, release }) {
    director.play();
    await until(({ storyTime }) => storyTime > 0.2);
    enter('starved');
    await until(({ driver }) => driver === 'fallback');
    await pass(1);
    await release();
    enter('returning');
    await follow(0.5);
    enter('joined');
    await follow(1);
  },
  async suspended({ director, context, enter, until, pass, follow }) {
    director.play();
    await follow(0.5);
    await context.suspend();
    await until(({ driver }) => driver === 'fallback');
    await pass(1);
    enter('returning');
    await context.resume();
    await follow(0.5);
    enter('joined');
    await follow(1);
  },
  async blocked({ director, enter, until, follow }) {
    director.play();
    await until(({ driver, storyTime }) => driver === 'fallback' && storyTime > 1);
    console.log('click');
    enter('clicked');
    await follow(1);
  },
  async short({ director, enter, until, follow }) {
    director.play();
    await follow(0.3);
    director.seek(10);
    enter('past');
    await until(({ storyTime }) => storyTime > 10.3);
    director.seek(0.2);
    enter('back');
    await follow(0.3);
    await until(({ storyTime }) => storyTime > 4);
  },
  async unseekable({ director, enter, until, follow }) {
    director.play();
    await follow(0.3);
    director.seek(20);
    enter('past');
    await until(({ storyTime }) => storyTime > 20.3);
  },
  async through({ director, until }) {
    director.play();
    await until(({ state }) => state === 'finished');
  },
};

// The plan comes in the address and the result leaves by the console, since evaluating a script counts as a gesture.
const plan = JSON.parse(decodeURIComponent(location.hash.slice(1)));
const set = await stage(plan);
await SCRIPTS[plan.script](set);
console.log(JSON.stringify(await set.report()));
