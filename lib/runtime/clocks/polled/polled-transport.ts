import type { TimeMap } from '../../../core/index.js';
import type { PolledContext } from './polled-context.js';
import type { EngineLink, PolledEngine } from './polled-engine.js';
import type { PolledPosition } from './polled-position.js';
import { NEAR_ENOUGH, PolledSeek } from './polled-seek.js';

/** Engines round a length by up to this much, in story seconds, and some start over when played from their end. */
const END_MARGIN = 0.1;
/** Positions are often whole milliseconds. */
const POSITION_ROUNDING = 0.001;

/** Gives an engine its commands, and holds back those that it could not take yet. Its places are running time. */
export class PolledTransport {
  /** Whether the director is playing. */
  isPlaying = false;
  /** Whether the engine is silent although the director may be playing, and so is owed a `start`. */
  isHeld = false;
  /** Whether play has passed the end of the source. */
  isOver = false;
  /** Whether a source of unknown length seems to end before the place that it was sent to. */
  isPastReach = false;

  /** The last seek, until the engine has taken it. */
  #seeking: PolledSeek | undefined;
  /** The furthest that the engine has been seen to play. */
  #reach = 0;
  #hasStarted = false;

  constructor(
    private readonly engine: PolledEngine,
    private readonly link: EngineLink,
    private readonly context: PolledContext | undefined,
    private readonly position: PolledPosition,
    private readonly map: TimeMap,
    /** Where the engine was last sent, or paused. */
    public target: number,
  ) {}

  /** Where `resume` would go on from. */
  get origin(): number {
    const isAtTarget = !this.#hasStarted || this.isHeld || this.#seeking !== undefined;
    return isAtTarget ? this.target : (this.link.position() ?? this.target);
  }

  resume(from: number): void {
    if (!this.#hasStarted || this.isHeld) {
      this.start(from);
      return;
    }
    this.link.send('play', from);
    this.position.restart(false);
  }

  pause(): void {
    if (!this.isHeld && !this.#seeking) this.target = this.link.position() ?? this.position.report ?? this.target;
    this.isPlaying = false;
    this.link.tell('pause');
  }

  /** Plays from a place, or stays held until the engine can. */
  start(from: number): void {
    this.target = from;
    if (this.#isOutOfReach(from) || (this.context?.isRunning === false && this.hold())) return;
    // An engine that takes no commands is the game's to run, and is believed wherever it is.
    if (this.engine.seek ?? this.engine.play) this.#send(from, NEAR_ENOUGH);
    this.#hasStarted = true;
    this.isHeld = false;
    this.link.send('play', from);
    this.position.restart(true);
  }

  /** Sends the engine to a place, unless it is within `tolerance` of there already. */
  seek(to: number, tolerance: number): void {
    this.target = to;
    if (!this.#isOutOfReach(to)) this.#send(to, tolerance);
  }

  /** Silences an engine that can be started again. Gives whether it is held. */
  hold(): boolean {
    if (this.isHeld || !this.engine.play || (this.#hasStarted && !this.engine.pause)) return this.isHeld;
    if (this.#hasStarted) this.link.tell('pause');
    this.#seeking = undefined;
    this.position.restart(true);
    return (this.isHeld = true);
  }

  /** Minds a length that has become known only since the engine was sent past it. */
  review(): void {
    if ((this.isHeld || this.#seeking) && !this.isOver && this.#isAtEnd(this.target)) this.seek(this.target, 0);
  }

  /** If a frame's report shows that the source has run out, takes note, and gives how far it got. */
  findEnd(report: number | undefined, frameSeconds: number): number | undefined {
    const { link, map, position } = this;
    const duration = link.duration();
    if (this.#seeking || duration === Infinity || (position.loop && !this.engine.seek)) return undefined;
    // An engine that has ended reports its length, or no position, or 0 again.
    let reached = report;
    if (report === undefined || map.storyTime(report) < duration - POSITION_ROUNDING) {
      if (position.report === undefined || (report ?? 0) > position.report / 2) return undefined;
      reached = map.runningTime(Math.min(duration, map.storyTime(position.report) + frameSeconds / link.dilation));
      if (!this.#isAtEnd(reached)) return undefined;
    }
    this.isOver = true;
    this.hold();
    return reached;
  }

  /** Whether a frame's report is from after the last seek. */
  believes(report: number | undefined, frameSeconds: number): boolean {
    const seeking = this.#seeking;
    if (seeking && !seeking.isOver(report, frameSeconds)) {
      this.isPastReach ||= seeking.hasFallenShort && seeking.to > this.#reach && this.link.duration() === Infinity;
      return false;
    }
    this.#seeking = undefined;
    this.#reach = Math.max(this.#reach, report ?? 0);
    return true;
  }

  #isAtEnd(runningTime: number): boolean {
    const duration = this.link.duration();
    return duration > 0 && this.map.storyTime(runningTime) > Math.max(duration - END_MARGIN, duration / 2);
  }

  #isOutOfReach(runningTime: number): boolean {
    this.isOver = this.#isAtEnd(runningTime);
    this.isPastReach = false;
    return (this.isOver || this.link.duration() === 0) && this.hold();
  }

  #send(to: number, tolerance: number): void {
    const from = this.link.position();
    // With no position, only an engine that has never played is known to be at 0.
    const bound = this.#seeking?.to ?? from ?? (this.#hasStarted ? Infinity : 0);
    if (Math.abs(bound - to) < tolerance) return;
    this.#seeking = new PolledSeek(from, to, this.engine.seek !== undefined);
    this.link.send('seek', to);
    this.position.restart(true);
  }
}
