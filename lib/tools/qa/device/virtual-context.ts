import { type AudioHost, BLOCK_FRAMES, HOST } from '../../../audio/index.js';
import { VirtualGain, VirtualNode, VirtualWorkletNode } from './virtual-nodes.js';
import { VirtualStreamer } from './virtual-streamer.js';

/** A fake AudioContext and page, with only the parts that a mixer uses. A virtual device advances its time. */
export class VirtualContext extends EventTarget {
  readonly [HOST]: AudioHost;
  readonly destination = new VirtualNode();
  outputLatency: number | undefined;
  getOutputTimestamp: (() => AudioTimestamp) | undefined;

  /** The worklet nodes whose processors are still running. */
  readonly nodes = new Set<VirtualWorkletNode>();
  readonly streamer = new VirtualStreamer();
  /** The messages that the audio thread has posted, and the page has not yet received. */
  readonly toPage: (() => void)[] = [];

  readonly #page = new EventTarget();
  #state: AudioContextState;
  #frame = 0;

  constructor(
    readonly sampleRate: number,
    readonly baseLatency: number,
    private isBlocked: boolean,
    now: () => number,
  ) {
    super();
    this.#state = isBlocked ? 'suspended' : 'running';
    this[HOST] = {
      now,
      loadWorklet: () => Promise.resolve(),
      createNode: (name, options) =>
        new VirtualWorkletNode(name, options, sampleRate, this.toPage, this.nodes) as unknown as AudioWorkletNode,
      createStreamer: () => this.streamer,
      mayAutoplay: () => !this.isBlocked,
      onGesture: (callback, signal) => this.#page.addEventListener('gesture', callback, { signal }),
      onShown: () => undefined,
    };
  }

  get currentTime(): number {
    return this.#frame / this.sampleRate;
  }

  get state(): AudioContextState {
    return this.#state;
  }

  set state(state: AudioContextState) {
    if (state === this.#state || this.#state === 'closed') return;
    this.#state = state;
    this.dispatchEvent(new Event('statechange'));
  }

  createGain(): VirtualGain {
    return Object.assign(new VirtualGain(), { context: this });
  }

  /** As in browsers, the promise never settles while autoplay is blocked, and rejects during an interruption. */
  resume(): Promise<void> {
    if (this.#state === 'closed' || this.#state === 'interrupted') {
      return Promise.reject(new DOMException(`The context is ${this.#state}.`, 'InvalidStateError'));
    }
    return this.isBlocked ? new Promise(() => undefined) : this.#become('running');
  }

  suspend(): Promise<void> {
    return this.#become('suspended');
  }

  close(): Promise<void> {
    return this.#become('closed');
  }

  gesture(): void {
    this.isBlocked = false;
    this.#page.dispatchEvent(new Event('gesture'));
  }

  /** Renders the next block, and returns its two channels. */
  render(): readonly Float32Array[] {
    const [channels] = this.destination.pull(this.#frame);
    this.#frame += BLOCK_FRAMES;
    return channels!;
  }

  #become(state: AudioContextState): Promise<void> {
    this.state = state;
    return Promise.resolve();
  }
}
