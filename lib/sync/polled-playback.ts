import { LiveMap } from '../time/live-map.js';
import { isInReach, type Loop, rewoundBy } from '../time/loop.js';
import type { TimeMap } from '../time/time-map.js';
import { reasonOf, type Warning } from '../time/warning.js';
import type { Playback, PlaybackStatus, PositionOptions } from './clock-source.js';
import { CoarseClock } from './coarse-clock.js';

/** Another audio engine, as `polledClock` sees it. Only `positionMs` is needed; the rest hand commands back. */
export interface PolledEngine {
  /** The position being heard, in milliseconds of the unstretched source; or -1 when there is none. */
  positionMs(): number;
  /** Start, or go on after a pause, from this position. */
  play?(positionMs: number): unknown;
  /** Pause. */
  pause?(): unknown;
  /** Jump to this position. With it, an engine that falls behind is moved to the picture instead of waited for. */
  seek?(positionMs: number): unknown;
  /** The cinematic is over, by any exit. */
  stop?(): unknown;
  /** Stretch by this length factor from now on: the authored dilation times the live one. */
  setDilation?(dilation: number): unknown;
}

/** How long after a seek an engine may still report other positions, in seconds: one that was told of it, and one that was not. */
const SEEK_GRACE = 1.5;
const UNTOLD_SEEK_GRACE = 0.5;
/** A seek may land this far from its target, and a position that goes back by less is jitter. */
const LANDING = 0.25;
/** An engine this near to where it should be is left alone, since a seek would cost more than it mends. */
const NEAR_ENOUGH = 0.05;

const NO_POSITION: Warning = {
  code: 'no-position',
  message:
    'The audio engine reports no position (positionMs() gave -1), so the picture runs on frame time. Check that the sound is loaded and playing.',
};
const STALLED: Warning = {
  code: 'audio-stalled',
  message:
    "The audio engine's position has stalled, so the picture runs on frame time. Check that the sound is playing and as long as the timeline.",
};

const JUMPED_BACK: Warning = {
  code: 'audio-stalled',
  message:
    "The audio engine's position jumped back by itself, so it is moved to the picture. To go back, call director.seek().",
};

/** One play through another engine. It has no clock of its own: time passes only when it is polled. */
export class PolledPlayback implements Playback {
  status: PlaybackStatus = 'open';
  rewound = 0;
  liveDilation = 1;
  readonly wraps: boolean;

  readonly #clock = new CoarseClock();
  readonly #live = new LiveMap();
  #fault = STALLED;
  #time = 0;
  #polledMs: number | undefined;
  /** The running time last reported, and the loops that the engine has wrapped by itself. */
  #report: number | undefined;
  #lapped = 0;
  #estimate: number | undefined;
  #seek: { readonly from: number | undefined; readonly to: number; readonly time: number } | undefined;
  #start: number | undefined;
  #loop: Loop | undefined;
  #handedDilation = 1;
  #isDetached = false;
  #isPlaying = false;

  constructor(
    readonly id: number,
    private readonly engine: PolledEngine,
    private readonly map: TimeMap,
    runningTime: number,
    private readonly warn: (warning: Warning) => void,
    private readonly onClose: () => void,
  ) {
    this.wraps = !engine.seek;
    this.#start = runningTime;
  }

  position({ extrapolate = true, atMs, lead = 0 }: PositionOptions = {}): number | undefined {
    if (atMs !== undefined) this.#poll(atMs);
    if (this.#estimate === undefined) return undefined;
    if (!extrapolate) return this.map.storyTime(this.#report ?? this.#estimate);
    const unwrapped = this.#estimate + (this.#clock.hasMoved ? lead / this.liveDilation : 0);
    const rewound = this.wraps && isInReach(this.#loop, this.#report ?? 0) ? rewoundBy(this.#loop, unwrapped) : 0;
    this.rewound = this.#lapped + rewound;
    return this.map.storyTime(unwrapped - rewound);
  }

  explain(): Warning {
    return this.#fault;
  }

  play(): void {
    const start = this.#start;
    const from = start ?? this.#seek?.to ?? this.#read() ?? this.#report ?? 0;
    this.#start = this.#polledMs = undefined;
    this.#isPlaying = true;
    // An engine that takes no commands is the game's to run, and is believed wherever it is.
    if (start !== undefined && (this.engine.seek ?? this.engine.play)) this.#send(start, NEAR_ENOUGH);
    this.#handDilation(from);
    this.#playFrom(from);
    this.#restart();
  }

  pause(): void {
    this.#isPlaying = false;
    this.#call('pause', () => this.engine.pause?.());
    this.#clock.reset();
  }

  seek(runningTime: number): void {
    // An engine whose sound has run out does not start again for a seek alone.
    const hasStopped = this.#isDetached || this.#read() === undefined;
    this.#send(runningTime, 0);
    if (hasStopped && this.#isPlaying) this.#playFrom(runningTime);
    this.#restart();
    this.#lapped = 0;
  }

  setLoop(loop: Loop | undefined): void {
    this.#loop = loop;
  }

  setDilation(dilation: number, rampSeconds: number): void {
    this.#live.set(this.#time, dilation, rampSeconds);
  }

  detach(): void {
    this.#isDetached = true;
  }

  join(runningTime: number): void {
    this.#isDetached = false;
    this.status = 'open';
    this.#lapped = 0;
    if (this.engine.seek) this.#send(runningTime, NEAR_ENOUGH);
  }

  close(): void {
    this.onClose();
    this.#call('stop', () => this.engine.stop?.());
    if (this.#handedDilation !== 1) this.#call('setDilation', () => this.engine.setDilation?.(1));
  }

  #poll(atMs: number): void {
    const frameSeconds = Math.max(0, atMs - (this.#polledMs ?? atMs)) / 1000;
    this.#polledMs = atMs;
    this.#time += frameSeconds;
    this.liveDilation = this.#live.dilationAt(this.#time);
    this.status = 'open';

    const report = this.#read();
    if (report === undefined || this.#isStale(report)) {
      this.#restart();
      return;
    }

    let moved = report - (this.#report ?? report);
    const loop = this.#loop;
    if (loop && this.#report !== undefined && isInReach(loop, this.#report) && isInReach(loop, report) && moved !== 0) {
      // An engine that loops by itself wraps its position; the frame clock tells how often.
      const length = loop.to - loop.from;
      const lapped =
        Math.max(moved < -length / 2 ? 1 : 0, Math.round((frameSeconds / this.liveDilation - moved) / length)) * length;
      this.#lapped += lapped;
      moved += lapped;
    }
    if (moved < -LANDING && this.engine.seek && !this.#isDetached) {
      this.status = 'failed';
      this.#fault = JUMPED_BACK;
    }
    this.#report = report;
    const estimate = report + this.#clock.update(moved * this.liveDilation, frameSeconds) / this.liveDilation;
    this.#handDilation(estimate);
    if (this.#isDetached && moved > 0) this.status = 'ready';
    this.#estimate = this.#isDetached ? undefined : estimate;
  }

  /** The engine's position as a running time. */
  #read(): number | undefined {
    try {
      const ms = this.engine.positionMs();
      const isValid = Number.isFinite(ms) && ms >= 0;
      this.#fault = isValid ? STALLED : NO_POSITION;
      return isValid ? this.map.runningTime(ms / 1000) : undefined;
    } catch (cause) {
      this.#fault = {
        code: 'no-position',
        message: `positionMs() threw, so the picture runs on frame time: ${reasonOf(cause)}`,
        cause,
      };
      return undefined;
    }
  }

  /** Whether a report is from before the last seek. */
  #isStale(report: number): boolean {
    if (!this.#seek) return false;
    const { from = Infinity, to, time } = this.#seek;
    const since = this.#time - time;
    const follows = (start: number, slack: number): boolean => report > start - slack && report < start + since + slack;
    const hasLanded = follows(to, follows(from, LANDING) ? NEAR_ENOUGH : LANDING);
    if (!hasLanded && since < (this.engine.seek ? SEEK_GRACE : UNTOLD_SEEK_GRACE)) return true;
    this.#seek = undefined;
    return false;
  }

  #playFrom(runningTime: number): void {
    this.#call('play', () => this.engine.play?.(this.map.storyTime(runningTime) * 1000));
  }

  /** Seeks the engine, unless it is within `tolerance` of there already. */
  #send(to: number, tolerance: number): void {
    const from = this.#read();
    if (Math.abs((from ?? 0) - to) < tolerance) return;
    this.#seek = { from, to, time: this.#time };
    this.#call('seek', () => this.engine.seek?.(this.map.storyTime(to) * 1000));
    this.#restart();
  }

  #restart(): void {
    this.#clock.reset();
    this.#report = this.#estimate = undefined;
  }

  #handDilation(runningTime: number): void {
    const dilation = this.map.dilationAt(this.map.storyTime(runningTime)) * this.liveDilation;
    if (dilation === this.#handedDilation) return;
    this.#handedDilation = dilation;
    this.#call('setDilation', () => this.engine.setDilation?.(dilation));
  }

  /** A callback that throws or rejects, as a media element's `play` does, is a warning. */
  #call(name: string, callback: () => unknown): void {
    const report = (cause: unknown): void => {
      this.warn({
        code: 'handler-failed',
        message: `The "${name}" callback of polledClock failed: ${reasonOf(cause)}`,
        cause,
      });
    };
    try {
      const result = callback();
      if (result instanceof Promise) result.catch(report);
    } catch (cause) {
      report(cause);
    }
  }
}
