import { isInReach, LiveTimeMap, type Loop, type TimeMap, type Warning } from '../../../core/index.js';
import { STALL_SECONDS } from '../../follower/stall-watchdog.js';
import type { ClockSource, FrameLength, Playback, PlaybackStatus, PlayPositionOptions, Poll } from '../clock-source.js';
import { PolledContext } from './polled-context.js';
import { EngineLink, type TunedEngine } from './polled-engine.js';
import { ENDED, JUMPED_BACK, LOADING, NOT_LOOPED, statusOf } from './polled-faults.js';
import { PolledPosition } from './polled-position.js';
import { LANDING, NEAR_ENOUGH } from './polled-seek.js';
import { PolledTransport } from './polled-transport.js';

/** The clock runs on for this long past the end of the source, so one as long as the timeline raises no warning. */
const RUN_OUT_SECONDS = 0.25;
/** A dilation is handed over once a frame, so this much early it is as often too soon as too late. */
const HALF_A_FRAME = 1 / 120;

export interface PolledSettings {
  readonly engine: TunedEngine;
  readonly source: Pick<ClockSource, 'audioOffset'>;
  readonly map: TimeMap;
  readonly warn: (warning: Warning) => void;
  readonly onClose: () => void;
}

/** One play through another engine. It has no clock of its own: time passes only when it is polled. */
export class PolledPlayback implements Playback {
  status: PlaybackStatus = 'open';
  rewound = 0;
  liveDilation = 1;
  readonly wraps: boolean;
  readonly seeks: boolean;

  readonly #settings: PolledSettings;
  readonly #link: EngineLink;
  readonly #context: PolledContext | undefined;
  readonly #position: PolledPosition;
  /** The frame that is being polled. */
  readonly #frame = { seconds: 0 };
  readonly #transport: PolledTransport;
  readonly #live = new LiveTimeMap();
  /** The known reason for silence at the last poll. */
  #fault: Warning | undefined;
  /** What only its positions showed at the last poll, and the account given when the picture last went on alone. */
  #excuse: Warning | undefined;
  #leftBecause: Warning | undefined;
  #time = 0;
  /** The clock of the live dilation. It starts with the sound, or when the picture goes on alone. */
  #liveTime = 0;
  #hasBegun = false;
  #polledMs: number | undefined;
  #offset = 0;
  /** The real seconds by which the ear is behind the engine's last report. */
  #delay = 0;
  /** The running time being heard; with no sound to hear, a guess by frame time. */
  #place: number;
  /** When it was told to join, until it has; and whether it has already been late once. */
  #joinedAt: number | undefined;
  #wasLate = false;
  #isDetached = false;
  /** Whether the picture will wrap in the loop. Play that starts past a loop does not. */
  #isInLoop = false;

  constructor(
    readonly id: number,
    settings: PolledSettings,
    runningTime: number,
  ) {
    const { engine, map, warn } = settings;
    this.wraps = !engine.seek;
    this.seeks = !this.wraps;
    this.#settings = settings;
    this.#place = runningTime;
    this.#link = new EngineLink(engine, map, warn);
    this.#context = engine.context && new PolledContext(engine.context);
    this.#position = new PolledPosition(this.#context !== undefined, this.wraps);
    this.#transport = new PolledTransport(engine, this.#link, this.#context, this.#position, map, runningTime);
  }

  get caveat(): Warning | undefined {
    return this.#link.overrun.isAudible ? NOT_LOOPED : this.#settings.engine.caveat;
  }

  poll({ atMs, lead }: Poll): number | undefined {
    this.#advance(atMs);
    const storyTime = this.#storyTimeAfter(lead, true);
    if (this.#isDetached || this.#transport.isOver || this.#position.report === undefined) return storyTime;
    if (storyTime === undefined) this.#expect();
    else this.rewound = this.#position.rewound;
    return storyTime;
  }

  /** Answers from the reports of the frames so far, and changes nothing. With no `atMs`, it answers for the last frame. */
  position({ extrapolate = true, atMs, lead = 0 }: PlayPositionOptions = {}): number | undefined {
    const sincePoll = ((atMs ?? NaN) - (this.#polledMs ?? NaN)) / 1000;
    const isMoving = this.#transport.isPlaying && Number.isFinite(sincePoll);
    return this.#storyTimeAfter(lead + (isMoving ? sincePoll : 0), extrapolate);
  }

  explain(): Warning {
    return this.#fault ?? this.#excuse ?? this.#link.excuse;
  }

  findFault(frame: FrameLength): Warning | undefined {
    const transport = this.#transport;
    const ofContext = this.#context?.watch(frame);
    const duration = this.#link.duration();
    transport.review();
    if (!transport.isOver) return this.#link.fault() ?? ofContext ?? (duration === 0 ? LOADING : undefined);
    const overrun = (this.#place - this.#settings.map.runningTime(duration)) * this.liveDilation;
    return this.#isDetached || overrun > RUN_OUT_SECONDS ? ENDED : undefined;
  }

  play(): void {
    const transport = this.#transport;
    const from = transport.origin;
    transport.isPlaying = true;
    this.#polledMs = undefined;
    this.#context?.wake();
    // It would be heard from where it was left; `join` starts it where the picture is.
    if (transport.isHeld && (this.#isDetached || transport.isOver)) {
      this.unlock();
      return;
    }
    this.#handDilation(from);
    transport.resume(from);
  }

  pause(): void {
    this.#joinedAt = undefined;
    this.#transport.pause();
  }

  seek(runningTime: number): void {
    const transport = this.#transport;
    // An engine whose sound has run out does not start again for a seek alone.
    const hasStopped = this.#isDetached || this.#link.position() === undefined;
    this.#link.overrun.expectSeek(runningTime);
    this.#moveTo(runningTime);
    this.#joinedAt = undefined;
    this.#handDilation(runningTime);
    if (transport.isPlaying && transport.isHeld && !this.#isDetached) {
      transport.start(runningTime);
      return;
    }
    transport.seek(runningTime, 0);
    if (hasStopped && transport.isPlaying && !transport.isHeld) this.#link.send('play', runningTime);
  }

  setLoop(loop: Loop | undefined): void {
    this.#position.loop = loop;
    this.#isInLoop = isInReach(loop, this.#place);
  }

  setDilation(dilation: number, rampSeconds: number): void {
    this.#live.set(this.#liveTime, dilation, rampSeconds);
  }

  detach(): void {
    this.#isDetached = true;
    this.#leftBecause = this.explain();
    this.#joinedAt = undefined;
    // With no known fault it is left running, since nothing else would tell when it is back.
    if (this.#fault) this.#transport.hold();
  }

  join(runningTime: number, atMs: number): void {
    const transport = this.#transport;
    // A device that has just thawed has yet to fill its buffers, so the delay that was measured is too short.
    const delay = Math.max(this.#delay, (this.#context?.latency ?? 0) + this.#offset);
    const early = delay - (atMs - (this.#polledMs ?? atMs)) / 1000;
    const target = Math.max(0, runningTime + early / this.liveDilation);
    this.#isDetached = false;
    this.status = 'open';
    this.#moveTo(runningTime);
    if (this.wraps && !transport.isHeld) return;
    this.#joinedAt = this.#time;
    if (transport.isHeld) {
      this.#start(target);
      return;
    }
    this.#handDilation(target);
    transport.seek(target, NEAR_ENOUGH);
  }

  close(): void {
    this.#settings.onClose();
    this.#link.tell('stop');
    this.#link.resetDilation();
  }

  /** To be called inside a gesture. */
  unlock(): void {
    const transport = this.#transport;
    this.#context?.unlock();
    if (transport.isPlaying && !transport.isOver && this.#link.fault()?.code === 'autoplay-blocked')
      this.#link.send('play', transport.target);
  }

  /** Keeps the sound on the dilation curve while there are no frames. */
  keepPace(): void {
    const transport = this.#transport;
    const position = transport.isPlaying && !transport.isHeld ? this.#link.position() : undefined;
    if (position !== undefined) this.#handDilation(position);
  }

  /** The story time heard some real seconds after the last poll. */
  #storyTimeAfter(seconds: number, extrapolate: boolean): number | undefined {
    if (this.#isDetached) return undefined;
    const { map } = this.#settings;
    const position = this.#position;
    if (this.#transport.isOver)
      return this.#fault ? undefined : map.storyTime(this.#place + seconds / this.liveDilation);
    if (position.report === undefined) return undefined;
    const heard = position.at(position.time - this.#delay + (extrapolate ? seconds : 0), this.liveDilation);
    if (heard === undefined || heard < 0) return undefined;
    return map.storyTime(extrapolate ? heard : Math.max(0, heard - (position.estimate - position.report)));
  }

  #advance(atMs: number): void {
    const transport = this.#transport;
    const frameSeconds = Math.max(0, atMs - (this.#polledMs ?? atMs)) / 1000;
    this.#polledMs = atMs;
    this.#time += frameSeconds;
    this.#hasBegun ||= this.#position.report !== undefined || this.#isDetached || transport.isOver;
    if (this.#hasBegun) this.#liveTime += frameSeconds;
    this.liveDilation = this.#live.dilationAt(Math.max(0, this.#liveTime - Math.max(0, this.#delay)));
    if (this.#isDetached || transport.isOver) this.#place += frameSeconds / this.liveDilation;

    this.#frame.seconds = frameSeconds;
    const fault = (this.#fault = this.findFault(this.#frame));
    this.#excuse = undefined;
    this.status = statusOf(fault);
    if (fault && this.#isDetached) transport.hold();
    if (fault?.code === 'bad-dilation') this.#handDilation(this.#place);
    if (this.status !== 'open' || transport.isOver) {
      this.#position.restart(true);
      return;
    }
    if (transport.isHeld && !this.#isDetached) this.#start(transport.target);

    const offset = this.#settings.source.audioOffset;
    this.#follow((this.#context?.heardAt(atMs) ?? this.#time) - offset, frameSeconds);
    // An offset that is being raised holds the position back, which is no stall.
    if (offset > this.#offset) this.#expect();
    this.#offset = offset;
  }

  #moveTo(runningTime: number): void {
    this.#place = runningTime;
    this.#position.forgetLaps();
    this.#isInLoop = isInReach(this.#position.loop, runningTime);
  }

  /** Takes the report of an engine that cannot seek, and has played past the end of the loop, back into the loop. */
  #wrapReport(report: number): number {
    const position = this.#position;
    const { loop } = position;
    if (!this.wraps || !this.#isInLoop || !loop) return report;
    const { overrun } = this.#link;
    const laps = overrun.wrap(loop);
    if (laps === 0) return report;
    const wrapped = overrun.runningTime;
    // With no report to count from, the engine is taken to be less than a lap ahead of the picture.
    const counted = position.report === undefined ? Number(wrapped < this.#place) : laps;
    position.addLaps(counted * (loop.to - loop.from));
    return wrapped;
  }

  #expect(): void {
    if (this.status === 'open') this.status = 'pending';
  }

  /** Reads the engine. `earTime` is the moment being heard, on the clock that its positions go by. */
  #follow(earTime: number, frameSeconds: number): void {
    const transport = this.#transport;
    const position = this.#position;
    const { context } = this.#settings.engine;
    let time = context?.currentTime ?? this.#time;
    let report = this.#link.position();
    // The device may have moved on between those two readings.
    if (context && context.currentTime !== time) {
      time = context.currentTime;
      report = this.#link.position();
    }
    this.#delay = time - earTime;

    if (transport.isHeld) {
      if (!this.#fault) this.status = 'ready';
      return;
    }
    const ending = transport.findEnd(report, frameSeconds);
    if (ending !== undefined) {
      const ahead = frameSeconds / this.liveDilation;
      this.#place = Math.max(this.#place + ahead, ending - this.#delay / this.liveDilation);
      return;
    }

    if (transport.believes(report, frameSeconds) && report !== undefined) {
      report = this.#wrapReport(report);
      if (this.#link.overrun.isAudible) this.#settings.warn(NOT_LOOPED);
      const live = this.#live.dilationAt(this.#liveTime);
      this.#judge(report, position.update(report, time, frameSeconds, live));
      this.#handDilation(position.estimate);
      if (!this.#isDetached) this.#place = position.at(earTime, live) ?? this.#place;
    } else position.restart(true);
    if (!transport.isPastReach) return;
    this.status = 'lost';
    this.#excuse = ENDED;
  }

  #judge(report: number, moved: number): void {
    if (moved < -LANDING && !this.wraps && !this.#isDetached) {
      this.status = 'failed';
      this.#excuse = JUMPED_BACK;
    }
    if (moved <= 0) return;
    this.#transport.isPastReach = false;
    if (this.#isDetached) this.status = 'ready';
    if (this.#joinedAt === undefined) return;

    // A join that had to buffer lands behind the picture. One more try is quicker than holding the picture for it.
    const behind = this.#time - this.#joinedAt - (report - this.#transport.target) * this.liveDilation;
    this.#joinedAt = undefined;
    this.#wasLate = behind > STALL_SECONDS && !this.#wasLate;
    if (!this.#wasLate) return;
    this.status = 'failed';
    this.#excuse = this.#leftBecause;
  }

  #start(runningTime: number): void {
    this.#handDilation(runningTime);
    this.#transport.start(runningTime);
  }

  #handDilation(runningTime: number): void {
    const { engine, map } = this.#settings;
    const live = this.#live.dilationAt(this.#liveTime);
    const lead = engine.dilationLead ?? (this.#context ? HALF_A_FRAME : 0);
    this.#link.setDilation(map.dilationAt(map.storyTime(runningTime + lead / live)) * live);
  }
}
