import type { Warning } from '../../core/index.js';
import { ContextWatch, type FrameLength, HeardTime } from '../../runtime/index.js';
import type { AudioHost } from './audio-host.js';
import { sharedAudioSession } from './audio-session.js';
import { AutoplayUnlocker } from './autoplay-unlocker.js';

/** A mixer's AudioContext as a clock that may fail: what is being heard, and if nothing is, why. */
export class OutputDevice {
  readonly heardTime: HeardTime;

  readonly #watch: ContextWatch;
  readonly #unlocker: AutoplayUnlocker;
  readonly #session = sharedAudioSession();
  /** The time between the last two calls of `watch`. */
  readonly #frame = { seconds: 0 };
  #watchedMs = 0;

  constructor(
    readonly context: AudioContext,
    host: AudioHost,
    unlocks: boolean,
  ) {
    this.heardTime = new HeardTime(context, { now: () => host.now() });
    this.#watch = new ContextWatch(context, () => host.mayAutoplay());
    this.#unlocker = new AutoplayUnlocker(context, host, unlocks);
    this.#session?.attach(this);
  }

  /** Whether sound is known not to be coming for now. */
  get hasFailed(): boolean {
    return this.#watch.hasFailed || (this.context.state !== 'running' && this.#unlocker.wasRefused);
  }

  /** Whether it is not rendering, so that a fade begun now would be heard only much later. */
  get isStopped(): boolean {
    return this.context.state !== 'running' || this.hasFailed;
  }

  /** Why nothing is heard, supposing that the device is at fault. */
  explain(): Warning {
    return this.#watch.explain();
  }

  /** Starts the context, now or at the player's next gesture. */
  wake(): void {
    if (this.#watch.wake()) this.#unlocker.unlock();
  }

  /** Notes that a playback has started or stopped. The page's audio session follows this. */
  setPlaying(playback: object, isPlaying: boolean): void {
    this.#session?.setPlaying(playback, isPlaying);
  }

  /** Notes whether the device has moved. Each director that plays on it calls this once a frame. */
  watch(nowMs: number): void {
    this.#frame.seconds = Math.max(0, nowMs - this.#watchedMs) / 1000;
    this.#watch.observe(this.#frame);
    this.#watchedMs = Math.max(nowMs, this.#watchedMs);
  }

  /** The same for a director that is paused. It goes by the frame's length, since reading the page's clock allocates. */
  watchPaused(frame: FrameLength): void {
    this.#watch.observe(frame);
  }

  dispose(): void {
    this.#unlocker.dispose();
    this.#session?.detach(this);
  }
}
