import type { Loop, RtpcInputs, Timeline, Warning } from '../../core/index.js';
import { watchVisibility } from '../clocks/browser/visibility.js';
import type { Playback } from '../clocks/clock-source.js';
import { SoundFault } from '../follower/audio-fault.js';
import { Follower, type Tick } from '../follower/follower.js';
import type { Streams } from './event-streams.js';
import type { FrameClock } from './frame-clock.js';
import type { OpenFrame, Outcome, PlayState } from './frame.js';
import type { LiveDilation } from './live-dilation.js';
import type { PlayStatus } from './observer.js';
import type { DirectorOptions } from './options.js';
import { OutcomePromise } from './outcome-promise.js';
import type { Playhead } from './playhead.js';
import type { Lease, TimeScale } from './time-scale.js';
import { NO_UPDATE, remindToUpdate } from './update-reminder.js';

interface RunSettings {
  readonly timeline: Timeline;
  readonly options: DirectorOptions;
  readonly picture: Playhead;
  readonly clock: FrameClock;
  readonly timeScale: TimeScale;
  readonly streams: Streams;
  readonly publishState: () => void;
}

/** `wait` is only for a source that cannot stand still by itself. */
type Reason = 'game' | 'hidden' | 'wait';

const DEFAULT_AUDIO_TIMEOUT = 2;
/** One refresh for the frame to be drawn, and one for the compositor to show it. */
export const DISPLAY_LEAD_REFRESHES = 2;

const NO_AUDIO: Warning = {
  code: 'no-audio',
  message:
    'The timeline has audio, but the director has no audio source, so it plays in silence on frame time. Pass { audio: createMixer() }.',
};

/** What exists only between `play()` and its outcome. */
export class Playthrough {
  playback: Playback | undefined;
  follower!: Follower;
  /** Whether the picture has stopped holding its first frame. */
  hasStarted = false;
  readonly soundFault = new SoundFault();
  readonly outcome: OutcomePromise;
  settle!: (outcome: Outcome) => void;

  readonly #lease: Lease;
  #dilation = 1;
  readonly #tick: Tick = { nowMs: 0, seconds: 0, displayLead: 0, bypass: false };
  /** It plays while there is no reason to pause. */
  readonly #pausedFor = new Set<Reason>();
  /** What the sound has been told bars the way. */
  #loop: Loop | undefined;
  #stop = Infinity;
  #unwatch: (() => void) | undefined;
  #cancelReminder: (() => void) | undefined;
  /** Whether the picture is where the last frame put it, with the sound playing or about to. */
  #isUnderWay = false;
  /** The warnings of a timeline with guessed lengths wait until the play has started, since the files may yet arrive. */
  #heldWarnings: readonly Warning[] | undefined;
  #isClosed = false;

  constructor(private readonly settings: RunSettings) {
    const { timeline, options } = settings;
    const { warn, warnNow, active } = settings.streams;
    if (timeline.retiming && options.audio) this.#heldWarnings = timeline.warnings;
    else timeline.warnings.forEach(warn);
    this.#open(timeline);
    this.#lease = settings.timeScale.lease();
    this.outcome = new OutcomePromise((resolve) => (this.settle = resolve));
    this.#cancelReminder = remindToUpdate(
      () => this.isPaused,
      () => {
        active.set('update', NO_UPDATE);
        warnNow(NO_UPDATE);
      },
    );
  }

  /** Whether the sound is paused, and so not followed. */
  get isPaused(): boolean {
    return this.#pausedFor.size > 0;
  }

  /** The dilation by which this play is slowing the game. */
  get dilation(): number {
    return this.#dilation;
  }

  get status(): PlayStatus {
    const { playback, follower } = this;
    const pageMs = this.settings.clock.playedUntilMs;
    return {
      playback,
      lease: this.#lease.value,
      dilation: follower.liveRamp,
      follower: { ...follower.standing, pageMs },
    };
  }

  get state(): PlayState {
    if (this.isPaused) return this.#pausedFor.size === 1 && this.#pausedFor.has('wait') ? 'waiting' : 'paused';
    if (this.follower.isLoading || this.follower.awaitsAudio) return 'loading';
    return this.settings.picture.isWaiting ? 'waiting' : 'playing';
  }

  start(): void {
    const { clock, options } = this.settings;
    clock.start();
    this.steer(false);
    if (!this.isPaused) this.follower.play();
    if (options.pauseWhenHidden) this.#unwatch = watchVisibility((isHidden) => this.setHidden(isHidden));
  }

  setHidden(isHidden: boolean): void {
    this.setPaused('hidden', isHidden);
    this.settings.publishState();
  }

  explainMissingSound(reason: Warning): void {
    if (this.soundFault.isMissing) this.soundFault.raise(reason, this.follower.awaitsAudio);
  }

  /** The game has called `update`, or the play is over, so it needs no warning that it has not. */
  cancelReminder(): void {
    this.#cancelReminder?.();
    this.#cancelReminder = undefined;
  }

  /** Brings this play's active warnings up to date. Call it in each update, with the timeline that is being shown. */
  reviewWarnings(timeline: Timeline): void {
    const { active } = this.settings.streams;
    if (this.isPaused && this.soundFault.isMissing) this.soundFault.reviewPaused(this.playback, this.settings.clock);
    active.set('update', undefined);
    active.set('sound', this.soundFault.warning);
    active.set('caveat', this.playback?.caveat);
    active.set('timeline', this.#heldWarnings ? undefined : timeline.warnings);
  }

  /** Polls the sound, moves the picture, and notes in `frame` how that went. */
  advance(frame: OpenFrame, nowMs: number, bypass: boolean): void {
    const { follower, playback } = this;
    const { picture, clock, options } = this.settings;
    const tick = this.#tick;
    tick.nowMs = nowMs;
    clock.take(tick);
    tick.displayLead = options.displayLead ?? DISPLAY_LEAD_REFRESHES * clock.refreshInterval;
    tick.bypass = bypass;

    follower.onPoll ??= this.settings.streams.observers.length > 0 ? this.#reportPoll : undefined;
    follower.step(tick);
    this.hasStarted ||= !follower.isLoading;
    if (this.#heldWarnings && (this.hasStarted || picture.isAtEnd)) {
      this.#heldWarnings.forEach(this.settings.streams.warn);
      this.#heldWarnings = undefined;
    }
    this.#isUnderWay = !follower.isLoading && (this.#isUnderWay || follower.drift !== undefined);
    frame.sync = follower.sync;
    frame.driftSeconds = follower.drift;
    if (follower.isLoading && !picture.isAtEnd) return;
    const { rewound } = picture;
    picture.advance(follower);
    frame.delta = picture.played;
    if (picture.isWaiting) frame.sync = 'locked';
    const isSentBack = playback?.seeks !== false;
    const hasTurned = picture.turn(!isSentBack);
    this.steer(hasTurned ? isSentBack : picture.rewound !== rewound && playback?.wraps === false);
  }

  /** Slows the game as much as the moment shown. */
  scaleTime({ dilation }: RtpcInputs): void {
    if (dilation === this.#dilation) return;
    this.#dilation = dilation;
    this.#lease.value = 1 / dilation;
  }

  /** Tells the sound of a change in what lies ahead of the picture, and sends it there if the picture `hasJumped`. */
  steer(hasJumped: boolean): void {
    const { playback } = this;
    const { picture } = this.settings;
    const { stop, isWaiting } = picture;
    // Sound that cannot be sent back has to wrap by itself, even in a loop with waits in it.
    const loop = playback?.seeks === false ? picture.chosenLoop : picture.loop;
    // Before the seek, or the sound could be past a stop by the time that it is told of it.
    if (loop !== this.#loop || stop !== this.#stop) playback?.setLoop((this.#loop = loop), (this.#stop = stop));
    const holds = isWaiting && playback !== undefined && !playback.stops;
    // A source that was paused for a wait had run on a little.
    if (hasJumped) this.#isUnderWay = false;
    if (hasJumped || (!holds && this.#pausedFor.has('wait'))) this.follower.seek();
    if (holds !== this.#pausedFor.has('wait')) this.setPaused('wait', holds);
  }

  /**
   * Plays on with another soundtrack, from where the picture is. `announce` is called before that is told anything.
   * If it `isCorrection` and the play has not started, the first frame goes on waiting for all of the files.
   */
  revise(timeline: Timeline, isCorrection: boolean, announce: () => void): void {
    const { playback: before, follower } = this;
    this.#heldWarnings &&= timeline.warnings;
    const startsAfresh = isCorrection && !this.hasStarted;
    const dilation = { value: follower.liveDilation, ...follower.liveRamp };
    if (startsAfresh || !before?.takeOver) before?.close();
    this.#open(timeline, before);
    if (before?.takeOver) before.close();
    announce();
    this.#loop = undefined;
    this.#stop = Infinity;
    this.steer(false);
    if (dilation.value !== 1) this.follower.setDilation(dilation.value, 0);
    if (dilation.target !== dilation.value) this.follower.setDilation(dilation.target, dilation.ramp);
    if (!this.isPaused && this.#isUnderWay && this.playback?.takeOver) this.follower.joinAfter(this.#tick);
    else if (!this.isPaused) this.follower.play();
    if (!startsAfresh) this.playback?.takeOver?.();
  }

  /** Starts the live dilation at one value, on its way to another. */
  dilate({ value, target, ramp }: LiveDilation): void {
    if (ramp > 0) this.follower.setDilation(value, 0);
    this.follower.setDilation(target, ramp);
  }

  setPaused(reason: Reason, isPaused: boolean): void {
    const wasPaused = this.isPaused;
    if (isPaused) this.#pausedFor.add(reason);
    else this.#pausedFor.delete(reason);
    if (this.isPaused === wasPaused) return;
    this.#isUnderWay = false;
    if (wasPaused) {
      this.settings.clock.resume();
      this.follower.play();
    } else {
      this.settings.clock.pause();
      this.playback?.pause();
    }
  }

  /** Lets go of the page, the sound and the time scale. */
  close(): void {
    this.#isClosed = true;
    this.cancelReminder();
    this.#unwatch?.();
    this.playback?.close();
    this.#lease.release();
  }

  #open(timeline: Timeline, before?: Playback): void {
    const { options, picture, streams } = this.settings;
    const { audio: source, audioTimeout = DEFAULT_AUDIO_TIMEOUT, waitForAudio = false } = options;
    streams.active.set('playback', undefined);
    if (!source && timeline.audio.some((track) => track.clips.length > 0)) this.#warnOfPlayback(NO_AUDIO);
    const playback = (this.playback = source?.open(timeline, picture.runningTime, this.#warnOfPlayback, before));
    picture.setRepeats(this.playback?.seeks ?? true);
    const reports = { warn: streams.warn, fault: this.soundFault };
    this.follower = new Follower({ map: timeline.map, picture, playback, audioTimeout, waitForAudio, ...reports });
  }

  readonly #reportPoll = (position: number | undefined, { status, rewound, liveDilation }: Playback): void =>
    this.settings.streams.notify('onPoll', {
      position: Number.isFinite(position) ? position : undefined,
      status,
      rewound,
      liveDilation,
      lead: this.#tick.displayLead,
    });

  readonly #warnOfPlayback = (warning: Warning): void => {
    const { warn, active } = this.settings.streams;
    warn(warning);
    // Work on a file may fail after the play has ended.
    if (!this.#isClosed) active.add('playback', warning);
  };
}
