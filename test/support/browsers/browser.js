import { Director } from 'twopop';
import { onTestFinished } from 'vitest';
import { closeContext } from '../../../lib/audio/device/close-context.ts';

// Blocks are sent 16 at a time. WebKit passes each message through another process, and falls behind a message a block.
const RECORDER = `registerProcessor('recorder', class extends AudioWorkletProcessor {
  next = 0;
  calls = 0;
  blocks = [];
  process([input]) {
    const frame = Math.max(currentFrame, this.next);
    this.next = frame + 128;
    if (input[0]) this.blocks.push({ frame, samples: input[0].slice() });
    if (++this.calls % 16 === 0) this.port.postMessage({ end: this.next, blocks: this.blocks.splice(0) });
    return true;
  }
});`;

/** A running context, closed when the test is over. */
export async function openContext(options) {
  const context = new AudioContext({ sampleRate: 48000, ...options });
  onTestFinished(() => closeContext(context));
  await context.resume();
  return context;
}

/**
 * Records a node's left channel on the audio thread. Gives a function that returns it, indexed by context frame; for
 * several nodes, a list of them.
 */
export async function record(...nodes) {
  const [{ context }] = nodes;
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([RECORDER], { type: 'text/javascript' })));
  const takes = nodes.map((node) => {
    const recorder = new AudioWorkletNode(context, 'recorder');
    const take = { end: 0, blocks: [] };
    recorder.port.onmessage = ({ data }) => {
      take.end = data.end;
      take.blocks.push(...data.blocks);
    };
    node.connect(recorder).connect(context.destination);
    return take;
  });
  return async () => {
    const until = (context.currentTime + 0.1) * context.sampleRate;
    while (takes.some(({ end }) => end < until)) await new Promise((resolve) => setTimeout(resolve, 20));
    const signals = takes.map(({ blocks }) => {
      const signal = new Float32Array(blocks.at(-1).frame + 128);
      for (const { frame, samples } of blocks) signal.set(samples, frame);
      return signal;
    });
    return nodes.length === 1 ? signals[0] : signals;
  };
}

/** The audio that a device must render between two frames of `playOnDevice`. It is more than any browser's latency here. */
const DEVICE_FRAME_SECONDS = 0.1;

/**
 * Like `playThrough` on a mixer, but a frame is drawn only after the device has moved on. On a busy machine a device can
 * stand still for long enough that a director rightly warns of it. Here the frames stand still with it.
 */
export async function playOnDevice(timeline, options, onFrame) {
  await options.audio.preload(timeline);
  return playThrough(timeline, { audioTimeout: 60, ...options }, onFrame, pacedBy(options.audio.context));
}

/** The `isDue` with which `playThrough` draws a frame only after a context's device has moved on. */
export function pacedBy(context) {
  let dueTime = 0;
  return () => context.currentTime >= dueTime && (dueTime = context.currentTime + DEVICE_FRAME_SECONDS);
}

/** Plays to the end on real animation frames. `onFrame` runs after each update, and may add to the frame's row. */
export async function playThrough(timeline, options, onFrame, isDue = () => true) {
  const director = new Director(timeline, { displayLead: 0, ...options });
  const rows = [];
  const warnings = [];
  director.bypass = options.bypass ?? false;
  director.warning$.subscribe((warning) => warnings.push(warning));
  const outcome = director.play();
  while (['loading', 'playing', 'paused'].includes(director.state)) {
    const raf = await new Promise(requestAnimationFrame);
    if (!isDue()) continue;
    rows.push({ ...director.update(raf), raf });
    onFrame?.(rows.at(-1), director);
  }
  return { outcome: await outcome, rows, warnings, codes: warnings.map((warning) => warning.code) };
}
