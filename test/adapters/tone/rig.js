import * as Tone from 'tone';
import { createMixer } from 'twopop/audio';
import { shareContext } from 'twopop/tone';
import { inject, onTestFinished, vi } from 'vitest';
import { closeContext } from '../../../lib/audio/device/close-context.ts';
import { openContext, record } from '../../support/browsers/browser.js';
import { mono } from '../../support/render.js';

export const RATE = 48000;

const files = {
  // Long enough to be heard through the fade that follows a seek.
  click: mono(new Float32Array(48).fill(0.5)),
  steady: mono(new Float32Array(4 * RATE).fill(0.5)),
};

export const load = (src) => files[src];

const nativeOf = (context) => context._nativeAudioContext ?? context;

/** On a context from stepped-audio.js, Tone's timer runs on the test's clock too. */
function useSteppedTimer(toneContext) {
  const native = nativeOf(toneContext.rawContext);
  if (!('onTimer' in native)) return;
  toneContext.clockSource = 'offline';
  native.onTimer = () => toneContext.emit('tick');
}

/** Makes the page's clock follow a real context's, so that no time passes for a director while the device is starved. */
export function timePageBy(context) {
  const native = nativeOf(context);
  const startMs = performance.now() - native.currentTime * 1000;
  const now = () => startMs + native.currentTime * 1000;
  const request = requestAnimationFrame;
  const spies = [
    vi.spyOn(performance, 'now').mockImplementation(now),
    vi.spyOn(globalThis, 'requestAnimationFrame').mockImplementation((callback) => request(() => callback(now()))),
  ];
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
  // Its timestamps are on the real page clock. In the other browsers twopop reads none.
  if (inject('browser') === 'chromium') native.getOutputTimestamp = undefined;
}

/** Gives Tone a new context of the kind that it makes by itself: a wrapper. */
export async function openToneContext() {
  const context = new Tone.Context({ sampleRate: RATE });
  Tone.setContext(context);
  useSteppedTimer(context);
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
  useSteppedTimer(shared);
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
  return async () => {
    // A stepped context renders the end of the recording only while frames are asked for.
    const [signals] = await Promise.all([recording(), until(context, context.currentTime + 0.2)]);
    return nodes.length === 1 ? [signals] : signals;
  };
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

export async function until(context, time) {
  while (context.currentTime < time) await new Promise(requestAnimationFrame);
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
