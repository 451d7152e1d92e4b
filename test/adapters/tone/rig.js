import * as Tone from 'tone';
import { createMixer } from 'twopop/audio';
import { shareContext } from 'twopop/tone';
import { onTestFinished } from 'vitest';
import { closeContext } from '../../../lib/audio/device/close-context.ts';
import { openContext, record } from '../../support/browsers/browser.js';
import { mono } from '../../support/render.js';

export const RATE = 48000;

/** A note on the very instant of a command is late if the machine keeps the page from running for the whole notice. */
export const ON_A_BUSY_MACHINE = { retry: 2 };

const files = {
  // Long enough to be heard through the fade that follows a seek.
  click: mono(new Float32Array(48).fill(0.5)),
  steady: mono(new Float32Array(4 * RATE).fill(0.5)),
};

export const load = (src) => files[src];

/** Gives Tone a new context of the kind that it makes by itself: a wrapper. */
export async function openToneContext() {
  const context = new Tone.Context({ sampleRate: RATE });
  Tone.setContext(context);
  onTestFinished(() => closeContext(context.rawContext).then(() => context.dispose()));
  await context.resume();
  return context.rawContext;
}

/** A mixer on one context with Tone, which `first` made. */
export async function openMixer(first, options) {
  const context = first === 'Tone' ? await openToneContext() : await openContext();
  const mixer = createMixer({ context, load, ...options });
  shareContext({ Tone, context });
  const shared = Tone.getContext();
  onTestFinished(() => (shared.clockSource = 'offline'));
  return mixer;
}

/** Records nodes of Tone's, of its wrapper or of the browser. Gives a function that returns a list of signals. */
export async function recordAll(...nodes) {
  const context = Tone.getContext().rawContext;
  const taps = nodes.map((node) => {
    const tap = context.createGain();
    Tone.connect(node, tap);
    // The recorder is sent no block while its input is silent.
    const silence = context.createConstantSource();
    silence.offset.value = 0;
    silence.connect(tap);
    silence.start();
    return tap._nativeAudioNode ?? tap;
  });
  const recording = await record(...taps);
  return async () => (nodes.length === 1 ? [await recording()] : recording());
}

/** The stretches of a signal that are not silent, in context time. */
export function sounds(signal, { gap = 0.004, floor = 1e-3 } = {}) {
  const found = [];
  signal.forEach((sample, frame) => {
    if (Math.abs(sample) < floor) return;
    const time = frame / RATE;
    if (!(time - found.at(-1)?.end < gap)) found.push({ start: time, peak: 0 });
    Object.assign(found.at(-1), { end: time, peak: Math.max(found.at(-1).peak, Math.abs(sample)) });
  });
  return found;
}

/** Blocks the main thread for this long. */
export function stall(seconds) {
  const until = performance.now() + seconds * 1000;
  while (performance.now() < until);
}

export async function until(context, time) {
  while (context.currentTime < time) await new Promise((resolve) => setTimeout(resolve, 10));
}

/** An `onFrame` that takes each `[when, act]` in turn. A number for `when` is a story time. */
export function script(...steps) {
  return (row, director) => {
    const [when, act] = steps[0] ?? [];
    if (!(typeof when === 'number' ? row.storyTime >= when : when?.(row))) return;
    steps.shift();
    act(director, row);
  };
}

/** A `when` that comes this long after it is first asked, by the device. */
export function after(context, seconds) {
  let time;
  return () => context.currentTime >= (time ??= context.currentTime + seconds);
}
