import type { Passage } from './plays.js';
import type { Undo } from './undo.js';
import type { Strike, Voices } from './voices.js';

/** Its times are story times, [at, end). */
export interface PartNote {
  readonly at: number;
  readonly end: number;
  readonly hertz: number;
  readonly velocity: number;
}

interface Held {
  readonly end: number;
  readonly strike: Strike;
}

/** How far a part has got: in which lap of play, the first note not yet dealt with, and those not yet released. */
interface Place {
  readonly lap: string | undefined;
  readonly next: number;
  readonly held: readonly Held[];
}

/** One move from a place, at a context time. */
interface Step {
  readonly time: number;
  readonly from: Place;
  readonly undo: Undo | undefined;
}

/** Story times this close are the same instant. */
const SAME_INSTANT = 1e-7;
/** A note that a stall has made later than this, in real seconds, is treated as one that a seek has landed in. */
const LATEST_ATTACK = 0.05;
/** Such a note is struck only if this many real seconds of it are left. */
const SHORTEST_REST = 0.2;
/** One voice cannot start twice at once. In real seconds. */
const CHORD_SPREAD = 0.001;
/** A note waits for a free voice until it is this near, in real seconds: two of Tone's ticks. */
const LAST_CALL = 0.1;

/** Hands one instrument its notes ahead of time and in order, and takes back those that a change has overtaken. */
export class Part {
  #place: Place = { lap: undefined, next: 0, held: [] };
  /** Those whose time has not come, oldest first. */
  #steps: Step[] = [];
  /** The context time up to which it has handed over. */
  #time = 0;

  constructor(
    private readonly voices: Voices,
    /** In order of `at`. */
    private readonly notes: readonly PartNote[],
    private readonly onFault: (cause: unknown) => void,
  ) {}

  /** An instrument's first note makes its tables, which takes longer than a note on the first instant can wait. */
  warmUp(time: number): void {
    try {
      this.voices.strike(this.notes[0]!.hertz, time, 0)?.undo();
    } catch {
      // If it still cannot play when a note is due, that is reported.
    }
  }

  /** Takes back all from a context time on. */
  rewind(time: number): void {
    while ((this.#steps.at(-1)?.time ?? -Infinity) >= time) {
      const { from, undo } = this.#steps.pop()!;
      if (undo) this.#attempt(undo);
      this.#place = from;
    }
    this.#time = Math.min(this.#time, time);
  }

  /** Hands over what the passages hold between two context times, and releases any note that they leave no room for. */
  advance(passages: readonly Passage[], earliest: number, until: number): void {
    while ((this.#steps[0]?.time ?? Infinity) < earliest) this.#steps.shift();
    this.#time = Math.max(this.#time, earliest);
    if (this.#time >= until) return;
    for (const passage of passages) {
      if (passage.end <= this.#time) continue;
      if (passage.lap !== this.#place.lap) this.#enter(passage);
      if (!this.#play(passage, earliest, until)) return;
      this.#time = Math.min(passage.end, until);
    }
    if (this.#time < until) this.#releaseAll();
  }

  /** Ends whatever would be sounding at a context time, and takes back all that follows. */
  silence(time: number): void {
    this.rewind(time);
    this.#time = time;
    this.#releaseAll();
  }

  #enter({ lap, from, start }: Passage): void {
    this.#releaseAll();
    this.#time = Math.max(this.#time, start);
    const next = this.notes.findIndex(({ at, end }) => Math.max(at + SAME_INSTANT, end - SAME_INSTANT) > from);
    this.#step({ lap, next: next < 0 ? this.notes.length : next, held: [] });
  }

  /** Gives false if it has to wait for a voice. */
  #play(passage: Passage, earliest: number, until: number): boolean {
    for (;;) {
      const { next, held } = this.#place;
      const attackTime = this.#attackTime(passage, next);
      const releaseTime = held[0] ? endTime(passage, held[0].end) : Infinity;
      const time = Math.max(Math.min(attackTime, releaseTime), this.#time);
      if (time >= until) return true;
      this.#time = time;
      if (releaseTime <= time) this.#release();
      else if (!this.#attack(passage, time - attackTime, time > earliest + LAST_CALL)) return false;
    }
  }

  #attackTime(passage: Passage, index: number): number {
    const at = this.notes[index]?.at ?? Infinity;
    return at < passage.to - SAME_INSTANT ? passage.contextTime(Math.max(at, passage.from)) : Infinity;
  }

  #attack(passage: Passage, lateBy: number, mayWait: boolean): boolean {
    const { voices } = this;
    const time = this.#time;
    const { lap, next, held } = this.#place;
    const { at, end, hertz, velocity } = this.notes[next]!;
    const isFresh = at > passage.from - SAME_INSTANT && lateBy <= LATEST_ATTACK;
    const isWorthIt = isFresh || (voices.sustains && endTime(passage, end) - time >= SHORTEST_REST);
    const isOverridden = voices.isMono && this.#attackTime(passage, next + 1) < time + CHORD_SPREAD;

    const strike =
      isWorthIt && !isOverridden ? this.#attempt(() => voices.strike(hertz, time, velocity) ?? 'full') : undefined;
    if (strike === 'full' && mayWait) return false;
    if (strike === 'full')
      this.onFault(new Error('it has no free voice. Raise its maxPolyphony, or shorten its release'));
    if (typeof strike !== 'object') this.#step({ lap, next: next + 1, held });
    else {
      const all = [...(voices.isMono ? [] : held), { end, strike }].sort((a, b) => a.end - b.end);
      this.#step({ lap, next: next + 1, held: all }, strike.undo);
    }
    return true;
  }

  #release(): void {
    const [first, ...held] = this.#place.held;
    this.#step(
      { ...this.#place, held },
      this.#attempt(() => first!.strike.release(this.#time)),
    );
  }

  #releaseAll(): void {
    while (this.#place.held.length > 0) this.#release();
  }

  #step(to: Place, undo?: Undo): void {
    this.#steps.push({ time: this.#time, from: this.#place, undo });
    this.#place = to;
  }

  #attempt<Result>(call: () => Result): Result | undefined {
    try {
      return call();
    } catch (cause) {
      this.onFault(cause);
      return undefined;
    }
  }
}

function endTime(passage: Passage, end: number): number {
  return end < passage.to ? passage.contextTime(end) : passage.end;
}
