import type { AudioHost } from '../device/audio-host.js';
import { limiterDelayFrames, type LimiterSetting } from '../dsp/limiter/limiter.js';
import { LIMITER_PROCESSOR, MAX_RESTARTS } from '../worklet/worklet-protocol.js';
import { safeDisconnect } from './safe-disconnect.js';

/** The look-ahead limiter is stereo. The instant limiter takes as many channels as the game gives it. */
const STEREO = {
  channelCount: 2,
  channelCountMode: 'explicit',
  outputChannelCount: [2],
} satisfies AudioWorkletNodeOptions;

/**
 * The last nodes of a mixer: the sum of the stems, the limiter and the master gain.
 *
 * The limiter is a worklet node, so it does not exist at first. Until it runs, `input` leads straight to `output`, and
 * the game's own sounds are heard without a gap.
 */
export class MasterBus {
  readonly input: GainNode;
  readonly output: GainNode;
  /** How long sound takes from `input` to `output`. */
  delaySeconds: number;

  #limiter: AudioWorkletNode | undefined;
  #isLimiterInPath = false;
  #restarts = 0;
  /** Set by `dispose`. */
  #onClosed: (() => void) | undefined;

  constructor(
    private readonly context: AudioContext,
    private readonly host: AudioHost,
    private readonly setting: LimiterSetting,
  ) {
    this.input = context.createGain();
    this.output = context.createGain();
    this.input.connect(this.output).connect(context.destination);
    this.delaySeconds = limiterDelayFrames(setting, context.sampleRate) / context.sampleRate;
  }

  /** Creates the limiter's node. The worklet's module must be loaded. */
  createLimiter(): void {
    if (this.setting.kind === 'none') return;
    const layout = this.setting.kind === 'lookahead' ? STEREO : {};
    const limiter = this.host.createNode(LIMITER_PROCESSOR, { ...layout, processorOptions: this.setting });
    limiter.port.onmessage = ({ data }) => (data === 'started' ? this.insertLimiter() : this.#removeLimiter());
    limiter.onprocessorerror = () => this.#restartLimiter();
    this.#limiter = limiter;
  }

  /**
   * Routes the sound through the limiter. A play calls this before its first sample, even if the limiter has not posted
   * 'started' yet.
   */
  insertLimiter(): void {
    if (!this.#limiter || this.#isLimiterInPath || this.#onClosed) return;
    this.#isLimiterInPath = true;
    safeDisconnect(this.input, this.output);
    this.input.connect(this.#limiter).connect(this.output);
  }

  /** Stops all sound. Resolves when the limiter has rendered its last block, which needs a running context. */
  dispose(): Promise<void> {
    const closed = new Promise<void>((resolve) => (this.#onClosed = resolve));
    const limiter = this.#limiter;
    for (const node of [this.output, this.input, limiter]) node?.disconnect();
    if (!limiter) return Promise.resolve();
    limiter.port.postMessage('close');
    // A node is certain to get another block only if it is connected to the destination.
    const mute = this.context.createGain();
    mute.gain.value = 0;
    limiter.connect(mute).connect(this.context.destination);
    return closed;
  }

  #restartLimiter(): void {
    this.#removeLimiter();
    if (this.#onClosed) return;
    if (++this.#restarts <= MAX_RESTARTS) {
      this.createLimiter();
      this.insertLimiter();
    } else {
      // Sound that is not limited is better than none.
      this.input.connect(this.output);
      this.delaySeconds = 0;
    }
  }

  #removeLimiter(): void {
    const limiter = this.#limiter!;
    safeDisconnect(this.input, limiter);
    limiter.disconnect();
    limiter.port.onmessage = limiter.onprocessorerror = null;
    limiter.port.close();
    this.#limiter = undefined;
    this.#isLimiterInPath = false;
    this.#onClosed?.();
  }
}
