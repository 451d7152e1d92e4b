import { NoSoundWarning, type Warning } from '../../../core/index.js';
import { mayAutoplay } from '../browser/gestures.js';
import type { FrameLength } from '../clock-source.js';
import { ContextWatch } from '../context-watch.js';
import { HeardTime } from '../heard-time/heard-time.js';
import { type DeviceClock, safeClock } from '../device-clock.js';
import type { PolledEngine } from './polled-engine.js';

const STARTING = /* @__PURE__ */ new NoSoundWarning(
  'audio-timeout',
  (consequence) => `The AudioContext did not start in time, ${consequence}. The sound joins when it does.`,
);

/** Watches the AudioContext of another engine: which context time is being heard, or why nothing is heard. */
export class EngineContext extends ContextWatch {
  readonly #clock: DeviceClock;
  readonly #heardTime: HeardTime;

  constructor(protected override readonly context: NonNullable<PolledEngine['context']>) {
    super(context, mayAutoplay);
    this.#clock = safeClock(context);
    this.#heardTime = new HeardTime(context);
  }

  get isRunning(): boolean {
    return this.context.state === 'running';
  }

  /** The latency that the context claims, in seconds. */
  get latency(): number {
    return (this.#clock.outputLatency ?? 0) + (this.#clock.baseLatency ?? 0) || 0;
  }

  /** The context time at the ear. A device that is starting reports none yet, so its claimed latency is used. */
  heardAt(ms: number): number {
    return this.#heardTime.at(ms) ?? this.context.currentTime - this.latency;
  }

  /** Resumes a blocked or interrupted context, but not one that the game has suspended. Call this inside a gesture. */
  unlock(): void {
    const { context } = this;
    if (context.state !== 'interrupted' && !(context.state === 'suspended' && this.isWaking)) return;
    // `resume` may reject or never settle, so only the context's state is relied on.
    Promise.resolve(context.resume()).catch(() => undefined);
  }

  /** Returns the reason why the context makes no sound, if it makes none. Call this once a frame. */
  watch(frame: FrameLength): Warning | undefined {
    this.observe(frame);
    if (this.hasFailed) return this.explain();
    return this.isRunning ? undefined : STARTING;
  }
}
