import type { Playback } from '../sync/clock-source.js';
import { Follower, type Picture } from '../sync/follower.js';
import { watchVisibility } from '../sync/visibility.js';
import type { Warning } from '../time/warning.js';
import type { Timeline } from '../timeline/timeline.js';
import type { FrameClock } from './frame-clock.js';
import type { Outcome, PlayState } from './frame.js';
import type { DirectorOptions } from './options.js';
import type { Lease, TimeScale } from './time-scale.js';

interface RunSettings {
  readonly timeline: Timeline;
  readonly options: DirectorOptions;
  readonly picture: Picture;
  readonly clock: FrameClock;
  readonly timeScale: TimeScale;
  readonly warn: (warning: Warning) => void;
}

const DEFAULT_AUDIO_TIMEOUT = 2;

/** What exists only between `play()` and its outcome. */
export class Run {
  readonly playback: Playback | undefined;
  readonly follower: Follower;
  readonly lease: Lease;
  readonly outcome: Promise<Outcome>;
  settle!: (outcome: Outcome) => void;

  /** It plays while there is no reason to pause. */
  readonly #pausedFor = new Set<'game' | 'hidden'>();
  #unwatch: (() => void) | undefined;

  constructor(private readonly settings: RunSettings) {
    const { timeline, options, picture, timeScale, warn } = settings;
    const { audio: source, audioTimeout = DEFAULT_AUDIO_TIMEOUT, waitForAudio = false } = options;
    const audio = source && { source, playback: source.open(timeline, picture.runningTime, warn) };
    this.playback = audio?.playback;
    this.follower = new Follower({ map: timeline.map, picture, audio, audioTimeout, waitForAudio, warn });
    this.lease = timeScale.lease();
    this.outcome = new Promise((resolve) => (this.settle = resolve));
  }

  get isPaused(): boolean {
    return this.#pausedFor.size > 0;
  }

  get state(): PlayState {
    if (this.isPaused) return 'paused';
    return this.follower.isLoading || this.follower.isWaiting ? 'loading' : 'playing';
  }

  start(): void {
    const { clock, options } = this.settings;
    clock.start();
    this.follower.play();
    if (options.pauseWhenHidden) this.#unwatch = watchVisibility((isHidden) => this.setPaused('hidden', isHidden));
  }

  setPaused(reason: 'game' | 'hidden', isPaused: boolean): void {
    const wasPaused = this.isPaused;
    if (isPaused) this.#pausedFor.add(reason);
    else this.#pausedFor.delete(reason);
    if (this.isPaused === wasPaused) return;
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
    this.#unwatch?.();
    this.playback?.close();
    this.lease.release();
  }
}
