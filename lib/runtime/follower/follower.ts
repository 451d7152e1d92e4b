import { EPSILON, LiveTimeMap, NumberBox, type TimeMap, type Warning } from '../../core/index.js';
import type { FollowerView, Playback, Poll } from '../clocks/clock-source.js';
import { ARRIVAL_SECONDS, type MissingSound } from './missing-sound.js';
import { type FollowerEvent, type FollowerState, PHASES, TRANSITIONS } from './follower-states.js';
import { STALL_SECONDS, StallWatchdog } from './stall-watchdog.js';

/** Whether the picture is in step with the sound, standing still for it, or jumping forward to it. */
export type SyncState = 'locked' | 'holding' | 'catching-up';

/** Where the picture is. Between seeks, `runningTime + rewound` only grows. */
interface Picture {
  /** Converts the positions that the sound reports to running time. */
  readonly map: TimeMap;
  readonly runningTime: number;
  /** The total running time by which loops have jumped back. */
  readonly rewound: number;
  /** The running time at which the story will stand still, or infinity. */
  readonly stop: number;
}

/** The facts about one frame that the follower needs. */
export interface Tick extends Poll {
  atMs: number;
  lead: number;
  /** The real time to play through. */
  seconds: number;
  bypass: boolean;
}

/** A live dilation at `value`, which reaches `target` in `ramp` real seconds. With no ramp, it is at `target`. */
export type DilationRamp = Readonly<Record<'value' | 'target' | 'ramp', number>>;

interface FollowerSettings {
  readonly picture: Picture;
  /** Undefined if the director has no clock source. */
  readonly playback: Playback | undefined;
  readonly audioTimeout: number;
  readonly waitForAudio: boolean;
  readonly warn: (warning: Warning) => void;
  /**
   * Why the sound is missing. The follower updates it, but the play owns it, since a new soundtrack gets a new
   * follower.
   */
  readonly missingSound: MissingSound;
}

/** The bypass clamps a frame to this many seconds, which is Unity's default `maximumDeltaTime`. */
const LONGEST_BYPASS_FRAME = 1 / 3;
/** A step that is this much longer than its frame, in real seconds, is a jump and not the jitter of two clocks. */
const JUMP_SECONDS = 0.01;

/**
 * Decides how far the picture moves in each frame: to the sound while there is any, and by frame time while there is
 * none. Sound that returns is moved to the picture. `follower-states.ts` has the states and their transitions.
 */
export class Follower implements FollowerView {
  readonly picture: Picture;
  /** The phase of the present state. It is stored, because looking it up several times in each frame is slow. */
  phase!: FollowerView['phase'];
  /** How far to advance the picture in this frame, in running seconds. `step` sets it, and it is never negative. */
  runningDelta = 0;
  sync: SyncState = 'locked';
  /** Picture minus sound after the last step, in real seconds. */
  drift: number | undefined;
  /** What the picture's `rewound` should be, if the last step took the picture to the sound. */
  expectedRewound: number | undefined;
  /** Called with each answer of the clock source, for a trace. */
  onPoll: ((position: number | undefined, playback: Playback) => void) | undefined;

  readonly #settings: FollowerSettings;
  #state!: FollowerState;
  readonly #watchdog = new StallWatchdog();
  /** The live dilation as a function of `#time`, which is the sum of the frames since the sound started. */
  readonly #live = new LiveTimeMap();
  readonly #box = new NumberBox();
  #time = 0;
  /** The running time being heard, plus all the jumps back of loops. Undefined if there is no position. */
  #heard: number | undefined;
  /** The picture's `rewound` at the last seek or join, when the sound's own count was 0. */
  #rewoundAtSeek: number;
  /** The real seconds of this frame that the picture has not spent holding for the sound. */
  #freeSeconds = 0;
  /** Whether the picture stood still in the last frame, for the sound or at a wait. */
  #wasHeld = false;

  constructor(settings: FollowerSettings) {
    this.#settings = settings;
    this.picture = settings.picture;
    this.#enter(settings.playback ? 'starting' : 'detached');
    this.#rewoundAtSeek = settings.picture.rewound;
    settings.playback?.attach?.(this);
  }

  /** Whether the first frame is still held for the sound. */
  get isLoading(): boolean {
    return this.#state === 'starting' || this.#state === 'awaiting-start';
  }

  /** Whether the picture is held only because of `waitForAudio`. */
  get awaitsAudio(): boolean {
    return this.#state === 'awaiting' || this.#state === 'awaiting-start';
  }

  get driver(): 'audio' | 'fallback' {
    return this.phase === 'following' ? 'audio' : 'fallback';
  }

  /** The total running time by which loops have moved the picture back since the last seek or join. */
  get rewoundSinceSeek(): number {
    return this.picture.rewound - this.#rewoundAtSeek;
  }

  /** The live dilation of the moment shown. */
  get liveDilation(): number {
    if (this.driver === 'audio' && this.#heard !== undefined) return this.#settings.playback!.liveDilation;
    return this.#live.toDilation(this.#box.load(this.#time)).value;
  }

  /** The live dilation and what is left of its ramp. Setting it goes on with a ramp from a snapshot or another play. */
  get dilationRamp(): DilationRamp {
    const { to, growth } = this.#live.ramps.at(-1)!;
    const value = this.liveDilation;
    return { value, target: to, ramp: growth === 0 ? 0 : Math.max(0, Math.log(value / to) / growth) };
  }

  set dilationRamp({ value, target, ramp }: DilationRamp) {
    if (ramp > 0) this.setDilation(value, 0);
    this.setDilation(target, ramp);
  }

  dilationBefore(seconds: number): number {
    return this.#live.dilationAt(Math.max(0, this.#time - seconds));
  }

  play(): void {
    this.#settings.playback?.play();
    this.#expectStart();
  }

  /**
   * Starts the sound at the position that the picture reached in `tick`. Use it, not `play`, if the picture is moving.
   */
  joinAfter(tick: Tick): void {
    this.#enter('detached');
    this.#join(tick);
  }

  /** Sends the sound to the picture. `crossfade` is as in `Playback.seek`. */
  seek(crossfade?: number): void {
    const { playback, picture } = this.#settings;
    playback?.seek(picture.runningTime, crossfade);
    this.#rewoundAtSeek = picture.rewound;
    this.#send('seek');
    this.#expectStart();
  }

  setDilation(dilation: number, rampSeconds: number): void {
    this.#live.set(this.#time, dilation, rampSeconds);
    this.#settings.playback?.setDilation?.(dilation, rampSeconds);
  }

  /** Polls the sound, and works out this frame's `runningDelta`, `sync` and `drift`. */
  step(tick: Tick): void {
    const { playback, picture } = this.#settings;
    const shown = picture.runningTime + picture.rewound;
    const startTime = this.#time;
    this.#time += this.#freeSeconds = tick.seconds;
    let event: FollowerEvent | undefined;
    if (playback) {
      this.#poll(playback, tick);
      if (this.phase !== 'detached') event = this.#classify(playback, tick);
      if (event) this.#send(event);
      this.#updateWarning(playback, tick, event);
    }

    const heard = this.#heard;
    const follows = this.driver === 'audio' && !tick.bypass;
    // Even in bypass, the picture waits for sound that is on its way. Otherwise there would be drift without any stall.
    const holds = follows
      ? heard === undefined || this.awaitsAudio
      : this.driver === 'audio' && playback?.status === 'pending' && event !== 'bypassed';
    let step = 0;
    if (!holds)
      step = follows
        ? Math.max(0, heard! - shown)
        : this.#runningTimeIn(tick.bypass ? Math.min(tick.seconds, LONGEST_BYPASS_FRAME) : this.#freeSeconds);
    // A hold ends part of the way through a frame, so the bypass may not play the whole of that frame.
    if (this.#wasHeld && tick.bypass && heard !== undefined && heard >= shown) step = Math.min(step, heard - shown);
    this.#wasHeld = holds || picture.runningTime + EPSILON >= picture.stop;
    if (!holds && this.isLoading) this.#send('start');
    // Keep `#time` still until the sound starts, so that a ramp of the live dilation starts with the sound.
    if (this.isLoading && !playback?.isRendering) this.#time = startTime;

    const dilation = this.liveDilation;
    if (follows && (holds || (step <= EPSILON && tick.seconds > 0))) this.sync = 'holding';
    else this.sync = follows && step * dilation > tick.seconds + JUMP_SECONDS ? 'catching-up' : 'locked';
    this.drift = heard === undefined ? undefined : (shown + step - heard) * dilation;
    this.expectedRewound = follows && step > 0 ? playback!.rewound + this.#rewoundAtSeek : undefined;
    this.runningDelta = step;
    if (!tick.bypass && playback?.status === 'ready') this.#join(tick);
  }

  /** Makes the transition for an event. Returns false if the present state ignores the event. */
  #send(event: FollowerEvent): boolean {
    const next = TRANSITIONS[this.#state][event];
    if (!next) return false;
    this.#enter(next);
    if (event === 'late' || event === 'missing') this.#warn();
    if (this.phase === 'detached') {
      this.#settings.playback!.detach();
      this.#heard = undefined;
    }
    return true;
  }

  #enter(state: FollowerState): void {
    this.#state = state;
    this.phase = PHASES[state];
  }

  #poll(playback: Playback, tick: Tick): void {
    const { picture, waitForAudio } = this.#settings;
    // Check that the picture wrapped as far as the sound did. They differ if the loop was changed after the sound had
    // passed its end, but before the picture had.
    if (Math.abs((this.expectedRewound ?? picture.rewound) - picture.rewound) > 1000 * EPSILON) {
      if (waitForAudio) this.seek();
      else this.#send('diverged');
    }

    const { map } = picture;
    const story = playback.poll(tick);
    this.onPoll?.(story, playback);
    const isValid = story !== undefined && Number.isFinite(story) && story > -EPSILON && this.phase !== 'detached';
    this.#heard = isValid ? map.runningTime(story) + playback.rewound + this.#rewoundAtSeek : undefined;
    this.#watchdog.observe(this.#heard, tick.seconds);
    if (isValid && map.runningTime(story) + EPSILON >= picture.stop) this.#watchdog.allowStandstill();
  }

  /** Turns the last poll into an event. There is none while a join has yet to be heard. */
  #classify(playback: Playback, tick: Tick): FollowerEvent | undefined {
    const { picture, audioTimeout, waitForAudio } = this.#settings;
    const { status, positionIsProof } = playback;
    const watchdog = this.#watchdog;
    const heard = this.#heard;
    const isJoining = this.phase === 'joining';
    const shown = picture.runningTime + picture.rewound;
    const behind = heard === undefined || tick.bypass ? -Infinity : (shown - heard) * playback.liveDilation;
    // A join that had to buffer lands behind the picture. One more try is quicker than holding the picture.
    const canRetry = this.#state === 'joining' && playback.seeks !== false && !positionIsProof;
    if (canRetry && watchdog.moved && behind > STALL_SECONDS) return 'behind';

    const isStarting = !watchdog.hasMoved || status === 'pending' || status === 'delayed';
    const isGone = status === 'failed' || status === 'lost' || (heard === undefined && !isStarting);
    // However short `audioTimeout` is, a seek or a join gets the time that it needs to be heard.
    const isOnItsWay = isJoining || (!this.isLoading && status !== 'open');
    const startLimit = Math.max(audioTimeout, isOnItsWay ? ARRIVAL_SECONDS : 0);
    const overdue = watchdog.overdue(isStarting ? startLimit : STALL_SECONDS);
    const isMissing = isGone || overdue !== undefined;
    const mayWait = waitForAudio && status !== 'lost' && !tick.bypass;
    if (!isGone && !isJoining) this.#freeSeconds = overdue ?? tick.seconds;
    if (mayWait && (isMissing || (this.awaitsAudio && !watchdog.moved))) return 'late';
    if (isMissing) return tick.bypass ? 'bypassed' : 'missing';

    if (!isJoining) return watchdog.isLost(behind, tick.seconds, audioTimeout + STALL_SECONDS) ? 'missing' : 'present';
    const isHeard = watchdog.moved || (heard !== undefined && positionIsProof);
    return isHeard && (!watchdog.wasLost || behind < STALL_SECONDS) ? 'present' : undefined;
  }

  #warn(): void {
    const { missingSound, warn, playback } = this.#settings;
    warn(missingSound.raise(playback!.explain(), this.awaitsAudio));
  }

  /** Keeps the warning about missing sound up to date, and ends it when the sound is heard again. */
  #updateWarning(playback: Playback, tick: Tick, event: FollowerEvent | undefined): void {
    const { missingSound, warn } = this.#settings;
    if (event === 'bypassed' && !missingSound.isMissing) this.#warn();
    const before = missingSound.warning;
    const isHeard = missingSound.isMissing ? event === 'present' && this.#watchdog.moved : this.phase !== 'detached';
    if (isHeard) missingSound.end();
    // Only the bypass keeps sound that is ready from joining, so nothing is wrong with that sound.
    else if (tick.bypass && playback.status === 'ready') missingSound.forgetReason();
    else missingSound.review(playback, tick, this.awaitsAudio);
    if (missingSound.warning && missingSound.warning.code !== before?.code) warn(missingSound.warning);
  }

  #join(tick: Tick): void {
    if (!this.#send('ready')) return;
    const { playback, picture } = this.#settings;
    playback!.join(Math.min(picture.stop, picture.runningTime + this.runningDelta), tick.atMs + tick.lead * 1000);
    this.#rewoundAtSeek = picture.rewound;
    this.#expectStart();
  }

  #expectStart(): void {
    this.#heard = this.expectedRewound = undefined;
    this.#watchdog.reset();
  }

  /** The running time that has passed in the last `seconds` of real time. */
  #runningTimeIn(seconds: number): number {
    const now = this.#live.toElapsed(this.#box.load(this.#time)).value;
    return now - this.#live.toElapsed(this.#box.load(this.#time - seconds)).value;
  }
}
