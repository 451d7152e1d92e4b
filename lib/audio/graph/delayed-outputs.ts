/** The outputs of a node, each a fixed time later. It has as much of an AudioNode as the desk uses to patch one. */
export class DelayedOutputs {
  #lines: { readonly delay: DelayNode; readonly destination: AudioNode | AudioParam; readonly output: number }[] = [];

  constructor(
    private readonly node: AudioNode,
    private readonly seconds: number,
  ) {}

  get numberOfOutputs(): number {
    return this.node.numberOfOutputs;
  }

  connect<Destination extends AudioNode | AudioParam>(destination: Destination, output = 0): Destination {
    // With room to spare, since the delay is rounded to single precision.
    const delay = this.node.context.createDelay(2 * this.seconds);
    delay.delayTime.value = this.seconds;
    // Left to find its channel count, a delay in Chromium now and then loses the first sound that it is given.
    delay.channelCountMode = 'explicit';
    this.node.connect(delay, output).connect(destination as AudioNode);
    this.#lines.push({ delay, destination, output });
    return destination;
  }

  disconnect(): void {
    this.node.disconnect();
    for (const { delay } of this.#lines) delay.disconnect();
    this.#lines = [];
  }

  /** Drops the sound that is on its way through. */
  clear(): void {
    const lines = this.#lines;
    this.disconnect();
    for (const { destination, output } of lines) this.connect(destination, output);
  }
}
