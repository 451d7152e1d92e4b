// The page of the streaming benchmark. Each player gives the time being heard, or undefined before there is any.
import { compileTimeline, Director } from 'twopop';
import { createMixer } from 'twopop/audio';

const GAP_COUNTER = `registerProcessor('gaps', class extends AudioWorkletProcessor {
  silent = 0;
  constructor() {
    super();
    this.port.onmessage = () => this.port.postMessage(this.silent);
  }
  process([[samples]]) {
    if (!samples?.some(Boolean)) this.silent += 128 / sampleRate;
    return true;
  }
});`;

const PLAYERS = {
  twopop(src, duration) {
    const mixer = createMixer();
    const timeline = compileTimeline({ version: 1, duration, tracks: [{ type: 'audio', clips: [{ src, at: 0 }] }] });
    const director = new Director(timeline, { audio: mixer, displayLead: 0 });
    director.warning$.subscribe(({ message }) => reportError(new Error(message)));
    void director.play();
    return { mixer, time: (now) => director.update(now).storyTime, seek: (seconds) => director.seek(seconds) };
  },
  element(src) {
    const audio = new Audio(src);
    void audio.play();
    return { time: () => audio.currentTime, seek: (seconds) => (audio.currentTime = seconds) };
  },
};

let player;

async function until(isDone) {
  const startMs = performance.now();
  while (!isDone(player.time(await new Promise(requestAnimationFrame)), performance.now() - startMs));
}

async function msToPass(seconds, act) {
  const startMs = performance.now();
  act();
  await until((time) => time > seconds + 0.001);
  return performance.now() - startMs;
}

window.start = (name, src, duration) => msToPass(0, () => (player = PLAYERS[name](src, duration)));
window.seek = (seconds) => msToPass(seconds, () => player.seek(seconds));
window.playFor = (seconds) => until((_, ms) => ms > seconds * 1000);

/** The milliseconds of silence in the mixer's output, over a stall of the main thread and the time after it. */
window.gapInStall = async (seconds) => {
  const { context, output } = player.mixer;
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([GAP_COUNTER], { type: 'text/javascript' })));
  const counter = output.connect(new AudioWorkletNode(context, 'gaps'));
  counter.connect(context.destination);
  const count = async () => {
    counter.port.postMessage(0);
    return (await new Promise((resolve) => (counter.port.onmessage = resolve))).data;
  };
  await window.playFor(0.3);
  const before = await count();
  for (const endMs = performance.now() + seconds * 1000; performance.now() < endMs;);
  await window.playFor(1);
  return ((await count()) - before) * 1000;
};
