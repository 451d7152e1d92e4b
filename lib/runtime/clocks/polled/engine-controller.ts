import type { TimeMap } from '../../../core/index.js';
import type { EngineContext } from './engine-context.js';
import type { GuardedEngine } from './guarded-engine.js';
import { NEAR_ENOUGH, PendingSeek } from './pending-seek.js';
import type { PolledEngine } from './polled-engine.js';
import type { PositionEstimator } from './position-estimator.js';

/**
 * A position within this many story seconds of the end counts as the end. Engines round a length by up to this much,
 * and some start over when played from their end.
 */
const END_MARGIN = 0.1;
/** Positions are often whole milliseconds. */
const POSITION_ROUNDING = 0.001;

/** Gives an engine its commands, and holds back any that the engine cannot take yet. Positions are running time. */
export class EngineController {
  /** Whether the director is playing. */
  isPlaying = false;
  /** Whether the engine is being kept silent, so that it needs a `start` before it is heard again. */
  isHeld = false;
  /** Whether play has passed the end of the source. */
  isPastEnd = false;
  /** Whether a source of unknown length seems to end before the position that it was sent to. */
  seemsTooShort = false;

  /** The last seek, until the engine has made it. */
  #seeking: PendingSeek | undefined;
  /** The furthest position that the engine has been seen to play. */
  #furthest = 0;
  #hasStarted = false;

  constructor(
    private readonly engine: PolledEngine,
    private readonly guarded: GuardedEngine,
    private readonly context: EngineContext | undefined,
    private readonly position: PositionEstimator,
    private readonly map: TimeMap,
    /** Where the engine was last sent, or paused. */
    public target: number,
  ) {}

  /** The position from which `resume` would play. */
  get resumePosition(): number {
    return !this.#hasStarted || this.isHeld || this.#seeking ? this.target : (this.guarded.position() ?? this.target);
  }

  resume(from: number): void {
    if (this.#hasStarted && !this.isHeld) {
      this.guarded.send('play', from);
      this.position.restart(false);
    } else this.start(from);
  }

  pause(): void {
    if (!this.isHeld && !this.#seeking) this.target = this.guarded.position() ?? this.position.report ?? this.target;
    this.isPlaying = false;
    this.guarded.call('pause');
  }

  /** Plays from a position. If the engine cannot play there yet, it is kept silent (see `isHeld`). */
  start(from: number): void {
    this.target = from;
    if (this.#holdIfUnplayable(from) || (this.context?.isRunning === false && this.hold())) return;
    // An engine with neither `seek` nor `play` is run by the game, so it is not expected to move to `from`.
    if (this.engine.seek ?? this.engine.play) this.#send(from, NEAR_ENOUGH);
    this.#hasStarted = true;
    this.isHeld = false;
    this.guarded.send('play', from);
    this.position.restart(true);
  }

  /** Sends the engine to a position, unless the engine is already within `tolerance` of it. */
  seek(to: number, tolerance: number): void {
    this.target = to;
    if (!this.#holdIfUnplayable(to)) this.#send(to, tolerance);
  }

  /** Silences an engine that can be started again. Returns whether the engine is held. */
  hold(): boolean {
    if (this.isHeld || !this.engine.play || (this.#hasStarted && !this.engine.pause)) return this.isHeld;
    if (this.#hasStarted) this.guarded.call('pause');
    this.#seeking = undefined;
    this.position.restart(true);
    return (this.isHeld = true);
  }

  /** Sets `isPastEnd` and silences the engine, if the source has loaded and turns out to end before `target`. */
  checkLength(): void {
    if ((this.isHeld || this.#seeking) && !this.isPastEnd && this.#isAtEnd(this.target)) this.seek(this.target, 0);
  }

  /** If a frame's report shows that the source has ended, holds the engine and returns the position of the end. */
  findEnd(report: number | undefined, frameSeconds: number): number | undefined {
    const { guarded, map, position } = this;
    const duration = guarded.duration();
    if (this.#seeking || duration === Infinity || (position.loop && !this.engine.seek)) return undefined;
    // An engine that has ended reports its length, or no position, or 0 again.
    let reached = report;
    if (report === undefined || map.storyTime(report) < duration - POSITION_ROUNDING) {
      if (position.report === undefined || (report ?? 0) > position.report / 2) return undefined;
      reached = map.runningTime(Math.min(duration, map.storyTime(position.report) + frameSeconds / guarded.dilation));
      if (!this.#isAtEnd(reached)) return undefined;
    }
    this.isPastEnd = true;
    this.hold();
    return reached;
  }

  /** Whether a frame's report is from after the last seek. */
  acceptsReport(report: number | undefined, frameSeconds: number): boolean {
    const seeking = this.#seeking;
    if (seeking && !seeking.isDone(report, frameSeconds)) {
      this.seemsTooShort ||=
        seeking.hasFallenShort && seeking.to > this.#furthest && this.guarded.duration() === Infinity;
      return false;
    }
    this.#seeking = undefined;
    this.#furthest = Math.max(this.#furthest, report ?? 0);
    return true;
  }

  #isAtEnd(runningTime: number): boolean {
    const duration = this.guarded.duration();
    return duration > 0 && this.map.storyTime(runningTime) > Math.max(duration - END_MARGIN, duration / 2);
  }

  #holdIfUnplayable(runningTime: number): boolean {
    this.isPastEnd = this.#isAtEnd(runningTime);
    this.seemsTooShort = false;
    return (this.isPastEnd || this.guarded.duration() === 0) && this.hold();
  }

  #send(to: number, tolerance: number): void {
    const from = this.guarded.position();
    // With no position, only an engine that has never played is known to be at 0.
    const bound = this.#seeking?.to ?? from ?? (this.#hasStarted ? Infinity : 0);
    if (Math.abs(bound - to) < tolerance) return;
    this.#seeking = new PendingSeek(from, to, this.engine.seek !== undefined);
    this.guarded.send('seek', to);
    this.position.restart(true);
  }
}
