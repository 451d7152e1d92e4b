import type { SoundRoute } from './audible-nodes.js';
import type { Block } from './soundtrack-builder.js';

const PROCESSOR = 'twopop-mix-tap';

/**
 * The processor is a module of its own, so that the mixer's worklet carries no code for QA. Its blocks wait in the port
 * through any stall of the page, where a ScriptProcessorNode would lose them.
 */
const CODE = /* js */ `
try {
  registerProcessor('${PROCESSOR}', class extends AudioWorkletProcessor {
    isOpen = true;
    filled = 0;
    constructor() {
      super();
      this.port.onmessage = () => (this.isOpen = false);
    }
    process([input], [[silence]]) {
      const size = silence.length;
      // Chromium now and then repeats a block's currentFrame, and then skips one.
      this.frame = Math.max(currentFrame, (this.frame ?? -size) + size);
      if (this.filled > 0 && this.frame !== this.start + this.filled) this.send();
      if (this.filled === 0) {
        this.start = this.frame;
        this.channels = [new Float32Array(8 * size), new Float32Array(8 * size)];
      }
      input.forEach((samples, channel) => this.channels[channel].set(samples, this.filled));
      this.filled += size;
      if (this.filled === this.channels[0].length) this.send();
      return this.isOpen;
    }
    send() {
      const channels = this.channels.map((samples) => samples.subarray(0, this.filled));
      this.port.postMessage({ frame: this.start, channels }, channels.map(({ buffer }) => buffer));
      this.filled = 0;
    }
  });
} catch {
  // An earlier capture has registered it.
}`;

/** Passes the sound of a route in a native context to `onBlock`, until the function that this resolves to is called. */
export async function recordSound(
  context: BaseAudioContext,
  route: SoundRoute,
  onBlock: (block: Block) => void,
): Promise<() => void> {
  const url = URL.createObjectURL(new Blob([CODE], { type: 'text/javascript' }));
  try {
    await context.audioWorklet.addModule(url);
  } catch (cause) {
    throw new Error(
      "The sound cannot be captured, because its worklet did not load. Allow blob: in the script-src of the test build's Content-Security-Policy.",
      { cause },
    );
  } finally {
    URL.revokeObjectURL(url);
  }
  const node = new AudioWorkletNode(context, PROCESSOR, { channelCount: 2, channelCountMode: 'explicit' });
  node.port.onmessage = ({ data }: MessageEvent<Block>) => onBlock(data);
  // The node's output is silent, but a browser is only sure to run a node that leads to the destination.
  node.connect(context.destination);
  const disconnect = route(node);
  return () => {
    node.port.onmessage = null;
    node.port.postMessage('close');
    disconnect();
    node.disconnect();
  };
}
