import { copyData, type Cue, EPSILON, lastAtOrBelow, type NumberBox, type Timeline } from '../../core/index.js';
import type { Path } from '../paths/path.js';

/** A cue as it fires. */
export interface CueEvent extends Cue {
  /** How long ago the cue was due, in real seconds: under a frame as a rule, and much more after a stall. */
  readonly lateSeconds: number;
  /** Whether the cue fires because of `skip()` or `skipLine()`. Only state cues do. */
  readonly skipped: boolean;
}

/** Keeps track of which cues of a path have yet to fire. The cues that it fires and owes are the story's own. */
export class CueCursor {
  #path!: Path;
  #times!: Float64Array;
  /** The story's cue that each event stands for, and the leg that it was reached in. An owed cue has no leg. */
  readonly #sources = new WeakMap<CueEvent, { readonly cue: Cue; readonly leg: number | undefined }>();
  #next = 0;
  /** Cues that lie ahead, but had fired when a snapshot was saved in a timeline with other timing. */
  #firedBeforeSave: ReadonlySet<Cue> | undefined;
  /** Cues that had been reached when a snapshot was saved, but whose handlers had not run. */
  #owed: Cue[] = [];

  constructor(
    path: Path,
    private readonly send: (event: CueEvent) => void,
  ) {
    this.setPath(path);
  }

  private get timeline(): Timeline {
    return this.#path.timeline;
  }

  /** Changes to another path. If that is a longer one, the same cues have fired. Otherwise, call `seek` next. */
  setPath(path: Path): void {
    const { cues } = path.timeline;
    const before = this.#firedBeforeSave;
    this.#firedBeforeSave = before && new Set(cues.filter((_, index) => before.has(this.timeline.cues[index]!)));
    this.#path = path;
    this.#times = Float64Array.from(cues, (cue) => cue.at);
  }

  /** The cues that have been played through or jumped over. */
  get passed(): Cue[] {
    return this.timeline.cues.filter((cue, index) => index < this.#next || this.#firedBeforeSave?.has(cue));
  }

  /** The index of the leg in which a cue has fired, if the timeline has branches and the cue was not owed. */
  legOf(event: CueEvent): number | undefined {
    return this.#sources.get(event)!.leg;
  }

  /** The cues that have been reached but not handled. `undelivered` are the events that are still queued. */
  owed(undelivered: readonly CueEvent[]): Cue[] {
    return [...undelivered.map((event) => this.#sources.get(event)!.cue), ...this.#owed];
  }

  /**
   * Restores which cues have fired, and which are still owed. Cues that are queued in `undelivered` do not fire again.
   */
  restore(passed: readonly Cue[], owed: readonly Cue[], undelivered: readonly CueEvent[]): void {
    this.#next = 0;
    this.#firedBeforeSave = new Set(passed);
    this.#owed = owed.filter((cue) => !undelivered.some((event) => this.#sources.get(event)!.cue === cue));
  }

  /** Makes the cues from a story time on fire again. With `keepFired`, cues that have fired do not. */
  seek(storyTime: number, keepFired: boolean): void {
    this.#next = Math.max(keepFired ? this.#next : 0, lastAtOrBelow(this.#times, storyTime - EPSILON) + 1);
    this.#owed = [];
    if (!keepFired) this.#firedBeforeSave = undefined;
  }

  /** Marks the cues of the legs before `leg` as passed. The last of them may have the time at which that leg starts. */
  passLegsBefore(leg: number): void {
    const { cues } = this.timeline;
    while (this.#next < cues.length && this.#path.legOf(cues[this.#next]!) < leg) this.#next++;
  }

  /** Fires the remaining cues of the kind `state` before a time, and marks the others as passed without firing them. */
  skipTo(time: number): void {
    const end = Math.max(this.#next, lastAtOrBelow(this.#times, time - EPSILON) + 1);
    const ahead = this.timeline.cues.slice(this.#next, end).filter((cue) => !this.#firedBeforeSave?.has(cue));
    for (const cue of [...this.#owed.splice(0), ...ahead]) if (cue.kind === 'state') this.#fire(cue, 0, true);
    this.#next = end;
  }

  /** Whether `fireThrough` would have anything to do. */
  isDue(storyTime: NumberBox): boolean {
    const next = this.#next;
    return this.#owed.length > 0 || (next < this.#times.length && this.#times[next]! <= storyTime.value + EPSILON);
  }

  fireThrough(storyTime: number, runningNow: number, liveDilation: number): void {
    const { cues, map } = this.timeline;
    while (this.#owed.length > 0) this.#fire(this.#owed.shift()!, 0, false);
    while (this.#next < cues.length && this.#times[this.#next]! <= storyTime + EPSILON) {
      const cue = cues[this.#next++]!;
      if (!this.#firedBeforeSave?.has(cue))
        this.#fire(cue, Math.max(0, runningNow - map.runningTime(cue.at)) * liveDilation, false);
    }
  }

  #fire(reached: Cue, lateSeconds: number, skipped: boolean): void {
    const cue = this.#path.original(reached);
    const event = { ...cue, data: copyData(cue.data), lateSeconds, skipped };
    this.#sources.set(event, { cue, leg: cue === reached ? undefined : this.#path.legOf(reached) });
    this.send(event);
  }
}
