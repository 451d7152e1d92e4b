import type { Loop, RtpcInputs, Timeline, Warning } from '../../core/index.js';
import { watchVisibility } from '../clocks/browser/visibility.js';
import type { Playback } from '../clocks/clock-source.js';
import { MissingSound } from '../follower/missing-sound.js';
import { Follower, type Tick } from '../follower/follower.js';
import type { EventStreams } from './event-streams.js';
import type { FrameClock } from './frame-clock.js';
import type { WritableFrame, Outcome, PlayState } from './frame.js';
import type { LiveDilation } from './live-dilation.js';
import type { PlayStatus } from './observer.js';
import type { DirectorOptions } from './options.js';
import { OutcomePromise } from './outcome-promise.js';
import type { Playhead } from './playhead.js';
import type { Rtpcs } from './rtpcs.js';
import type { Lease, TimeScale } from './time-scale.js';
import { NO_UPDATE, remindToUpdate } from './update-reminder.js';

/** The parts of a director that a play works with. */
export interface DirectorParts {
  readonly timeline: Timeline;
  readonly options: DirectorOptions;
  readonly playhead: Playhead;
  readonly clock: FrameClock;
  readonly timeScale: TimeScale;
  readonly rtpcs: Rtpcs;
  readonly streams: EventStreams;
  publishState(): void;
}

/** `wait` is only for a clock source that cannot stand still by itself. */
type PauseReason = 'game' | 'hidden' | 'wait';

const DEFAULT_AUDIO_TIMEOUT = 2;
/** One refresh for the frame to be drawn, and one for the compositor to show it. */
export const DISPLAY_LEAD_REFRESHES = 2;

const NO_AUDIO: Warning = {
  code: 'no-audio',
  message:
    'The timeline has audio, but the director has no audio source, so it plays in silence on frame time. Pass { audio: createMixer() }.',
};

/** One play of a timeline, from `play()` to its outcome: its sound, its follower and its lease of the time scale. */
export class Playthrough {
  playback: Playback | undefined;
  follower!: Follower;
  /** Whether the picture has stopped holding its first frame. */
  hasStarted = false;
  readonly missingSound = new MissingSound();
  readonly outcome: OutcomePromise;
  settle!: (outcome: Outcome) => void;

  /** A tool may change the director's options, but a play keeps those that it started with. */
  readonly #options: DirectorOptions;
  readonly #lease: Lease;
  #leasedDilation = 1;
  readonly #tick: Tick = { nowMs: 0, seconds: 0, displayLead: 0, bypass: false };
  /** The play is paused while this set is not empty. */
  readonly #pausedFor = new Set<PauseReason>();
  /** The loop and the stop that the sound was last told of. */
  #loop: Loop | undefined;
  #stop = Infinity;
  #unwatch: (() => void) | undefined;
  #cancelReminder: (() => void) | undefined;
  /**
   * Whether the sound has been heard since the last pause or jump. The sound of a new timeline can then join with no
   * gap.
   */
  #isUnderWay = false;
  /** The warnings of a timeline with guessed lengths wait until the play has started, since the files may yet arrive. */
  #heldWarnings: readonly Warning[] | undefined;
  #isClosed = false;

  constructor(private readonly parts: DirectorParts) {
    const { timeline, options } = parts;
    const { warn, active, warnings } = parts.streams;
    this.#options = options;
    if (timeline.retiming && options.audio) this.#heldWarnings = timeline.warnings;
    else timeline.warnings.forEach(warn);
    this.#open();
    this.#lease = parts.timeScale.lease();
    this.outcome = new OutcomePromise((resolve) => (this.settle = resolve));
    this.#cancelReminder = remindToUpdate(
      () => this.isPaused,
      () => {
        active.set('update', NO_UPDATE);
        warn(NO_UPDATE);
        active.publish();
        warnings.deliver();
      },
    );
  }

  /** Whether the sound is paused, and so not followed. */
  get isPaused(): boolean {
    return this.#pausedFor.size > 0;
  }

  get liveDilation(): LiveDilation {
    return { value: this.follower.liveDilation, ...this.follower.liveRamp };
  }

  get status(): PlayStatus {
    const { outcome, playback, follower } = this;
    const pageMs = this.parts.clock.playedUntilMs;
    return {
      outcome,
      playback,
      lease: this.#lease.value,
      dilation: follower.liveRamp,
      follower: { ...follower.replayStart, pageMs },
    };
  }

  get state(): PlayState {
    if (this.isPaused) return this.#pausedFor.size === 1 && this.#pausedFor.has('wait') ? 'waiting' : 'paused';
    if (this.follower.isLoading || this.follower.awaitsAudio) return 'loading';
    return this.parts.playhead.isWaiting ? 'waiting' : 'playing';
  }

  start(): void {
    this.parts.clock.start();
    this.syncPlayback(false);
    if (!this.isPaused) this.follower.play();
    if (!this.#options.pauseWhenHidden) return;
    // The first call comes at once. It emits no state, because a handler could end the play before it has started.
    this.#unwatch = watchVisibility((isHidden) =>
      this.#unwatch ? this.setHidden(isHidden) : this.setPaused('hidden', isHidden),
    );
  }

  setHidden(isHidden: boolean): void {
    this.setPaused('hidden', isHidden);
    this.parts.publishState();
  }

  explainMissingSound(reason: Warning): void {
    if (this.missingSound.isMissing) this.missingSound.raise(reason, this.follower.awaitsAudio);
  }

  /** Cancels the warning that `update()` has not been called. */
  cancelReminder(): void {
    this.#cancelReminder?.();
    this.#cancelReminder = undefined;
  }

  /** Brings this play's active warnings up to date. It runs in each update. */
  reviewWarnings(): void {
    const { active } = this.parts.streams;
    if (this.isPaused && this.missingSound.isMissing) this.missingSound.reviewPaused(this.playback, this.parts.clock);
    active.set('update', undefined);
    active.set('missing-sound', this.missingSound.warning);
    active.set('followed-sound', this.playback?.activeWarning);
    active.set('timeline', this.#heldWarnings ? undefined : this.parts.timeline.warnings);
  }

  /** Polls the sound, moves the playhead, and writes the sync, the drift and the delta into `frame`. */
  advance(frame: WritableFrame, nowMs: number, bypass: boolean): void {
    const { follower, playback } = this;
    const { playhead, clock } = this.parts;
    const tick = this.#tick;
    tick.nowMs = nowMs;
    clock.take(tick);
    tick.displayLead = this.#options.displayLead ?? DISPLAY_LEAD_REFRESHES * clock.refreshInterval;
    tick.bypass = bypass;

    follower.onPoll = this.parts.streams.observers.length > 0 ? this.#reportPoll : undefined;
    follower.step(tick);
    this.hasStarted ||= !follower.isLoading;
    if (this.#heldWarnings && (this.hasStarted || playhead.isAtEnd)) {
      this.#heldWarnings.forEach(this.parts.streams.warn);
      this.#heldWarnings = undefined;
    }
    this.#isUnderWay = !follower.isLoading && (this.#isUnderWay || follower.drift !== undefined);
    frame.sync = follower.sync;
    frame.driftSeconds = follower.drift;
    if (follower.isLoading && !playhead.isAtEnd) return;
    const { rewound } = playhead;
    playhead.advance(follower);
    frame.delta = playhead.played;
    if (playhead.isWaiting) frame.sync = 'locked';
    const canSeek = playback?.seeks !== false;
    const hasWrapped = playhead.wrapAtStop(!canSeek);
    this.syncPlayback(hasWrapped ? canSeek : playhead.rewound !== rewound && playback?.wraps === false);
  }

  /** Sets the lease of the time scale, so that the game slows down with the story. */
  scaleTime({ dilation }: RtpcInputs): void {
    if (dilation === this.#leasedDilation) return;
    this.#leasedDilation = dilation;
    this.#lease.value = 1 / dilation;
  }

  /** Tells the sound of a new loop or stop, and seeks the sound to the picture if that `hasJumped`. */
  syncPlayback(hasJumped: boolean): void {
    const { playback } = this;
    const { playhead } = this.parts;
    const { stop, isWaiting } = playhead;
    // Sound that cannot seek has to wrap by itself, even in a loop with waits in it.
    const loop = playback?.seeks === false ? playhead.gameLoop : playhead.loop;
    // The stop is sent before the seek, or the sound could pass the stop before it knows of it.
    if (loop !== this.#loop || stop !== this.#stop) playback?.setLoop((this.#loop = loop), (this.#stop = stop));
    if (hasJumped) this.#isUnderWay = false;
    const pausesForWait = isWaiting && playback !== undefined && !playback.stops;
    // A clock source that was paused for a wait has run a little past it, so it is sent back on release.
    if (hasJumped || (!pausesForWait && this.#pausedFor.has('wait'))) this.follower.seek();
    if (pausesForWait !== this.#pausedFor.has('wait')) this.setPaused('wait', pausesForWait);
  }

  /**
   * Opens the sound of the director's new timeline, and plays on from where the picture is. If the change
   * `isCorrection` and the play has not started, the first frame goes on waiting for all of the files.
   */
  setTimeline(isCorrection: boolean): void {
    const { timeline, streams, rtpcs } = this.parts;
    const before = this.playback;
    this.#heldWarnings &&= timeline.warnings;
    const startsAfresh = isCorrection && !this.hasStarted;
    const dilation = this.liveDilation;
    if (startsAfresh || !before?.takeOver) before?.close();
    this.#open(before);
    if (before?.takeOver) before.close();
    streams.notify('onPlay', this.playback);
    rtpcs.resend();
    this.#loop = undefined;
    this.#stop = Infinity;
    this.syncPlayback(false);
    if (dilation.value !== 1 || dilation.target !== 1) this.dilate(dilation);
    if (!this.isPaused && this.#isUnderWay && this.playback?.takeOver) this.follower.joinAfter(this.#tick);
    else if (!this.isPaused) this.follower.play();
    if (!startsAfresh) this.playback?.takeOver?.();
  }

  /** Sets the live dilation to `value`, and ramps it from there to `target`. */
  dilate({ value, target, ramp }: LiveDilation): void {
    if (ramp > 0) this.follower.setDilation(value, 0);
    this.follower.setDilation(target, ramp);
  }

  setPaused(reason: PauseReason, isPaused: boolean): void {
    const wasPaused = this.isPaused;
    if (isPaused) this.#pausedFor.add(reason);
    else this.#pausedFor.delete(reason);
    if (this.isPaused === wasPaused) return;
    this.#isUnderWay = false;
    if (wasPaused) {
      this.parts.clock.resume();
      this.follower.play();
    } else {
      this.parts.clock.pause();
      this.playback?.pause();
    }
  }

  /** Stops watching the page, closes the sound and releases the time scale. */
  close(): void {
    this.#isClosed = true;
    this.cancelReminder();
    this.#unwatch?.();
    this.playback?.close();
    this.#lease.release();
  }

  #open(before?: Playback): void {
    const { timeline, playhead, streams } = this.parts;
    const { audio: source, audioTimeout = DEFAULT_AUDIO_TIMEOUT, waitForAudio = false } = this.#options;
    streams.active.set('playback', undefined);
    if (!source && timeline.audio.some((track) => track.clips.length > 0)) this.#warnOfPlayback(NO_AUDIO);
    const playback = (this.playback = source?.open(timeline, playhead.runningTime, this.#warnOfPlayback, before));
    playhead.setRepeats(playback?.seeks ?? true);
    const reports = { warn: streams.warn, missingSound: this.missingSound };
    this.follower = new Follower({
      map: timeline.map,
      picture: playhead,
      playback,
      audioTimeout,
      waitForAudio,
      ...reports,
    });
  }

  readonly #reportPoll = (position: number | undefined, { status, rewound, liveDilation }: Playback): void =>
    this.parts.streams.notify('onPoll', {
      position: Number.isFinite(position) ? position : undefined,
      status,
      rewound,
      liveDilation,
      lead: this.#tick.displayLead,
    });

  readonly #warnOfPlayback = (warning: Warning): void => {
    const { warn, active } = this.parts.streams;
    warn(warning);
    // Work on a file may fail after the play has ended.
    if (!this.#isClosed) active.add('playback', warning);
  };
}
