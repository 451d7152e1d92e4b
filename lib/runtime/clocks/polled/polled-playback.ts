import { isLoopAhead, type Loop, NoSoundWarning, type TimeMap, type Warning } from '../../../core/index.js';
import type {
  ClockSource,
  FollowerView,
  FrameLength,
  Playback,
  PlaybackStatus,
  PlayPositionOptions,
  Poll,
} from '../clock-source.js';
import { EngineContext } from './engine-context.js';
import { EngineController } from './engine-controller.js';
import { GuardedEngine } from './guarded-engine.js';
import { NEAR_ENOUGH, SEEK_TOLERANCE } from './pending-seek.js';
import type { BuiltInEngine } from './polled-engine.js';
import { PositionEstimator } from './position-estimator.js';

/**
 * The status for each warning code. Any other code is `failed`. A stall stays `open`, because the follower times it.
 */
const STATUS_OF: Partial<Record<Warning['code'], PlaybackStatus>> = {
  'audio-stalled': 'open',
  'audio-timeout': 'pending',
  'fetch-failed': 'lost',
  'decode-failed': 'lost',
  'audio-unavailable': 'lost',
  'audio-ended': 'lost',
  'bad-dilation': 'lost',
};

const LOADING = /* @__PURE__ */ new NoSoundWarning(
  'audio-timeout',
  (consequence) => `The sound has not loaded in time, ${consequence}. The sound joins when it has.`,
);
const ENDED = /* @__PURE__ */ new NoSoundWarning(
  'audio-ended',
  (consequence) =>
    `The sound is shorter than the timeline, ${consequence} past its end. Pad it with silence, or shorten the timeline.`,
);
const JUMPED_BACK: Warning = {
  code: 'audio-stalled',
  message:
    "The audio engine's position jumped back by itself, so it is moved to the picture. To go back, call director.seek().",
};
const NOT_LOOPED: Warning = {
  code: 'not-looped',
  message:
    'The sound plays on past the end of the loop, while the picture repeats. Give polledClock a "seek", or have the engine repeat the same range.',
};

/** The clock runs on this far past the end of the source, so a source as long as the timeline gives no warning. */
const RUN_OUT_SECONDS = 0.25;
/** The dilation is set once a frame. Setting it half a frame early makes the mean error 0. */
const HALF_A_FRAME = 1 / 120;

interface PolledSettings {
  readonly engine: BuiltInEngine;
  readonly source: Pick<ClockSource, 'audioOffset'>;
  readonly map: TimeMap;
  readonly warn: (warning: Warning) => void;
  readonly onClose: () => void;
}

/**
 * One play through another audio engine. It reports the engine's position, and any known reason for silence. The
 * follower keeps the live dilation, and whether the picture is waiting, detached or joining. This class reads both from
 * the follower.
 */
export class PolledPlayback implements Playback {
  status: PlaybackStatus = 'open';
  rewound = 0;
  liveDilation = 1;
  readonly wraps: boolean;
  readonly seeks: boolean;

  readonly #settings: PolledSettings;
  readonly #guarded: GuardedEngine;
  readonly #context: EngineContext | undefined;
  readonly #position: PositionEstimator;
  readonly #frame = { seconds: 0 };
  readonly #controller: EngineController;
  #follower!: FollowerView;
  /** The known reason for silence at the last poll. */
  #silence: Warning | undefined;
  /** A reason for silence that was deduced from the engine's positions at the last poll, such as a jump backwards. */
  #inferredReason: Warning | undefined;
  #time = 0;
  #polledMs: number | undefined;
  #offset = 0;
  /** The real seconds by which the ear is behind the engine's last report. */
  #delay = 0;
  /** The running time being heard. Past the end of the source, it advances by frame time. */
  #heard: number;

  constructor(
    readonly id: number,
    settings: PolledSettings,
    runningTime: number,
  ) {
    const { engine, map, warn } = settings;
    this.wraps = !engine.seek;
    this.seeks = !this.wraps;
    this.#settings = settings;
    this.#heard = runningTime;
    this.#guarded = new GuardedEngine(engine, map, warn);
    this.#context = engine.context && new EngineContext(engine.context);
    this.#position = new PositionEstimator(this.#context !== undefined, this.wraps);
    this.#controller = new EngineController(engine, this.#guarded, this.#context, this.#position, map, runningTime);
  }

  get activeWarning(): Warning | undefined {
    return this.#guarded.overrun.isAudible ? NOT_LOOPED : this.#settings.engine.activeWarning;
  }

  get isRendering(): boolean {
    return this.#position.report !== undefined;
  }

  get #isDetached(): boolean {
    return this.#follower.phase === 'detached';
  }

  attach(follower: FollowerView): void {
    this.#follower = follower;
  }

  poll({ atMs, lead }: Poll): number | undefined {
    this.#advance(atMs);
    const storyTime = this.#storyTimeAfter(lead, true);
    if (this.#isDetached || this.#controller.isPastEnd || this.#position.report === undefined) return storyTime;
    if (storyTime === undefined) this.#markPending();
    else this.rewound = this.#position.rewound;
    return storyTime;
  }

  /** The story time heard at `atMs` (by default, the last frame), from earlier reports. It changes nothing. */
  position({ extrapolate = true, atMs, lead = 0 }: PlayPositionOptions = {}): number | undefined {
    const sincePoll = ((atMs ?? NaN) - (this.#polledMs ?? NaN)) / 1000;
    const isMoving = this.#controller.isPlaying && Number.isFinite(sincePoll);
    return this.#storyTimeAfter(lead + (isMoving ? sincePoll : 0), extrapolate);
  }

  explain(): Warning {
    return this.#silence ?? this.#inferredReason ?? this.#guarded.positionWarning;
  }

  explainPaused(frame: FrameLength): Warning | undefined {
    const controller = this.#controller;
    const ofContext = this.#context?.watch(frame);
    const duration = this.#guarded.duration();
    controller.checkLength();
    if (!controller.isPastEnd) return this.#guarded.fault() ?? ofContext ?? (duration === 0 ? LOADING : undefined);
    const overrun = (this.#heard - this.#settings.map.runningTime(duration)) * this.liveDilation;
    return this.#isDetached || overrun > RUN_OUT_SECONDS ? ENDED : undefined;
  }

  play(): void {
    const controller = this.#controller;
    const from = controller.resumePosition;
    controller.isPlaying = true;
    this.#polledMs = undefined;
    if (this.#context?.wake()) this.#context.unlock();
    // A held engine would be heard from its old position, so it stays silent until `join` or `seek`.
    if (controller.isHeld && (this.#isDetached || controller.isPastEnd)) this.unlock();
    else {
      this.#setDilationFor(from);
      controller.resume(from);
    }
  }

  pause(): void {
    this.#controller.pause();
  }

  seek(runningTime: number): void {
    const controller = this.#controller;
    // An engine whose sound has run out does not start again for a seek alone.
    const hasStopped = this.#isDetached || this.#guarded.position() === undefined;
    this.#guarded.overrun.expectSeek(runningTime);
    this.#moveTo(runningTime);
    this.#setDilationFor(runningTime);
    if (controller.isPlaying && controller.isHeld && !this.#isDetached) controller.start(runningTime);
    else {
      controller.seek(runningTime, 0);
      if (hasStopped && controller.isPlaying && !controller.isHeld) this.#guarded.send('play', runningTime);
    }
  }

  setLoop(loop: Loop | undefined): void {
    this.#position.loop = loop;
  }

  detach(): void {
    // Pause the engine only if the reason for its silence is known. Otherwise leave it running, because only a moving
    // position can show that the sound is back.
    if (this.#silence) this.#controller.hold();
  }

  join(runningTime: number, atMs: number): void {
    const controller = this.#controller;
    // A device that has just restarted has yet to fill its buffers, so its measured delay is too short.
    const delay = Math.max(this.#delay, (this.#context?.latency ?? 0) + this.#offset);
    const early = delay - (atMs - (this.#polledMs ?? atMs)) / 1000;
    const target = Math.max(0, runningTime + early / this.liveDilation);
    this.status = 'open';
    this.#moveTo(runningTime);
    if (this.wraps && !controller.isHeld) return;
    this.#setDilationFor(target);
    if (controller.isHeld) controller.start(target);
    else controller.seek(target, NEAR_ENOUGH);
  }

  close(): void {
    this.#settings.onClose();
    this.#guarded.call('stop');
    if (this.#guarded.dilation !== 1) this.#guarded.call('setDilation', 1);
  }

  /** Starts sound that the autoplay policy has blocked. Call this inside a gesture. */
  unlock(): void {
    const controller = this.#controller;
    this.#context?.unlock();
    if (controller.isPlaying && !controller.isPastEnd && this.#guarded.fault()?.code === 'autoplay-blocked')
      this.#guarded.send('play', controller.target);
  }

  /** Keeps the sound on the dilation curve while there are no frames. */
  updateDilation(): void {
    const controller = this.#controller;
    const position = controller.isPlaying && !controller.isHeld ? this.#guarded.position() : undefined;
    if (position !== undefined) this.#setDilationFor(position);
  }

  /** The story time heard some real seconds after the last poll. */
  #storyTimeAfter(seconds: number, extrapolate: boolean): number | undefined {
    if (this.#isDetached) return undefined;
    const { map } = this.#settings;
    const position = this.#position;
    if (this.#controller.isPastEnd)
      return this.#silence ? undefined : map.storyTime(this.#heard + seconds / this.liveDilation);
    if (position.report === undefined) return undefined;
    const heard = position.at(position.time - this.#delay + (extrapolate ? seconds : 0), this.liveDilation);
    if (heard === undefined || heard < 0) return undefined;
    return map.storyTime(extrapolate ? heard : Math.max(0, heard - (position.estimate - position.report)));
  }

  #advance(atMs: number): void {
    const controller = this.#controller;
    const frameSeconds = Math.max(0, atMs - (this.#polledMs ?? atMs)) / 1000;
    this.#polledMs = atMs;
    this.#time += frameSeconds;
    this.liveDilation = this.#follower.dilationBefore(Math.max(0, this.#delay));
    if (controller.isPastEnd) this.#heard += frameSeconds / this.liveDilation;

    this.#frame.seconds = frameSeconds;
    const silence = (this.#silence = this.explainPaused(this.#frame));
    this.#inferredReason = undefined;
    this.status = silence ? (STATUS_OF[silence.code] ?? 'failed') : 'open';
    if (silence && this.#isDetached) controller.hold();
    if (silence?.code === 'bad-dilation') this.#setDilationFor(this.#follower.picture.runningTime);
    if (this.status !== 'open' || controller.isPastEnd) {
      this.#position.restart(true);
      return;
    }
    if (controller.isHeld && !this.#isDetached) {
      this.#setDilationFor(controller.target);
      controller.start(controller.target);
    }

    const offset = this.#settings.source.audioOffset;
    this.#readEngine((this.#context?.heardAt(atMs) ?? this.#time) - offset, frameSeconds);
    // Raising the offset holds the position back, and the follower must not count that as a stall.
    if (offset > this.#offset) this.#markPending();
    this.#offset = offset;
  }

  #moveTo(runningTime: number): void {
    this.#heard = runningTime;
    this.#position.resetRewound();
  }

  /** Maps a report back into the loop, for an engine that cannot seek and has played past the end of the loop. */
  #wrapReport(report: number): number {
    const position = this.#position;
    const { loop } = position;
    if (!this.wraps || !isLoopAhead(loop, this.#follower.picture.runningTime)) return report;
    const { overrun } = this.#guarded;
    const passes = overrun.wrap(loop);
    if (passes === 0) return report;
    const wrapped = overrun.runningTime;
    // With no earlier report, assume that the engine is less than one pass of the loop ahead of the picture.
    const counted = position.report === undefined ? Number(wrapped < this.#heard) : passes;
    position.addRewound(counted * (loop.to - loop.from));
    return wrapped;
  }

  #markPending(): void {
    if (this.status === 'open') this.status = 'pending';
  }

  /** Reads the engine. `earTime` is the moment being heard, on the same clock as the engine's positions. */
  #readEngine(earTime: number, frameSeconds: number): void {
    const controller = this.#controller;
    const position = this.#position;
    const { context } = this.#settings.engine;
    let time = context?.currentTime ?? this.#time;
    let report = this.#guarded.position();
    // The device may have moved on between those two readings.
    if (context && context.currentTime !== time) {
      time = context.currentTime;
      report = this.#guarded.position();
    }
    this.#delay = time - earTime;

    if (controller.isHeld) {
      if (!this.#silence) this.status = 'ready';
      return;
    }
    const ending = controller.findEnd(report, frameSeconds);
    if (ending !== undefined) {
      const ahead = frameSeconds / this.liveDilation;
      this.#heard = Math.max(this.#heard + ahead, ending - this.#delay / this.liveDilation);
      return;
    }

    if (controller.acceptsReport(report, frameSeconds) && report !== undefined) {
      report = this.#wrapReport(report);
      if (this.#guarded.overrun.isAudible) this.#settings.warn(NOT_LOOPED);
      const live = this.#follower.dilationBefore(0);
      const moved = position.update(report, time, frameSeconds, live);
      if (moved < -SEEK_TOLERANCE && !this.wraps && !this.#isDetached) this.#infer('failed', JUMPED_BACK);
      if (moved > 0) controller.seemsTooShort = false;
      if (moved > 0 && this.#isDetached) this.status = 'ready';
      this.#setDilationFor(position.estimate);
      this.#heard = position.at(earTime, live) ?? this.#heard;
    } else position.restart(true);
    if (controller.seemsTooShort) this.#infer('lost', ENDED);
  }

  #infer(status: PlaybackStatus, reason: Warning): void {
    this.status = status;
    this.#inferredReason = reason;
  }

  #setDilationFor(runningTime: number): void {
    const { engine, map } = this.#settings;
    const live = this.#follower.dilationBefore(0);
    const lead = (engine.dilationLead ?? 0) + (this.#context ? HALF_A_FRAME : 0);
    this.#guarded.setDilation(map.dilationAt(map.storyTime(runningTime + lead / live)) * live);
  }
}
