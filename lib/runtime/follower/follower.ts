import { EPSILON, LiveTimeMap, NumberBox, type TimeMap, type Warning } from '../../core/index.js';
import type { Playback } from '../clocks/clock-source.js';
import { ARRIVAL_SECONDS, type SoundFault } from './audio-fault.js';
import { STALL_SECONDS, Watchdog } from './stall-watchdog.js';

/** How the picture stands to the sound. */
export type SyncState = 'locked' | 'holding' | 'catching-up';

type Phase = 'following' | 'detached' | 'joining';

/** Where the picture is. `runningTime + rewound` only ever grows between seeks. */
interface Picture {
  readonly runningTime: number;
  /** The running time that loops have taken back. */
  readonly rewound: number;
  /** The running time at which the story will stand still, or infinity. */
  readonly stop: number;
}

/** One frame, as the follower needs it. */
export interface Tick {
  nowMs: number;
  /** The real time to play through. */
  seconds: number;
  displayLead: number;
  bypass: boolean;
}

export interface FollowerSettings {
  readonly map: TimeMap;
  readonly picture: Picture;
  /** Undefined for a cinematic with no clock source. */
  readonly playback: Playback | undefined;
  readonly audioTimeout: number;
  readonly waitForAudio: boolean;
  readonly warn: (warning: Warning) => void;
  /** The follower keeps it up to date. It outlasts a change of soundtrack, and so belongs to the play. */
  readonly fault: SoundFault;
}

/** The longest frame that plain game time admits: Unity's default `maximumDeltaTime`. */
const LONGEST_BYPASS_FRAME = 1 / 3;
/** A step this much longer than its frame, in real seconds, is a jump rather than the jitter of two clocks. */
const JUMP_SECONDS = 0.01;

/**
 * Decides each frame how far the picture moves: to the sound while there is any, and by frame time while there is
 * none. Whichever clock the audience has been following wins, so sound that returns joins the picture.
 *
 * ```
 * following --(no position, or a long stall)--> detached --(source is ready)--> joining --(heard)--> following
 * ```
 */
export class Follower {
  /** The running time by which the last step should move the picture. Never negative. */
  stride = 0;
  sync: SyncState = 'locked';
  /** Picture minus sound after the last step, in real seconds. */
  drift: number | undefined;
  /** Whether the first frame is still being held for the sound. */
  isLoading: boolean;
  /** Whether the picture is held for sound that it would have left behind, but for `waitForAudio`. */
  awaitsAudio = false;
  /** What the picture's `rewound` should be, if its last step took it to the sound. */
  expectedRewound: number | undefined;
  /** Told of each answer of the clock source, for a trace. */
  onPoll: ((position: number | undefined, playback: Playback, tick: Tick) => void) | undefined;

  readonly #settings: FollowerSettings;
  readonly #query = { atMs: 0, lead: 0 };
  readonly #watchdog = new Watchdog();
  /** The live dilation on the frame clock, for when there is no sound to take it from. */
  readonly #live = new LiveTimeMap();
  readonly #register = new NumberBox();
  #time = 0;
  #phase: Phase;
  /** The sound's running time plus all that loops have taken back, like the picture's. */
  #heard: number | undefined;
  /** The picture's `rewound` when the sound's was last 0. */
  #base: number;
  /** Set by sound that was held for and never arrived, such as a short file that loops. */
  #isDistrusted = false;
  /** Whether the last poll found the sound gone or overdue. */
  #isAbsent = false;
  #wasWaiting = false;

  constructor(settings: FollowerSettings) {
    this.#settings = settings;
    this.#phase = settings.playback ? 'following' : 'detached';
    this.isLoading = settings.playback !== undefined;
    this.#base = settings.picture.rewound;
  }

  get driver(): 'audio' | 'fallback' {
    return this.#phase === 'following' ? 'audio' : 'fallback';
  }

  /** What a replay has to know in order to start from here. */
  get standing(): { readonly phase: Phase; readonly rewound: number } {
    return { phase: this.#phase, rewound: this.#settings.picture.rewound - this.#base };
  }

  /** The live dilation of the moment shown. */
  get liveDilation(): number {
    if (this.#phase === 'following' && this.#heard !== undefined) return this.#settings.playback!.liveDilation;
    return this.#live.toDilation(this.#register.load(this.#time)).value;
  }

  /** Where that is heading, and the real seconds that it will take to get there. */
  get liveRamp(): { readonly target: number; readonly ramp: number } {
    const { to, growth } = this.#live.ramps.at(-1)!;
    return { target: to, ramp: growth === 0 ? 0 : Math.max(0, Math.log(this.liveDilation / to) / growth) };
  }

  play(): void {
    this.#settings.playback?.play();
    this.#expectStart();
  }

  /** Starts with the picture already moving: the sound joins it where the last frame, `tick`, left it. */
  joinAfter(tick: Tick): void {
    this.isLoading = false;
    this.#join(this.#settings.playback!, tick, 0);
  }

  /** Sends the sound to the picture. */
  seek(): void {
    const { playback, picture } = this.#settings;
    playback?.seek(picture.runningTime);
    this.#base = picture.rewound;
    // Unlike a join, a seek is heard a latency late, so the picture has to hold for it.
    if (this.#phase === 'joining') this.#phase = 'following';
    this.#expectStart();
  }

  setDilation(dilation: number, rampSeconds: number): void {
    this.#live.set(this.#time, dilation, rampSeconds);
    this.#settings.playback?.setDilation(dilation, rampSeconds);
  }

  /** Polls the sound, and works out this frame's `stride`. */
  step(tick: Tick): void {
    const { playback, picture } = this.#settings;
    const shown = picture.runningTime + picture.rewound;
    const startTime = this.#time;
    this.#time += tick.seconds;
    let freeSeconds = tick.seconds;
    if (playback) {
      this.#poll(playback, tick);
      if (this.#phase !== 'detached') freeSeconds = this.#judge(playback, tick, shown);
      this.#reviewFault(playback, tick);
    }

    const heard = this.#heard;
    const follows = this.#phase === 'following' && !tick.bypass;
    // The bypass too waits for sound that is known to be on its way, or it would drift with no stall to blame.
    const waits = follows
      ? heard === undefined || this.awaitsAudio
      : this.#phase === 'following' && playback?.status === 'pending' && !this.#isAbsent;
    let step = 0;
    if (!waits)
      step = follows
        ? Math.max(0, heard! - shown)
        : this.#played(tick.bypass ? Math.min(tick.seconds, LONGEST_BYPASS_FRAME) : freeSeconds);
    // Part of the frame that ends such a wait, or one of the story's, was spent in it.
    if (this.#wasWaiting && tick.bypass && heard !== undefined && heard >= shown) step = Math.min(step, heard - shown);
    this.#wasWaiting = waits || picture.runningTime + EPSILON >= picture.stop;
    this.isLoading &&= waits;
    // A ramp of the live dilation starts with the sound, so its clock stands still until then.
    if (this.isLoading) this.#time = startTime;

    const dilation = this.liveDilation;
    if (follows && (waits || (step <= EPSILON && tick.seconds > 0))) this.sync = 'holding';
    else this.sync = follows && step * dilation > tick.seconds + JUMP_SECONDS ? 'catching-up' : 'locked';
    this.drift = heard === undefined ? undefined : (shown + step - heard) * dilation;
    this.expectedRewound = follows && step > 0 ? playback!.rewound + this.#base : undefined;
    this.stride = step;
    if (this.#phase !== 'following' && !tick.bypass && playback?.status === 'ready') this.#join(playback, tick, step);
  }

  #poll(playback: Playback, tick: Tick): void {
    const { map, picture } = this.#settings;
    // The loop changed after the sound had passed its end but before the picture had, so they took different turns.
    if (Math.abs((this.expectedRewound ?? picture.rewound) - picture.rewound) > 1000 * EPSILON) {
      if (this.#settings.waitForAudio) this.seek();
      else this.#detach(playback);
    }

    this.#query.atMs = tick.nowMs;
    this.#query.lead = tick.displayLead;
    const story = playback.poll(this.#query);
    this.onPoll?.(story, playback, tick);
    const isValid = story !== undefined && Number.isFinite(story) && story > -EPSILON && this.#phase !== 'detached';
    this.#heard = isValid ? map.runningTime(story) + playback.rewound + this.#base : undefined;
    this.#watchdog.observe(this.#heard, tick.seconds);
    if (isValid && map.runningTime(story) + EPSILON >= picture.stop) this.#watchdog.excuse();
  }

  /** Moves between the phases. Gives the real seconds of this frame that the picture has not spent waiting. */
  #judge(playback: Playback, tick: Tick, shown: number): number {
    const watchdog = this.#watchdog;
    const heard = this.#heard;
    const isStarting = !watchdog.hasMoved || playback.status === 'pending' || playback.status === 'delayed';
    const isGone = playback.status === 'failed' || playback.status === 'lost' || (heard === undefined && !isStarting);
    const overdue = watchdog.overdue(isStarting ? this.#startLimit(playback) : STALL_SECONDS);
    this.#isAbsent = isGone || overdue !== undefined;
    const awaitsAudio = (this.#isAbsent || (this.awaitsAudio && !watchdog.moved)) && this.#mayWait(playback, tick);
    if (awaitsAudio && !this.awaitsAudio) this.#raiseFault(playback, true);
    this.awaitsAudio = awaitsAudio;
    if (awaitsAudio) return 0;
    if (this.#isAbsent) {
      const wasWaiting = !isGone && this.#phase === 'following';
      // The bypass reports a fault, but leaves the sound as it is: to move it would hide the drift.
      if (!tick.bypass) this.#giveUp(playback);
      else if (!this.#settings.fault.isMissing) this.#raiseFault(playback, false);
      return wasWaiting ? overdue! : tick.seconds;
    }

    const behind = heard === undefined || tick.bypass ? -Infinity : (shown - heard) * playback.liveDilation;
    if (this.#phase === 'joining') {
      const isHeard = watchdog.moved || (heard !== undefined && playback.positionIsProof);
      if (isHeard && (!this.#isDistrusted || behind < STALL_SECONDS)) this.#phase = 'following';
    } else if (watchdog.isLost(behind, tick.seconds, this.#settings.audioTimeout + STALL_SECONDS)) {
      this.#isDistrusted = true;
      this.#giveUp(playback);
    }
    return tick.seconds;
  }

  #mayWait(playback: Playback, tick: Tick): boolean {
    return this.#settings.waitForAudio && this.#phase === 'following' && playback.status !== 'lost' && !tick.bypass;
  }

  /** How long sound may take to start. However short the timeout, a seek or a join has time to reach the ear. */
  #startLimit(playback: Playback): number {
    const isUnderWay = this.#phase === 'joining' || (!this.isLoading && playback.status !== 'open');
    return Math.max(this.#settings.audioTimeout, isUnderWay ? ARRIVAL_SECONDS : 0);
  }

  #giveUp(playback: Playback): void {
    this.#raiseFault(playback, false);
    this.#detach(playback);
  }

  #raiseFault(playback: Playback, isWaiting: boolean): void {
    const { fault, warn } = this.#settings;
    warn(fault.raise(playback.explain(), isWaiting));
  }

  /** Ends the fault when the sound is heard again, and until then keeps its reason true. */
  #reviewFault(playback: Playback, tick: Tick): void {
    const { fault, warn } = this.#settings;
    const before = fault.warning;
    const isFollowed = this.#phase === 'following' && !this.#isAbsent && !this.awaitsAudio;
    const isHeard = fault.isMissing ? isFollowed && this.#watchdog.moved : this.#phase !== 'detached';
    if (isHeard) fault.end();
    // The sound could join the picture, and only the bypass keeps it from that.
    else if (tick.bypass && playback.status === 'ready') fault.forgetReason();
    else fault.review(playback, tick, this.awaitsAudio);
    if (fault.warning && fault.warning.code !== before?.code) warn(fault.warning);
  }

  #detach(playback: Playback): void {
    playback.detach();
    this.#phase = 'detached';
    this.#heard = undefined;
  }

  #join(playback: Playback, tick: Tick, step: number): void {
    const { picture } = this.#settings;
    playback.join(Math.min(picture.stop, picture.runningTime + step), tick.nowMs + tick.displayLead * 1000);
    this.#base = picture.rewound;
    this.#phase = 'joining';
    this.#expectStart();
  }

  #expectStart(): void {
    this.#heard = this.expectedRewound = undefined;
    this.#watchdog.reset();
  }

  /** The running time in the last `seconds` of real time. */
  #played(seconds: number): number {
    const now = this.#live.toElapsed(this.#register.load(this.#time)).value;
    return now - this.#live.toElapsed(this.#register.load(this.#time - seconds)).value;
  }
}
