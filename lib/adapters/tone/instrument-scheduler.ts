import type { PlaySpan } from '../../audio/index.js';
import type { Undo } from './undo.js';
import type { Attack, Voices } from './voices.js';

/** One pitch, which sounds over [at, end) in story time. */
interface Note {
  readonly at: number;
  readonly end: number;
  readonly hertz: number;
  readonly velocity: number;
}

/** How far scheduling has got: the pass of play, the index of the next note, and the notes that are not yet released. */
interface Cursor {
  readonly lap: string | undefined;
  readonly next: number;
  readonly held: readonly { readonly end: number; readonly attack: Attack }[];
}

/** One move of the cursor at a context time, with what is needed to reverse the move. */
interface Step {
  readonly time: number;
  readonly from: Cursor;
  readonly undo: Undo | undefined;
}

/** Story times this close are the same instant. */
const SAME_INSTANT = 1e-7;
/** A note that a stall has made later than this, in real seconds, is treated as if play had started inside it. */
const LATEST_ATTACK = 0.05;
/** A note that play starts inside is played only if this many real seconds of it are left. */
const SHORTEST_REST = 0.2;
/** One voice cannot start twice within this many real seconds. */
const CHORD_SPREAD = 0.001;
/** A note waits for a free voice until it is due within this many real seconds, which is two of Tone's ticks. */
const LAST_CHANCE = 0.1;

/** Schedules one instrument's notes ahead of time and in order, and cancels them if the plan changes. */
export class InstrumentScheduler {
  #cursor: Cursor = { lap: undefined, next: 0, held: [] };
  /** The steps that are still in the future, oldest first. */
  #steps: Step[] = [];
  /** The context time up to which notes are scheduled. */
  #time = 0;

  constructor(
    private readonly voices: Voices,
    /** In order of `at`. */
    private readonly notes: readonly Note[],
    private readonly onError: (cause: unknown) => void,
  ) {}

  /** An instrument builds its tables for its first note. A silent note does that early, so that no real note is late. */
  warmUp(time: number): void {
    try {
      this.voices.attack(this.notes[0]!.hertz, time, 0)?.undo();
    } catch {
      // The error is reported if it happens again for a real note.
    }
  }

  /** Cancels everything from a context time on. */
  rewind(time: number): void {
    while ((this.#steps.at(-1)?.time ?? -Infinity) >= time) {
      const { from, undo } = this.#steps.pop()!;
      if (undo) this.#attempt(undo);
      this.#cursor = from;
    }
    this.#time = Math.min(this.#time, time);
  }

  /** Schedules the notes of the spans between two context times, and releases any note that outlasts the spans. */
  advance(spans: readonly PlaySpan[], earliest: number, until: number): void {
    while ((this.#steps[0]?.time ?? Infinity) < earliest) this.#steps.shift();
    this.#time = Math.max(this.#time, earliest);
    if (this.#time >= until) return;
    for (const span of spans) {
      if (span.end <= this.#time) continue;
      if (span.passId !== this.#cursor.lap) this.#enter(span);
      if (!this.#play(span, earliest, until)) return;
      this.#time = Math.min(span.end, until);
    }
    if (this.#time < until) this.#releaseAll();
  }

  /** Ends whatever would be sounding at a context time, and cancels everything later. */
  silence(time: number): void {
    this.rewind(time);
    this.#time = time;
    this.#releaseAll();
  }

  #enter({ passId: lap, from, start }: PlaySpan): void {
    this.#releaseAll();
    this.#time = Math.max(this.#time, start);
    const next = this.notes.findIndex(({ at, end }) => Math.max(at + SAME_INSTANT, end - SAME_INSTANT) > from);
    this.#step({ lap, next: next < 0 ? this.notes.length : next, held: [] });
  }

  /** Returns false if a note has to wait for a free voice. */
  #play(span: PlaySpan, earliest: number, until: number): boolean {
    for (;;) {
      const { next, held } = this.#cursor;
      const attackTime = this.#attackTime(span, next);
      const releaseTime = held[0] ? endTime(span, held[0].end) : Infinity;
      const time = Math.max(Math.min(attackTime, releaseTime), this.#time);
      if (time >= until) return true;
      this.#time = time;
      if (releaseTime <= time) this.#release();
      else if (!this.#attack(span, time - attackTime, time > earliest + LAST_CHANCE)) return false;
    }
  }

  #attackTime(span: PlaySpan, index: number): number {
    const at = this.notes[index]?.at ?? Infinity;
    return at < span.to - SAME_INSTANT ? span.contextTime(Math.max(at, span.from)) : Infinity;
  }

  #attack(span: PlaySpan, lateBy: number, mayWait: boolean): boolean {
    const { voices } = this;
    const time = this.#time;
    const { lap, next, held } = this.#cursor;
    const { at, end, hertz, velocity } = this.notes[next]!;
    const isFresh = at > span.from - SAME_INSTANT && lateBy <= LATEST_ATTACK;
    const isWorthIt = isFresh || (voices.sustains && endTime(span, end) - time >= SHORTEST_REST);
    const isOverridden = voices.isMono && this.#attackTime(span, next + 1) < time + CHORD_SPREAD;

    const attack =
      isWorthIt && !isOverridden ? this.#attempt(() => voices.attack(hertz, time, velocity) ?? 'full') : undefined;
    if (attack === 'full' && mayWait) return false;
    if (attack === 'full')
      this.onError(new Error('it has no free voice. Raise its maxPolyphony, or shorten its release'));
    if (typeof attack !== 'object') this.#step({ lap, next: next + 1, held });
    else {
      const all = [...(voices.isMono ? [] : held), { end, attack }].sort((a, b) => a.end - b.end);
      this.#step({ lap, next: next + 1, held: all }, attack.undo);
    }
    return true;
  }

  #release(): void {
    const [first, ...held] = this.#cursor.held;
    this.#step(
      { ...this.#cursor, held },
      this.#attempt(() => first!.attack.release(this.#time)),
    );
  }

  #releaseAll(): void {
    while (this.#cursor.held.length > 0) this.#release();
  }

  #step(to: Cursor, undo?: Undo): void {
    this.#steps.push({ time: this.#time, from: this.#cursor, undo });
    this.#cursor = to;
  }

  #attempt<Result>(call: () => Result): Result | undefined {
    try {
      return call();
    } catch (cause) {
      this.onError(cause);
      return undefined;
    }
  }
}

function endTime(span: PlaySpan, end: number): number {
  return end < span.to ? span.contextTime(end) : span.end;
}
