import { FALLS_BACK, type Warning } from '../../../core/index.js';
import { mayAutoplay } from '../browser/gestures.js';
import type { FrameLength } from '../clock-source.js';
import { ContextWatch } from '../context-watch.js';
import { type DeviceClock, HeardTime } from '../heard-time/heard-time.js';
import { safeClock } from '../safe-clock.js';
import type { PolledEngine } from './polled-engine.js';

const STARTING: Warning = {
  code: 'audio-timeout',
  message: `The AudioContext did not start in time, ${FALLS_BACK}. The sound joins when it does.`,
};

/** The AudioContext under another engine: which of its times is at the ear, and if none is, why. */
export class PolledContext {
  readonly #clock: DeviceClock;
  readonly #heardTime: HeardTime;
  readonly #watch: ContextWatch;

  constructor(private readonly context: NonNullable<PolledEngine['context']>) {
    this.#clock = safeClock(context);
    this.#heardTime = new HeardTime(context);
    this.#watch = new ContextWatch(context, mayAutoplay);
  }

  get isRunning(): boolean {
    return this.context.state === 'running';
  }

  /** The latency that the context claims, in seconds. */
  get latency(): number {
    return (this.#clock.outputLatency ?? 0) + (this.#clock.baseLatency ?? 0) || 0;
  }

  /** The context time at the ear. A device that is starting has told of none yet, so its latency is taken on trust. */
  heardAt(ms: number): number {
    return this.#heardTime.at(ms) ?? this.context.currentTime - this.latency;
  }

  wake(): void {
    if (this.#watch.wake()) this.unlock();
  }

  /**
   * To be called inside a gesture. A context that the game has suspended is not resumed behind its back. `resume` may
   * reject or never settle; the state tells all that matters.
   */
  unlock(): void {
    const { context } = this;
    if (context.state !== 'interrupted' && !(context.state === 'suspended' && this.#watch.isWaking)) return;
    Promise.resolve(context.resume()).catch(() => undefined);
  }

  /** Why the context makes no sound, if it makes none. Call it once a frame. */
  watch(frame: FrameLength): Warning | undefined {
    this.#watch.observe(frame);
    if (this.#watch.hasFailed) return this.#watch.explain();
    return this.isRunning ? undefined : STARTING;
  }
}
