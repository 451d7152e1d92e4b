import { BLOCK_FRAMES } from '../../../audio/index.js';
import type { PcmAudio } from '../../../core/index.js';
import { checkRange } from '../check-option-range.js';
import { checkLatency, type VirtualDeviceOptions, withDefaults } from './device-options.js';
import { SampleBuffer } from './sample-buffer.js';
import { VirtualContext } from './virtual-context.js';

/** The page time at which a device starts. It is not 0, as a real page has been open a while before it plays. */
const START_MS = 5000;

/**
 * An audio device and a display whose time a test moves by hand. The real mixer, worklet code and director run on it,
 * in Node or a browser, as fast as they can and the same way every time.
 *
 * @example
 * ```ts
 * const device = new VirtualDevice({ latency: 0.2, dropouts: [{ at: 3, duration: 0.4 }] });
 * const mixer = createMixer({ context: device.context, load });
 * await mixer.preload(timeline);
 * const director = new Director(timeline, { audio: mixer });
 * void director.play();
 * for (const now of device.frames(10)) director.update(now);
 * ```
 */
export class VirtualDevice {
  /** While this is true the device renders nothing, though it says that it is running. */
  frozen = false;
  /** While this is true no more of a streamed file arrives. */
  starved = false;

  readonly #settings: Required<VirtualDeviceOptions>;
  readonly #context: VirtualContext;
  readonly #blocksAtOnce: number;
  readonly #recorded = new SampleBuffer();
  #nowMs = START_MS;
  #heardContextTime = 0;
  #latency = 0;
  #stamp = { contextTime: 0, performanceTime: 0 };
  #noise = 1;
  #framesDrawn = 0;

  constructor(options: VirtualDeviceOptions = {}) {
    const { sampleRate, granularity, latency, stamps, blocked } = (this.#settings = withDefaults(options));
    this.#blocksAtOnce = Math.max(1, Math.round((granularity * sampleRate) / BLOCK_FRAMES));
    const baseLatency = (this.#blocksAtOnce * BLOCK_FRAMES) / sampleRate;
    const context = (this.#context = new VirtualContext(sampleRate, baseLatency, blocked, () => this.#nowMs));
    this.latency = latency;
    if (stamps === 'chromium') context.getOutputTimestamp = () => this.#stamp;
    if (stamps === 'firefox') {
      context.getOutputTimestamp = () => ({
        contextTime: Math.max(0, context.currentTime - this.#latency),
        performanceTime: this.#nowMs - this.#latency * 1000,
      });
    }
  }

  /** The context to pass to `createMixer`. Of Web Audio's own nodes it has only gains. */
  get context(): AudioContext {
    return this.#context as unknown as AudioContext;
  }

  /** The page clock, in milliseconds. */
  get nowMs(): number {
    return this.#nowMs;
  }

  /** The exact context time that is at the ear now. It is negative until the first sample has got there. */
  get heardContextTime(): number {
    return this.#heardContextTime;
  }

  /** All that the device has rendered, in stereo, from context time 0. It needs the option `record`. */
  get recording(): PcmAudio {
    if (!this.#settings.record) throw new Error('There is no recording: pass { record: true } to the VirtualDevice.');
    return { sampleRate: this.#settings.sampleRate, channels: this.#recorded.channels };
  }

  /**
   * The latency in seconds. Setting it simulates a change of output device: if the latency grows, heard time steps back
   * by the same amount.
   */
  get latency(): number {
    return this.#latency;
  }

  /** Throws for anything but 0 to 2 seconds. */
  set latency(seconds: number) {
    this.#heardContextTime -= checkLatency(seconds) - this.#latency;
    this.#latency = seconds;
    if (this.#settings.stamps !== 'none') this.#context.outputLatency = seconds;
  }

  /** The context's state. Set it to do what a browser does: suspend, interrupt, resume or close. */
  get state(): AudioContextState {
    return this.#context.state;
  }

  /** A context that is closed stays closed. */
  set state(state: AudioContextState) {
    if (!['running', 'suspended', 'interrupted', 'closed'].includes(state)) {
      throw new RangeError(`state must be "running", "suspended", "interrupted" or "closed", but it is "${state}".`);
    }
    this.#context.state = state;
  }

  /** Acts as a click by the player, which lifts a block on autoplay. */
  gesture(): void {
    this.#context.gesture();
  }

  /** Makes every worklet processor that is running fail. */
  crash(): void {
    for (const node of this.#context.nodes) node.crash();
  }

  /** Lets time pass with no frame drawn, as in a stall or a hidden tab. Returns the new page time. */
  advance(ms: number): number {
    const endMs = this.#nowMs + checkRange('The time to advance by', ms, 0, Infinity, 'milliseconds');
    do {
      let untilMs = endMs;
      let isOut = this.frozen || this.state !== 'running';
      for (const { at, duration } of this.#settings.dropouts) {
        const fromMs = START_MS + at * 1000;
        const toMs = fromMs + duration * 1000;
        if (toMs <= this.#nowMs) continue;
        isOut ||= fromMs <= this.#nowMs;
        untilMs = Math.min(untilMs, fromMs > this.#nowMs ? fromMs : toMs);
      }
      const seconds = (untilMs - this.#nowMs) / 1000;
      this.#nowMs = untilMs;
      if (!isOut) this.#play(seconds);
    } while (this.#nowMs < endMs);
    for (const deliver of this.#context.toPage.splice(0)) deliver();
    return this.#nowMs;
  }

  /** Advances by the frame pattern for at least this long, and yields each frame's timestamp for `Director.update`. */
  *frames(seconds: number): Generator<number, void> {
    const { framePattern } = this.#settings;
    // Without the microsecond of slack, rounding in sixty frames of 1/60 s would add a frame.
    const endMs = this.#nowMs + checkRange('The time to draw for', seconds, 0, Infinity, 'seconds') * 1000 - 1e-3;
    while (this.#nowMs < endMs) yield this.advance(framePattern[this.#framesDrawn++ % framePattern.length]!);
  }

  #play(pageSeconds: number): void {
    const { driftPpm, jitterMs, record } = this.#settings;
    const context = this.#context;
    const pace = 1 + driftPpm / 1e6;
    this.#heardContextTime += pageSeconds * pace;
    while (context.currentTime < this.#heardContextTime + this.#latency) {
      const contextTime = context.currentTime - this.#latency;
      const heardAtMs = this.#nowMs - ((this.#heardContextTime - contextTime) / pace) * 1000;
      this.#stamp = { contextTime: Math.max(0, contextTime), performanceTime: heardAtMs + jitterMs * this.#random() };
      if (!this.starved) context.streamer.deliver();
      for (let block = 0; block < this.#blocksAtOnce; block++) {
        const channels = context.render();
        if (record) this.#recorded.append(channels);
      }
    }
  }

  /** A number from -1 to 1, from the Lehmer generator. */
  #random(): number {
    this.#noise = (this.#noise * 48271) % 2147483647;
    return this.#noise / 2 ** 30 - 1;
  }
}
