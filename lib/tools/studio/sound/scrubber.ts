import { isInRealTime } from '../../../core/index.js';
import type { Director } from '../../../runtime/index.js';

/** Long enough to make out a vowel, in real seconds. */
const GRAIN = 0.075;
/** A long file's grain may have to be decoded first. */
const PATIENCE_MS = 300;
/** Sound that does not stop at the grain's end by itself is paused after this long. */
const CUT_OFF_MS = 1.5 * GRAIN * 1000;

/** Plays short grains of the real mix, through a paused director's own playback, while its picture stands still. */
export class Scrubber {
  #lastMs = -Infinity;
  #next: ReturnType<typeof setTimeout> | undefined;
  #silence: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly director: Director) {}

  /** One grain at a time. Of those asked for meanwhile, the last follows it. */
  play(storyTime: number): void {
    clearTimeout(this.#next);
    const waitMs = this.#lastMs + GRAIN * 1000 - performance.now();
    if (waitMs > 0) this.#next = setTimeout(() => this.#sound(storyTime), waitMs);
    else this.#sound(storyTime);
  }

  /** Leaves the playback as the director has it, but for its position. */
  stop(): void {
    clearTimeout(this.#next);
    this.#hush();
  }

  #hush(): void {
    if (this.#silence === undefined) return;
    clearTimeout(this.#silence);
    this.#silence = undefined;
    const { playback, workings, state } = this.director;
    if (state === 'paused') playback?.pause();
    playback?.setLoop(workings.playhead.loop, workings.playhead.stop);
  }

  #sound(storyTime: number): void {
    const { playback, timeline, state } = this.director;
    if (!playback || state !== 'paused' || storyTime >= timeline.duration) return;
    const from = timeline.runningTime(storyTime);
    this.#lastMs = performance.now();
    playback.setLoop(undefined, Math.min(from + GRAIN, timeline.runningTime(timeline.duration)));
    playback.seek(from);
    playback.play();
    clearTimeout(this.#silence);
    const playsOn = !playback.stops || timeline.audio.some(({ mode }) => isInRealTime(mode));
    this.#silence = setTimeout(() => this.#hush(), playsOn ? CUT_OFF_MS : PATIENCE_MS);
  }
}
