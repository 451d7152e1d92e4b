import { signal } from '@preact/signals';
import { mixerOf } from '../../../audio/index.js';
import type { Timeline, Warning } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';

/** The shortest time between two changes of the sound during play. Each change restarts the time stretchers. */
const SOUND_EVERY_MS = 90;

/** Gives a director the edited timeline after each edit. */
export class TimelineUpdater {
  /** Warnings about the current timeline's targets that the scene does not have. */
  readonly warnings = signal<readonly Warning[]>([]);
  #sound: string | undefined;
  #changedMs = -Infinity;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pending: Timeline | undefined;
  #isDisposed = false;

  constructor(
    private readonly director: Director,
    private readonly apply: (
      timeline: Timeline,
      options: { soundsAlike: boolean; onWarning: (warning: Warning) => void },
    ) => void,
  ) {}

  update(timeline: Timeline): void {
    clearTimeout(this.#timer);
    this.#pending = timeline;
    const sound = soundOf(timeline);
    const isMoving = this.director.state === 'playing' || this.director.state === 'waiting';
    const waitMs =
      isMoving && !this.#soundsAlike(timeline, sound) ? this.#changedMs + SOUND_EVERY_MS - performance.now() : 0;
    if (waitMs > 0) this.#timer = setTimeout(() => this.flush(), waitMs);
    else this.flush(sound);
  }

  /** Applies an update that is being delayed. */
  flush(sound = this.#pending && soundOf(this.#pending)): void {
    const { director } = this;
    const [timeline, old] = [this.#pending, director.timeline];
    clearTimeout(this.#timer);
    if (!timeline) return;
    const soundsAlike = this.#soundsAlike(timeline, sound);
    const warnings: Warning[] = [];
    const onWarning = (warning: Warning): void => {
      if (this.#isDisposed) director.warn(warning);
      warnings.push(warning);
      this.warnings.value = [...warnings];
    };
    this.#pending = undefined;
    this.#sound = sound;
    if (!soundsAlike) this.#changedMs = performance.now();
    if (this.warnings.peek().length > 0) this.warnings.value = [];
    this.apply(timeline, { soundsAlike, onWarning });
    const cache = mixerOf(director)?.cache;
    cache?.keep(timeline, cache.hold(timeline));
    mixerOf(director)?.unload(old);
  }

  /** After this, warnings about missing targets go to the game. */
  dispose(): void {
    this.#isDisposed = true;
  }

  /** Makes the next update restart the sound, for example because a missing file has arrived. */
  forgetSound(): void {
    this.#sound = undefined;
  }

  /** The director lays out the path of a timeline with branches again after each edit, and that restarts its sound. */
  #soundsAlike({ branches }: Timeline, sound: string | undefined): boolean {
    return sound === this.#sound && !branches && !this.director.timeline.branches;
  }
}

/** A text that changes whenever the timeline would sound different. */
function soundOf({ duration, map, audio, rtpcs, zones, waits, notes }: Timeline): string {
  // The place of a clip in the document changes when a track above it is removed.
  const stems = audio.map((stem) => ({ ...stem, clips: stem.clips.map((clip) => ({ ...clip, path: undefined })) }));
  return JSON.stringify([duration, map.segments, stems, rtpcs, zones, waits, notes]);
}
