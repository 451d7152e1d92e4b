import { createMixer } from 'twopop/audio';
import { vi } from 'vitest';
import { rig } from './play.js';

const BLOCK = 128;
const processors = new Map();

class VirtualNode {
  gain = { value: 1, setTargetAtTime: (value) => (this.gain.value = value) };
  targets = [];
  connect(node, output = 0) {
    this.targets[output] = node;
    return node;
  }
  disconnect() {
    this.targets = [];
  }
}

/** The gain on the way from a node to the destination; 0 if it leads nowhere. */
const gainFrom = (node) => (node ? node.gain.value * (node.isDestination ? 1 : gainFrom(node.targets[0])) : 0);

/**
 * An AudioContext whose time the test winds, and which runs the real worklet. `heard` is the truth: the context time
 * at the ear. `output` is every sample of the left channel, by frame.
 */
export class VirtualDevice extends EventTarget {
  nowMs = 5000;
  heard = 0;
  output = [];
  nodes = new Set();
  /** False for a device that claims to run, and does not. */
  isMoving = true;
  /** What resume() does: 'run', 'hang' or 'reject'. */
  onResume = 'run';
  destination = Object.assign(new VirtualNode(), { isDestination: true });
  audioWorklet = { addModule: () => import('../../lib/audio/worklet.ts') };
  #stamp = { contextTime: 0, performanceTime: 0 };
  #toPage = [];

  constructor({ sampleRate = 8000, latency = 0.04, buffer = BLOCK, state = 'running' } = {}) {
    super();
    Object.assign(this, { sampleRate, outputLatency: latency, buffer, state, baseLatency: buffer / sampleRate });
    this.heard = -latency;
    const device = this;
    vi.spyOn(performance, 'now').mockImplementation(() => this.nowMs);
    vi.stubGlobal('sampleRate', sampleRate);
    vi.stubGlobal('registerProcessor', (name, processor) => processors.set(name, processor));
    vi.stubGlobal(
      'AudioWorkletProcessor',
      class {
        port = {};
      },
    );
    vi.stubGlobal(
      'AudioWorkletNode',
      class extends VirtualNode {
        constructor(_context, name, options) {
          super();
          this.processor = new (processors.get(name))(options);
          this.numberOfOutputs = options.numberOfOutputs;
          this.outputs = options.outputChannelCount.map((length) =>
            Array.from({ length }, () => new Float32Array(BLOCK)),
          );
          this.port = {
            postMessage: (data, transfer) =>
              this.processor.port.onmessage({ data: structuredClone(data, { transfer }) }),
          };
          this.processor.port.postMessage = (data) => device.#toPage.push(() => this.port.onmessage?.({ data }));
          device.nodes.add(this);
        }
      },
    );
  }

  get currentTime() {
    return this.output.length / this.sampleRate;
  }

  createGain() {
    return new VirtualNode();
  }

  getOutputTimestamp() {
    return this.#stamp;
  }

  resume() {
    if (this.onResume === 'run') this.setState('running');
    return {
      run: () => Promise.resolve(),
      hang: () => new Promise(() => {}),
      reject: () => Promise.reject(new Error('refused')),
    }[this.onResume]();
  }

  setState(state) {
    this.state = state;
    this.dispatchEvent(new Event('statechange'));
  }

  /** More latency is a silence at the ear while the buffer fills; less is a skip. */
  setLatency(latency) {
    this.heard -= latency - this.outputLatency;
    this.outputLatency = latency;
  }

  advance(ms) {
    this.nowMs += ms;
    if (this.state === 'running' && this.isMoving) {
      this.heard += ms / 1000;
      while (this.currentTime < this.heard + this.outputLatency) {
        const contextTime = this.currentTime - this.outputLatency;
        this.#stamp = {
          contextTime: Math.max(0, contextTime),
          performanceTime: this.nowMs - (this.heard - contextTime) * 1000,
        };
        for (let done = 0; done < this.buffer; done += BLOCK) this.#renderBlock();
      }
    }
    for (const deliver of this.#toPage.splice(0)) deliver();
  }

  #renderBlock() {
    globalThis.currentFrame = this.output.length;
    const block = new Float64Array(BLOCK);
    for (const node of this.nodes) {
      if (!node.processor.process([], node.outputs)) this.nodes.delete(node);
      node.outputs.forEach(([left], index) => {
        const gain = gainFrom(node.targets[index]);
        for (let i = 0; i < BLOCK; i++) block[i] += left[i] * gain;
      });
    }
    this.output.push(...block);
  }

  /** The sample at the ear, read between frames. */
  get sample() {
    const place = this.heard * this.sampleRate;
    const frame = Math.floor(place);
    return (this.output[frame] ?? 0) * (1 - place + frame) + (this.output[frame + 1] ?? 0) * (place - frame);
  }
}

/** Lets loading and other promises run. */
export async function settle() {
  await vi.dynamicImportSettled();
  await new Promise((resolve) => setImmediate(resolve));
}

/** A file whose every sample is its own time, so that the output says which story time it is. */
export const clockFile = (seconds, sampleRate = 8000) => ({
  sampleRate,
  channels: [Float32Array.from({ length: seconds * sampleRate }, (_, frame) => frame / sampleRate)],
});

/** A director and the real mixer on a virtual device. By default the soundtrack is the clock file. */
export function mixerRig(
  fields,
  { device = new VirtualDevice(), load = () => clockFile(30), clips = [{ src: 'clock', at: 0 }], ...options } = {},
) {
  const mixer = createMixer({ context: device, load });
  const tracks = [{ type: 'audio', name: 'voice', clips }, ...(fields.tracks ?? [])];
  const self = rig({ ...fields, tracks }, { audio: mixer, ...options }, device);
  const step = self.step;
  self.step = (ms) => Object.assign(step(ms), { sample: device.sample });
  self.begin = async () => {
    self.start();
    await settle();
    return self;
  };
  return Object.assign(self, { device, mixer });
}
