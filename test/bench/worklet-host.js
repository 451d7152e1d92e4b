// Runs AudioWorklet processors in Node, twopop's built one and Signalsmith's alike, one block at a time.
import { compileTimeline } from '../../dist/index.js';
import { RATE } from '../support/signals.js';

export const BLOCK = 128;

const processors = new Map();
Object.assign(globalThis, {
  sampleRate: RATE,
  currentFrame: 0,
  currentTime: 0,
  registerProcessor: (name, processor) => processors.set(name, processor),
  AudioWorkletProcessor: class {
    port = { postMessage: (message) => this.onReport?.(message) };
  },
});
await import('../../dist/worklet.js');
await import('signalsmith-stretch');

const pair = () => [new Float32Array(BLOCK), new Float32Array(BLOCK)];

/** A function that renders the next block of a document, and the stereo outputs that it renders into. */
export function twopopPlayer(fields, sources, analyses) {
  const { duration, map, audio, rtpcs } = compileTimeline({ version: 1, ...fields });
  const processor = new (processors.get('twopop-mixer'))();
  const send = (data) => processor.port.onmessage({ data });
  send({ kind: 'load', soundtrack: { duration, segments: map.segments, stems: audio, rtpcs, params: [], sources } });
  for (const [src, analysis] of analyses) send({ kind: 'analysis', src, analysis });
  send({ kind: 'commands', commands: [{ kind: 'play' }] });
  const inputs = [];
  const outputs = audio.map(pair);
  return { outputs, send, next: () => processor.process(inputs, outputs) };
}

/** The same for Signalsmith Stretch, at its default block and interval, with the work split across blocks. */
export async function signalsmithPlayer(channels, dilation) {
  const processor = new (processors.get('signalsmith-stretch'))({
    numberOfOutputs: 1,
    outputChannelCount: [channels.length],
  });
  await new Promise((resolve) => (processor.onReport = resolve));
  const send = (...data) => processor.port.onmessage({ data: [0, ...data] });
  globalThis.currentTime = 0;
  send('configure', { blockMs: 120, intervalMs: 30, splitComputation: true });
  send('addBuffers', channels);
  send('schedule', { active: true, input: 0, output: 0, rate: 1 / dilation });
  const inputs = [[]];
  const outputs = [pair().slice(0, channels.length)];
  let blocks = 0;
  const next = () => {
    globalThis.currentTime = (blocks++ * BLOCK) / RATE;
    processor.process(inputs, outputs);
  };
  return { outputs, next };
}
