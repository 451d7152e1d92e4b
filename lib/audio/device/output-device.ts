import { ContextWatch, HeardTime } from '../../runtime/index.js';
import type { AudioHost } from './audio-host.js';
import { sharedAudioSession } from './audio-session.js';
import { AutoplayUnlocker } from './autoplay-unlocker.js';

/** Watches a mixer's AudioContext. Reports which context time is being heard, or why there is no sound. */
export class OutputDevice {
  readonly heardTime: HeardTime;
  readonly contextWatch: ContextWatch;
  readonly session = sharedAudioSession();

  readonly #unlocker: AutoplayUnlocker;
  /** The time between the last two calls of `watch`. */
  readonly #frame = { seconds: 0 };
  #watchedMs = 0;

  constructor(
    readonly context: AudioContext,
    readonly host: AudioHost,
    unlocks: boolean,
  ) {
    this.heardTime = new HeardTime(context, { now: () => host.now() });
    this.contextWatch = new ContextWatch(context, () => host.mayAutoplay());
    this.#unlocker = new AutoplayUnlocker(context, host, unlocks);
    this.session?.microphone.start();
  }

  /** Whether it is known that no sound is coming at present. */
  get hasFailed(): boolean {
    return this.contextWatch.hasFailed || (this.context.state !== 'running' && this.#unlocker.wasRefused);
  }

  /** Whether the device is not rendering. A fade that began now would be heard only much later. */
  get isStopped(): boolean {
    return this.context.state !== 'running' || this.hasFailed;
  }

  /** Starts the context, now or at the player's next gesture. */
  wake(): void {
    if (this.contextWatch.wake()) this.#unlocker.unlock();
  }

  /** Checks whether the device's clock has advanced. Each director that plays on the device calls this once a frame. */
  watch(nowMs: number): void {
    this.#frame.seconds = Math.max(0, nowMs - this.#watchedMs) / 1000;
    this.contextWatch.observe(this.#frame);
    this.#watchedMs = Math.max(nowMs, this.#watchedMs);
  }

  dispose(): void {
    this.#unlocker.dispose();
    this.session?.microphone.stop();
  }
}
