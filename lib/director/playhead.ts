import { EPSILON } from '../time/epsilon.js';
import { countWraps, isInReach, type Loop } from '../time/loop.js';
import { lastAtOrBelow } from '../time/search.js';
import type { Cue } from '../timeline/cue-track.js';
import type { Timeline } from '../timeline/timeline.js';

/** A cue as it fires. */
export interface CueEvent extends Cue {
  /** How long ago it was due, in real seconds: under a frame as a rule, and much more after a stall. */
  readonly lateSeconds: number;
  /** Whether it fires because of `skip()`. Only state cues do. */
  readonly skipped: boolean;
}

/** A range [from, to) of story time. */
export interface StoryRange {
  /** Its start, in seconds. */
  readonly from: number;
  /** Its end, in seconds. */
  readonly to: number;
}

/** The picture's place on the timeline, and the cues still ahead of it. */
export class Playhead {
  storyTime = 0;
  runningTime = 0;
  /** The running time that loops have taken back. */
  rewound = 0;
  /** The loop, in running time. */
  loop: Loop | undefined;

  readonly #cueTimes: Float64Array;
  readonly #runningDuration: number;
  #range: StoryRange = { from: 0, to: 0 };
  #nextCue = 0;

  constructor(
    private readonly timeline: Timeline,
    private readonly fire: (event: CueEvent) => void,
  ) {
    this.#cueTimes = Float64Array.from(timeline.cues, (cue) => cue.at);
    this.#runningDuration = timeline.map.runningTime(timeline.duration);
  }

  get isAtEnd(): boolean {
    return this.storyTime >= this.timeline.duration && !isInReach(this.loop, this.runningTime);
  }

  setLoop(range: StoryRange | undefined): void {
    const { map } = this.timeline;
    this.loop = range && { from: map.runningTime(range.from), to: map.runningTime(range.to) };
    if (range) this.#range = range;
  }

  /** Jumps, firing nothing. The cues from there on are ahead again, unless `keepFired` leaves the fired ones behind. */
  seek(storyTime: number, keepFired = false): void {
    this.storyTime = Math.min(this.timeline.duration, Math.max(0, storyTime));
    this.runningTime = this.timeline.map.runningTime(this.storyTime);
    this.#nextCue = Math.max(keepFired ? this.#nextCue : 0, this.#firstCueFrom(this.storyTime));
  }

  /** Jumps to the end, firing the state cues on the way. */
  skip(): void {
    const { cues, duration } = this.timeline;
    for (const cue of cues.slice(this.#nextCue)) {
      if (cue.kind === 'state') this.fire({ ...cue, lateSeconds: 0, skipped: true });
    }
    this.seek(duration);
    this.#nextCue = cues.length;
  }

  /** Plays on by a running time, through any number of wraps. Gives the story time played through. */
  advance(seconds: number, liveDilation: number): number {
    const { map, duration } = this.timeline;
    const { loop } = this;
    let target = this.runningTime + seconds;
    let played = 0;

    if (isInReach(loop, this.runningTime)) {
      const { from, to } = this.#range;
      for (let wraps = countWraps(loop, target); wraps > 0; wraps--) {
        this.#fireThrough(to, target, liveDilation);
        played += Math.max(0, to - this.storyTime);
        target -= loop.to - loop.from;
        this.rewound += loop.to - loop.from;
        this.seek(from);
      }
    }

    const before = this.storyTime;
    if (target > this.runningTime) {
      this.runningTime = Math.min(target, this.#runningDuration);
      this.storyTime = Math.max(before, map.storyTime(this.runningTime));
    }
    if (this.runningTime + EPSILON >= this.#runningDuration) this.storyTime = duration;
    this.#fireThrough(this.storyTime, target, liveDilation);
    return played + (this.storyTime - before);
  }

  #fireThrough(storyTime: number, runningNow: number, liveDilation: number): void {
    const { cues, map } = this.timeline;
    while (this.#nextCue < cues.length && this.#cueTimes[this.#nextCue]! <= storyTime + EPSILON) {
      const cue = cues[this.#nextCue++]!;
      const lateSeconds = Math.max(0, runningNow - map.runningTime(cue.at)) * liveDilation;
      this.fire({ ...cue, lateSeconds, skipped: false });
    }
  }

  #firstCueFrom(storyTime: number): number {
    return lastAtOrBelow(this.#cueTimes, storyTime - EPSILON) + 1;
  }
}
