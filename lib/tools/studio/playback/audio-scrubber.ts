import { isInRealTime } from '../../../core/index.js';
import type { Director, DirectorControl } from '../../../runtime/index.js';

/** The length of a grain in real seconds. It is long enough to make out a vowel. */
const GRAIN = 0.075;
/** The timeout for a grain whose sound stops by itself. It leaves time to decode that part of a streamed file. */
const LONGEST_WAIT_MS = 300;
/** The timeout for a grain whose sound would keep playing past the grain's end. */
const CUT_OFF_MS = 1.5 * GRAIN * 1000;

/** Plays short grains of the mix through a paused director, while its picture stands still. */
export class AudioScrubber {
  #startedMs = -Infinity;
  #nextTimer: ReturnType<typeof setTimeout> | undefined;
  #endTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly director: Director,
    private readonly control: DirectorControl,
  ) {}

  /** Plays a grain at a story time. During another grain it waits, and only the latest waiting request is played. */
  play(storyTime: number): void {
    clearTimeout(this.#nextTimer);
    const waitMs = this.#startedMs + GRAIN * 1000 - performance.now();
    if (waitMs > 0) this.#nextTimer = setTimeout(() => this.#startGrain(storyTime), waitMs);
    else this.#startGrain(storyTime);
  }

  stop(): void {
    clearTimeout(this.#nextTimer);
    this.#endGrain();
  }

  #endGrain(): void {
    if (this.#endTimer === undefined) return;
    clearTimeout(this.#endTimer);
    this.#endTimer = undefined;
    this.control.endScrub();
  }

  #startGrain(storyTime: number): void {
    const { status, timeline, state } = this.director;
    const playback = status.play?.playback;
    if (!playback || state !== 'paused' || storyTime >= timeline.duration) return;
    const from = timeline.runningTime(storyTime);
    this.#startedMs = performance.now();
    this.control.scrubSound(from, Math.min(from + GRAIN, timeline.runningTime(timeline.duration)));
    clearTimeout(this.#endTimer);
    const playsOn = !playback.stops || timeline.audio.some(({ mode }) => isInRealTime(mode));
    this.#endTimer = setTimeout(() => this.#endGrain(), playsOn ? CUT_OFF_MS : LONGEST_WAIT_MS);
  }
}
