import { BLOCK_FRAMES, type Processor, PROCESSORS } from '../../../audio/index.js';
import { createChannels } from '../../../core/index.js';
import { createChannel } from './virtual-port.js';

/** A node that sums its inputs to a stereo pair. As in a browser, it is run only if it leads to the destination. */
export class VirtualNode {
  protected readonly input = createChannels(2, BLOCK_FRAMES);
  protected outputs = [this.input];

  #sources: { readonly node: VirtualNode; readonly output: number }[] = [];
  readonly #targets = new Set<VirtualNode>();
  #frame = -1;

  /** A connection to an AudioParam is accepted, and has no effect. */
  connect<Target>(target: Target, output = 0): Target {
    if (target instanceof VirtualNode) {
      target.#sources.push({ node: this, output });
      this.#targets.add(target);
    }
    return target;
  }

  disconnect(only?: VirtualNode): void {
    for (const target of only ? [only] : this.#targets) {
      target.#sources = target.#sources.filter(({ node }) => node !== this);
      this.#targets.delete(target);
    }
  }

  /** The node's outputs for the block that starts at a frame. */
  pull(frame: number): readonly (readonly Float32Array[])[] {
    if (frame === this.#frame) return this.outputs;
    this.#frame = frame;
    for (const sum of this.input) sum.fill(0);
    for (const { node, output } of this.#sources) {
      const channels = node.pull(frame)[output]!;
      for (let channel = 0; channel < this.input.length; channel++) {
        const sum = this.input[channel]!;
        const samples = channels[channel] ?? channels[0]!;
        for (let i = 0; i < BLOCK_FRAMES; i++) sum[i]! += samples[i]!;
      }
    }
    this.process?.(frame);
    return this.outputs;
  }

  protected process?(frame: number): void;
}

/** A gain whose changes take no time. */
export class VirtualGain extends VirtualNode {
  readonly gain = { value: 1, setTargetAtTime: (value: number): number => (this.gain.value = value) };

  protected override process(): void {
    const { value } = this.gain;
    if (value !== 1) for (const samples of this.input) for (let i = 0; i < BLOCK_FRAMES; i++) samples[i]! *= value;
  }
}

/** Runs one of the worklet's own processors. */
export class VirtualWorkletNode extends VirtualNode {
  readonly port: MessagePort;
  readonly numberOfOutputs: number;
  onprocessorerror: ((event: { readonly message: string }) => void) | null = null;

  readonly #inputs = [this.input];
  readonly #processor: Processor;

  constructor(
    name: string,
    { outputChannelCount = [2], processorOptions }: AudioWorkletNodeOptions,
    sampleRate: number,
    private readonly toPage: (() => void)[],
    /** The nodes whose processors are still running. */
    private readonly running: Set<VirtualWorkletNode>,
  ) {
    super();
    const [port, processorPort] = createChannel(toPage);
    this.port = port;
    this.outputs = outputChannelCount.map((count) => createChannels(count, BLOCK_FRAMES));
    this.numberOfOutputs = this.outputs.length;
    this.#processor = new PROCESSORS[name]!(processorPort, sampleRate, processorOptions, running);
    running.add(this);
  }

  /** Acts as if its processor had thrown. */
  crash(): void {
    this.running.delete(this);
    this.toPage.push(() => this.onprocessorerror?.({ message: 'a virtual crash' }));
  }

  protected override process(frame: number): void {
    for (const output of this.outputs) for (const samples of output) samples.fill(0);
    if (this.running.has(this) && !this.#processor.process(frame, this.#inputs, this.outputs))
      this.running.delete(this);
  }
}
