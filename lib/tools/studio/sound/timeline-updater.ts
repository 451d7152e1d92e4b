import { signal } from '@preact/signals';
import { mixerOf } from '../../../audio/index.js';
import type { Timeline, Warning } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';

/** Each change starts the stretchers afresh, so during a drag the sound changes no more often than this. */
const SOUND_EVERY_MS = 90;

/** Keeps a director playing the latest edition. */
export class Feeder {
  /** The targets of that edition which the scene does not have. */
  readonly warnings = signal<readonly Warning[]>([]);
  #sound: string | undefined;
  #changedMs = -Infinity;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pending: Timeline | undefined;
  #isDisposed = false;

  /** `around` makes each change, and is told whether the sound is part of it. */
  constructor(
    private readonly director: Director,
    private readonly around: (change: () => void, isHeard: boolean) => void,
  ) {}

  feed(timeline: Timeline): void {
    clearTimeout(this.#timer);
    this.#pending = timeline;
    const sound = soundOf(timeline);
    const isMoving = this.director.state === 'playing' || this.director.state === 'waiting';
    const waitMs = isMoving && sound !== this.#sound ? this.#changedMs + SOUND_EVERY_MS - performance.now() : 0;
    if (waitMs > 0) this.#timer = setTimeout(() => this.flush(), waitMs);
    else this.flush(sound);
  }

  /** Makes a change that is being held back. */
  flush(sound = this.#pending && soundOf(this.#pending)): void {
    const { director } = this;
    const [timeline, old] = [this.#pending, director.timeline];
    clearTimeout(this.#timer);
    if (!timeline) return;
    const isHeard = sound !== this.#sound;
    const warnings: Warning[] = [];
    const warn = (warning: Warning): void => {
      if (this.#isDisposed) director.warn(warning);
      warnings.push(warning);
      this.warnings.value = [...warnings];
    };
    this.#pending = undefined;
    this.#sound = sound;
    if (isHeard) this.#changedMs = performance.now();
    if (this.warnings.peek().length > 0) this.warnings.value = [];
    this.around(() => director.revise(timeline, !isHeard, warn), isHeard);
    mixerOf(director)?.library?.keep(timeline);
    mixerOf(director)?.unload(old);
  }

  /** From here on, it is the game that hears of missing targets. */
  dispose(): void {
    this.#isDisposed = true;
  }

  /** Has the next edition played afresh, as when a file that was missing has come. */
  forgetSound(): void {
    this.#sound = undefined;
  }
}

/** All of a timeline that its playback depends on. */
function soundOf({ duration, map, audio, rtpcs, zones, waits, notes }: Timeline): string {
  return JSON.stringify([duration, map.segments, audio, rtpcs, zones, waits, notes]);
}
