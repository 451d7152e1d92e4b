import type { PlaySpan } from '../../audio/index.js';
import type { Undo } from './cancel-scheduled-calls.js';
import type { ScheduledNote, Voices } from './instrument-voices.js';

/** One pitch, which sounds over [at, end) in story time. */
interface Note {
  readonly at: number;
  readonly end: number;
  readonly hertz: number;
  readonly velocity: number;
}

/** How far scheduling has got: the pass (see `#enterPass`), the next note's index, and the notes not yet released. */
interface Cursor {
  readonly passId: string | undefined;
  readonly next: number;
  readonly held: readonly { readonly end: number; readonly scheduled: ScheduledNote }[];
}

/** One move of the cursor at a context time, with what is needed to reverse the move. */
interface Step {
  readonly time: number;
  readonly from: Cursor;
  readonly undo: Undo | undefined;
}

/** Story times this close are the same instant. */
const SAME_INSTANT = 1e-7;
/** A note that a stall has delayed by more than this, in real seconds, counts as having missed its start. */
const LATEST_START = 0.05;
/** A note whose start was missed, as after a seek, is played only if this many real seconds of it are left. */
const SHORTEST_REMAINDER = 0.2;
/** One voice cannot start twice within this many real seconds. */
const SHORTEST_RETRIGGER = 0.001;
/** A note waits for a free voice until it is due within this many real seconds, which is two periods of Tone's timer. */
const VOICE_DEADLINE = 0.1;

/** Schedules one instrument's notes ahead of time and in order, and cancels them if the plan changes. */
export class InstrumentScheduler {
  #cursor: Cursor = { passId: undefined, next: 0, held: [] };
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

  /**
   * Schedules a silent note and cancels it. An instrument builds its tables at its first note, which would make a real
   * note late.
   */
  warmUp(time: number): void {
    try {
      this.voices.start(this.notes[0]!.hertz, time, 0)?.undo();
    } catch {
      // The error is reported if it happens again for a real note.
    }
  }

  /** Cancels everything from a context time on. */
  rewind(time: number): void {
    while ((this.#steps.at(-1)?.time ?? -Infinity) >= time) {
      const { from, undo } = this.#steps.pop()!;
      if (undo) this.#catching(undo);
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
      if (span.passId !== this.#cursor.passId) this.#enterPass(span);
      if (!this.#scheduleSpan(span, earliest, until)) return;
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

  /** Moves the cursor to the first note of a new pass, after a start, a seek, a wait, a jump or a wrap of a loop. */
  #enterPass({ passId, from, start, landedAt }: PlaySpan): void {
    this.#releaseAll();
    this.#time = Math.max(this.#time, start);
    const next = this.notes.findIndex(
      ({ at, end }) => at + SAME_INSTANT > landedAt && Math.max(at + SAME_INSTANT, end - SAME_INSTANT) > from,
    );
    this.#step({ passId, next: next < 0 ? this.notes.length : next, held: [] });
  }

  /** Schedules the starts and ends of a span's notes in order. Returns false if a note has to wait for a free voice. */
  #scheduleSpan(span: PlaySpan, earliest: number, until: number): boolean {
    for (;;) {
      const { next, held } = this.#cursor;
      const startTime = this.#startTime(span, next);
      const releaseTime = held[0] ? endTime(span, held[0].end) : Infinity;
      const time = Math.max(Math.min(startTime, releaseTime), this.#time);
      if (time >= until) return true;
      this.#time = time;
      if (releaseTime <= time) this.#releaseNote();
      else if (!this.#startNote(span, time - startTime, time > earliest + VOICE_DEADLINE)) return false;
    }
  }

  #startTime(span: PlaySpan, index: number): number {
    const at = this.notes[index]?.at ?? Infinity;
    return at < span.to - SAME_INSTANT ? span.contextTime(Math.max(at, span.from)) : Infinity;
  }

  #startNote(span: PlaySpan, lateBy: number, mayWait: boolean): boolean {
    const { voices } = this;
    const time = this.#time;
    const { passId, next, held } = this.#cursor;
    const { at, end, hertz, velocity } = this.notes[next]!;
    const isOnTime = at > span.from - SAME_INSTANT && lateBy <= LATEST_START;
    const shouldPlay = isOnTime || (voices.sustains && endTime(span, end) - time >= SHORTEST_REMAINDER);
    const isOverridden = voices.isMono && this.#startTime(span, next + 1) < time + SHORTEST_RETRIGGER;

    const scheduled =
      shouldPlay && !isOverridden ? this.#catching(() => voices.start(hertz, time, velocity) ?? 'full') : undefined;
    if (scheduled === 'full' && mayWait) return false;
    if (scheduled === 'full')
      this.onError(new Error('it has no free voice. Raise its maxPolyphony, or shorten its release'));
    if (typeof scheduled !== 'object') this.#step({ passId, next: next + 1, held });
    else {
      const all = [...(voices.isMono ? [] : held), { end, scheduled }].sort((a, b) => a.end - b.end);
      this.#step({ passId, next: next + 1, held: all }, scheduled.undo);
    }
    return true;
  }

  #releaseNote(): void {
    const [first, ...held] = this.#cursor.held;
    this.#step(
      { ...this.#cursor, held },
      this.#catching(() => first!.scheduled.release(this.#time)),
    );
  }

  #releaseAll(): void {
    while (this.#cursor.held.length > 0) this.#releaseNote();
  }

  #step(to: Cursor, undo?: Undo): void {
    this.#steps.push({ time: this.#time, from: this.#cursor, undo });
    this.#cursor = to;
  }

  #catching<Result>(call: () => Result): Result | undefined {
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
