import type { Loop, RtpcInputs, Warning } from '../../core/index.js';
import { watchVisibility } from '../clocks/browser/visibility.js';
import type { Playback } from '../clocks/clock-source.js';
import { MissingSound } from '../follower/missing-sound.js';
import { Follower, type Tick } from '../follower/follower.js';
import { HITCH_SECONDS } from '../follower/stall-watchdog.js';
import type { Path } from '../paths/path.js';
import type { EventStreams } from './event-streams.js';
import type { FrameClock } from './frame-clock.js';
import type { WritableFrame, Outcome, PlayState } from './frame.js';
import type { DirectorObserver, PlayStatus } from './observer.js';
import type { DirectorOptions } from './options.js';
import { OutcomePromise } from './outcome-promise.js';
import type { Turn } from './play/play-queue.js';
import type { Playhead } from './playhead.js';
import type { Rtpcs } from './rtpcs.js';
import { SoundPosition } from './sound-position.js';
import type { Lease, TimeScale } from './time-scale.js';
import { remindToUpdate } from './update-reminder.js';

/** Why a play is paused. `wait` is used only with a clock source that cannot stop at a wait by itself. */
type PauseReason = 'game' | 'hidden' | 'wait';

const DEFAULT_AUDIO_TIMEOUT = 2;
/** Display refreshes until a frame is on screen: one to draw it, and one for the compositor to show it. */
export const DISPLAY_LEAD_REFRESHES = 2;

const NO_AUDIO: Warning = {
  code: 'no-audio',
  message:
    'The timeline has audio, but the director has no audio source, so it plays in silence on frame time. Pass { audio: createMixer() }.',
};

const NO_JUMPS: Warning = {
  code: 'not-looped',
  message:
    'The sound cannot follow the jumps of the timeline, because its engine cannot seek. Give polledClock a "seek".',
};

/** One play of a timeline, from `play()` to its outcome: its sound, its follower and its lease of the time scale. */
export class Playthrough {
  playback: Playback | undefined;
  follower!: Follower;
  /** Whether the picture has stopped holding its first frame. */
  hasStarted = false;
  /** Whether the play waits for the end of another director's play. */
  isQueued = false;
  /** Once the story is at its end: the real seconds by which the last frame went past that end. */
  secondsPastEnd = 0;
  readonly missingSound = new MissingSound();
  readonly outcome: OutcomePromise;
  settle!: (outcome: Outcome) => void;

  readonly #lease: Lease;
  #leasedDilation = 1;
  readonly #tick: Tick = { atMs: 0, lead: 0, seconds: 0, bypass: false };
  /** The play is paused while this set is not empty. */
  readonly #pausedFor = new Set<PauseReason>();
  /** The loop and the stop that the sound was last told of. */
  #loop: Loop | undefined;
  #stop = Infinity;
  /** The path that the sound was last told of. */
  #path: Path | undefined;
  /** Set if the timeline has jumps, and the sound has to be sent to each. */
  #soundPosition: SoundPosition | undefined;
  #unwatch: (() => void) | undefined;
  #cancelReminder: (() => void) | undefined;
  /** Whether sound has been heard since the last pause or jump. If so, a new timeline's sound can join with no gap. */
  #isUnderWay = false;
  /**
   * The warnings of a timeline with guessed lengths. They are held back until play starts, as the files may yet arrive.
   */
  #heldWarnings: readonly Warning[] | undefined;
  #isClosed = false;
  /** While the play is queued: the sound that its own sound starts after. */
  #soundBefore: Playback | undefined;
  /** How a queued play has started, until its first frame. */
  #turn: Turn | undefined;

  constructor(
    /** A tool may change the director's options, but a play keeps those that it started with. */
    private readonly options: DirectorOptions,
    private readonly playhead: Playhead,
    private readonly clock: FrameClock,
    private readonly streams: EventStreams,
    timeScale: TimeScale,
  ) {
    const { retiming, warnings } = playhead.path.story;
    if (retiming && options.audio) this.#heldWarnings = warnings;
    else for (const warning of warnings) streams.warn(warning);
    this.#open();
    this.#lease = timeScale.lease();
    this.outcome = new OutcomePromise((resolve) => (this.settle = resolve));
    this.#cancelReminder = remindToUpdate(this, streams);
  }

  /** Whether the sound is paused, and so not followed. */
  get isPaused(): boolean {
    return this.#pausedFor.size > 0;
  }

  /** Whether the play is paused for any reason but a wait. */
  get #isPausedByGame(): boolean {
    return this.#pausedFor.size > Number(this.#pausedFor.has('wait'));
  }

  get status(): PlayStatus {
    const { outcome, playback, follower, isQueued } = this;
    const { target, ramp } = follower.dilationRamp;
    const link = { phase: follower.phase, rewound: follower.rewoundSinceSeek, pageMs: this.clock.playedUntilMs };
    const takesJumps = playback?.setPath !== undefined;
    return {
      outcome,
      playback,
      isQueued,
      takesJumps,
      lease: this.#lease.value,
      dilation: { target, ramp },
      follower: link,
    };
  }

  get state(): PlayState {
    if (this.isQueued) return this.#isPausedByGame ? 'paused' : 'queued';
    if (this.isPaused) return this.#isPausedByGame ? 'paused' : 'waiting';
    if (this.follower.isLoading || this.follower.awaitsAudio) return 'loading';
    return this.playhead.isWaiting ? 'waiting' : 'playing';
  }

  /**
   * Starts the play. `soundBefore` is as in `scheduleAfter`. `onStateChange` is called when hiding or showing the page
   * has paused or resumed the play.
   */
  start(soundBefore: Playback | undefined, onStateChange: () => void): void {
    this.#soundBefore = soundBefore;
    this.clock.start();
    this.syncPlayback(false);
    this.#playSound();
    if (!this.options.pauseWhenHidden) return;
    this.#unwatch = watchVisibility((isHidden) => {
      this.setPaused('hidden', isHidden);
      // The first call comes at once. It emits no state, because a handler could end the play before it has started.
      if (this.#unwatch) onStateChange();
    });
  }

  /** Sets the sound that a queued play starts after. It is undefined if the play before has none yet. */
  scheduleAfter(soundBefore: Playback | undefined): void {
    this.#soundBefore = soundBefore;
    if (this.isQueued) this.#playSound();
  }

  /** Starts a queued play. */
  takeTurn(turn: Turn): void {
    this.#soundBefore = undefined;
    this.isQueued = false;
    this.#turn = this.isPaused ? undefined : turn;
    this.clock.start();
    if (turn.isSoundScheduled) return;
    // The audio thread is ahead of the picture, so it may have started the sound just before a skip.
    this.playback?.playAfter?.(undefined, this.follower.picture.runningTime);
    this.#playSound();
  }

  /** Cancels the warning that `update()` has not been called. */
  cancelReminder(): void {
    this.#cancelReminder?.();
    this.#cancelReminder = undefined;
  }

  /** Brings this play's active warnings up to date. It runs in each update. */
  reviewWarnings(): void {
    const { active } = this.streams;
    if (this.isPaused && this.missingSound.isMissing) this.missingSound.reviewPaused(this.playback, this.clock);
    active.set('update', undefined);
    active.set('missing-sound', this.missingSound.warning);
    active.set('followed-sound', this.playback?.activeWarning);
    active.set('timeline', this.#heldWarnings ? undefined : this.playhead.timeline.warnings);
  }

  /** Polls the sound, moves the playhead, and writes the driver, the sync, the drift and the delta into `frame`. */
  advance(frame: WritableFrame, nowMs: number, bypass: boolean): void {
    const { follower, playback, playhead, clock, streams } = this;
    const tick = this.#tick;
    tick.atMs = nowMs;
    clock.take(tick);
    const turn = this.#turn;
    this.#turn = undefined;
    if (turn) tick.seconds = turn.lateSeconds;
    tick.lead = this.options.displayLead ?? DISPLAY_LEAD_REFRESHES * clock.refreshInterval;
    tick.bypass = bypass;

    follower.onPoll = streams.observers.some(observesPolls) ? this.#reportPoll : undefined;
    follower.step(tick);
    this.hasStarted ||= !follower.isLoading;
    if (this.#heldWarnings && (this.hasStarted || playhead.isAtEnd)) {
      for (const warning of this.#heldWarnings) streams.warn(warning);
      this.#heldWarnings = undefined;
    }
    this.#isUnderWay = !follower.isLoading && (this.#isUnderWay || follower.drift !== undefined);
    // The driver is read before a jump sends the sound to the picture, because that may end a fallback.
    if (!bypass) frame.driver = follower.driver;
    frame.sync = follower.sync;
    frame.driftSeconds = follower.drift;
    const headStart = turn ? this.#headStartOf(turn) : 0;
    if (headStart > 0) follower.runningDelta = headStart / follower.liveDilation;
    else if (follower.isLoading && !playhead.isAtEnd) return;
    const { rewound, runningTime } = playhead;
    playhead.advance(follower);
    const moved = playhead.runningTime - runningTime + playhead.rewound - rewound;
    if (playhead.isAtEnd) this.secondsPastEnd = Math.max(0, follower.runningDelta - moved) * follower.liveDilation;
    frame.delta = playhead.played;
    if (playhead.isWaiting) frame.sync = 'locked';
    const canSeek = playback?.seeks !== false;
    const hasWrapped = playhead.wrapAtStop(!canSeek);
    const hasJumped = hasWrapped ? canSeek : playhead.rewound !== rewound && playback?.wraps === false;
    // After an ordinary frame the picture waits for the sound to catch up, so that none of the sound is lost.
    this.syncPlayback(hasJumped || (canSeek && headStart > HITCH_SECONDS));
  }

  /** The real seconds that the first frame of a queued play shows ahead of sound that has only just been started. */
  #headStartOf({ lateSeconds, isSoundScheduled }: Turn): number {
    if (isSoundScheduled || !this.playback) return 0;
    return this.options.waitForAudio ? Math.min(lateSeconds, HITCH_SECONDS) : lateSeconds;
  }

  /** The real seconds of this frame that count towards a wait's timeout. */
  get secondsPlayed(): number {
    if (!this.isPaused) return this.follower.isLoading ? 0 : this.#tick.seconds;
    return this.state === 'waiting' ? this.clock.seconds : 0;
  }

  /** Sets the lease of the time scale, so that the game slows down with the story. */
  scaleTime({ dilation }: RtpcInputs): void {
    if (dilation === this.#leasedDilation) return;
    this.#leasedDilation = dilation;
    this.#lease.value = 1 / dilation;
  }

  /** Tells the sound of a new path, loop or stop. If `hasMoved` is true, also seeks the sound to the picture. */
  syncPlayback(hasMoved: boolean, crossfade?: number): void {
    const { playback, playhead } = this;
    const { path, isWaiting } = playhead;
    const hasJumped = this.#soundPosition?.update() === true || hasMoved;
    const position = this.#soundPosition ?? playhead;
    const { stop } = position;
    if (path !== this.#path && path.story.branches) playback?.setPath?.((this.#path = path));
    // Normally the sound stops at the end of a loop that contains waits, and is then sent back to its start. Sound that
    // cannot seek cannot be sent back, so it is given the game's loop to repeat by itself.
    const loop = playback?.seeks === false ? playhead.gameLoop : position.loop;
    // The stop is sent before the seek, or the sound could pass the stop before it knows of it.
    if (loop !== this.#loop || stop !== this.#stop) playback?.setLoop((this.#loop = loop), (this.#stop = stop));
    if (hasJumped) this.#isUnderWay = false;
    const pausesForWait = isWaiting && playback !== undefined && !playback.stops;
    // A clock source that was paused for a wait has run a little past it, so it is sent back on release.
    if (hasJumped || (!pausesForWait && this.#pausedFor.has('wait'))) this.follower.seek(crossfade);
    if (hasJumped && this.isQueued) this.#playSound();
    if (pausesForWait !== this.#pausedFor.has('wait')) this.setPaused('wait', pausesForWait);
  }

  /**
   * Opens the sound of the director's new timeline, and plays on from where the picture is. If the change
   * `isCorrection` and the play has not started, the first frame goes on waiting for all of the files.
   */
  reopenSound(isCorrection: boolean, rtpcs: Rtpcs): void {
    const before = this.playback;
    this.#heldWarnings &&= this.playhead.timeline.warnings;
    const startsAfresh = isCorrection && !this.hasStarted;
    const dilation = this.follower.dilationRamp;
    if (startsAfresh || !before?.takeOver) before?.close();
    this.#open(before);
    if (before?.takeOver) before.close();
    this.streams.notify('onPlay', this.playback);
    rtpcs.resend();
    this.#loop = undefined;
    this.#stop = Infinity;
    this.syncPlayback(false);
    if (dilation.value !== 1 || dilation.target !== 1) this.follower.dilationRamp = dilation;
    if (!this.isPaused && this.#isUnderWay && this.playback?.takeOver) this.follower.joinAfter(this.#tick);
    else this.#playSound();
    if (!startsAfresh) this.playback?.takeOver?.();
  }

  /** Plays the sound between two running times of the story, in the stretch of the path that the picture is in. */
  scrubSound(from: number, to: number): void {
    const { playback, playhead } = this;
    this.syncPlayback(false);
    const shift = this.#soundPosition ? 0 : playhead.runningTime - new SoundPosition(playhead).runningTime;
    playback?.setLoop(undefined, to + shift);
    playback?.seek(from + shift);
    playback?.play();
  }

  endScrub(): void {
    const { loop, stop } = this.#soundPosition ?? this.playhead;
    if (this.state === 'paused') this.playback?.pause();
    this.playback?.setLoop(loop, stop);
  }

  setPaused(reason: PauseReason, isPaused: boolean): void {
    const wasPaused = this.isPaused;
    if (isPaused) this.#pausedFor.add(reason);
    else this.#pausedFor.delete(reason);
    if (this.isPaused === wasPaused) return;
    this.#isUnderWay = false;
    this.#turn = undefined;
    if (this.isQueued) this.#playSound();
    else if (wasPaused) {
      this.clock.resume();
      this.follower.play();
    } else {
      this.clock.pause();
      this.playback?.pause();
    }
  }

  /** Forgets early releases, stops watching the page, closes the sound and releases the time scale. */
  close(outcome: Outcome): void {
    this.playhead.waits.forgetReleasesBefore(Infinity);
    this.#isClosed = true;
    this.cancelReminder();
    this.#unwatch?.();
    this.playback?.close(outcome === 'stopped' || this.isQueued ? undefined : outcome);
    this.#lease.release();
  }

  /** Starts the sound unless the play is paused. The sound of a queued play is only made ready to start. */
  #playSound(): void {
    const { playback, follower, isPaused } = this;
    if (this.isQueued) playback?.playAfter?.(isPaused ? undefined : this.#soundBefore, follower.picture.runningTime);
    else if (!isPaused) follower.play();
  }

  #open(before?: Playback): void {
    const { playhead, streams, missingSound } = this;
    const { path } = playhead;
    const timeline = path.story;
    const { audio: source, audioTimeout = DEFAULT_AUDIO_TIMEOUT, waitForAudio = false } = this.options;
    // Work on a file may fail after the play has ended, and must not be listed as active then.
    const warn = (warning: Warning): void => streams.warn(warning, this.#isClosed ? undefined : 'playback');
    streams.active.set('playback', undefined);
    if (!source && timeline.audio.some((track) => track.clips.length > 0)) warn(NO_AUDIO);
    const inStory = timeline.branches && new SoundPosition(playhead);
    const playback = (this.playback = source?.open(timeline, (inStory ?? playhead).runningTime, warn, before));
    playhead.setRepeats(playback?.seeks ?? true);
    if (inStory && playback?.seeks === false) warn(NO_JUMPS);
    this.#soundPosition = playback && !playback.setPath && playback.seeks !== false ? inStory : undefined;
    const picture = this.#soundPosition ?? playhead;
    const settings = { picture, playback, audioTimeout, waitForAudio, missingSound };
    this.follower = new Follower({ ...settings, warn: (warning) => streams.warn(warning) });
    if (!inStory || !playback?.setPath) return;
    playback.setPath((this.#path = path));
    if (playhead.runningTime !== inStory.runningTime) playback.seek(playhead.runningTime);
  }

  readonly #reportPoll = (answer: number | undefined, { status, rewound, liveDilation }: Playback): void => {
    const position = Number.isFinite(answer) ? answer : undefined;
    this.streams.notify('onPoll', { position, status, rewound, liveDilation, lead: this.#tick.lead });
  };
}

function observesPolls(observer: DirectorObserver): boolean {
  return observer.onPoll !== undefined;
}
