import { BehaviorSubject, Subject } from 'rxjs';
import { FOREIGN_TIMESTAMP_MS, hostOf, mixerOf } from '../../audio/index.js';
import {
  type Director,
  DISPLAY_LEAD_REFRESHES,
  type Frame,
  HeardTime,
  type Playback,
  type Tick,
} from '../../runtime/index.js';
import { overhear } from './trace/calls.js';
import type { Answer, Call, ClockKind, Command } from './trace/schema.js';
import type { TraceCue, TraceFrame, TraceWarning } from './trace/trace.js';

type OpenFrame = { -readonly [Key in keyof TraceFrame]: TraceFrame[Key] };

/** A frame that the game has drawn, and the browser is about to show. */
export interface Drawn {
  readonly frame: TraceFrame;
  /** The page time at which it began. */
  readonly beganMs: number;
  /** The seconds from then to the screen. */
  readonly lead: number;
}

/** Of what happens between two frames, as in a hidden tab, no more than this is kept. */
const MOST_EVENTS = 1000;

const taps = /* @__PURE__ */ new WeakMap<Director, Tap>();

/** The one tap of a director. `user` names the function that asks, for the error. */
export function tapOf(director: Director, user: string): Tap {
  if (!(director as Partial<Director> | undefined)?.workings) throw new TypeError(`${user} needs a Director.`);
  if (!taps.has(director)) taps.set(director, new Tap(director));
  return taps.get(director)!;
}

/** Listens in on a director, and describes each of its frames. */
export class Tap {
  /** Each command, just before the director carries it out. */
  readonly commanded$ = new Subject<Call>();
  /** Before each update. */
  readonly updating$ = new Subject<void>();
  /** After each update. Its drift is corrected later if the frame turns out to be overdue. */
  readonly updated$ = new Subject<TraceFrame>();
  /** In a page: after all of the game's callbacks for that frame, while a WebGL canvas still holds its picture. */
  readonly drawn$ = new Subject<Drawn>();
  /** When more commands have come between two frames than are kept. */
  readonly overflowed$ = new Subject<void>();
  /** Whether an A/B or an export has borrowed the director. */
  readonly isLent$ = new BehaviorSubject(false);
  clock: ClockKind | undefined;
  latest: TraceFrame | undefined;
  /** While this says no, the game's updates do nothing. */
  mayUpdate: (() => boolean) | undefined;

  #commands: Command[] = [];
  #cues: TraceCue[] = [];
  #warnings: TraceWarning[] = [];
  #answer: Answer | undefined;
  #isUpdating = false;
  #last: Frame | undefined;
  #undrawn: { readonly frame: OpenFrame; readonly beganMs: number } | undefined;
  readonly #context: AudioContext | undefined;
  readonly #heard: HeardTime | undefined;
  readonly #now: () => number;
  /** Its callback is the only one that runs after every `requestAnimationFrame` callback and before the paint. */
  readonly #beforePaint =
    typeof ResizeObserver === 'undefined' ? undefined : new ResizeObserver(() => this.#noteDrawn());

  constructor(readonly director: Director) {
    const context = (this.#context = mixerOf(director)?.context);
    const host = context ? hostOf(context) : performance;
    this.#now = () => host.now();
    this.#heard = context && new HeardTime(context, { now: this.#now });

    const update = director.update.bind(director);
    director.update = (nowMs) => this.#update(nowMs, update);
    overhear(director, (call, carryOut) => this.#relay(call, carryOut));
    director.cue$.subscribe(({ name, at, lateSeconds }) => this.#cues.push({ name, at, lateMs: lateSeconds * 1000 }));
    director.warningTap$.subscribe(({ code, message }) => this.#warnings.push({ code, message }));
  }

  /** The commands that the next frame will carry. */
  get pending(): readonly Command[] {
    return this.#commands;
  }

  /** Whether an update is running, and so one of the director's handlers. */
  get isUpdating(): boolean {
    return this.#isUpdating;
  }

  #clear(): void {
    this.#commands = [];
    this.#cues = [];
    this.#warnings = [];
  }

  #relay<Result>(call: Call, carryOut: () => Result): Result {
    if (this.#commands.length >= MOST_EVENTS && !this.#isUpdating) {
      this.#clear();
      this.overflowed$.next();
    }
    const { cue } = this.director.workings;
    const inUpdate = cue ? { name: cue.name, at: cue.at } : 'during';
    const command: Command = { call, when: this.#isUpdating ? inUpdate : 'before' };
    this.#commands.push(command);
    this.commanded$.next(call);
    try {
      return carryOut();
    } catch (error) {
      this.#commands = this.#commands.filter((other) => other !== command);
      throw error;
    }
  }

  #update(nowMs: number, update: Director['update']): Frame {
    if (this.#last && this.mayUpdate?.() === false) return { ...this.#last, delta: 0 };
    this.updating$.next();
    const { run } = this.director.workings;
    if (run) run.follower.onPoll = this.#notePoll;
    this.#answer = undefined;
    this.#isUpdating = true;
    try {
      this.#last = update(nowMs);
    } finally {
      this.#isUpdating = false;
    }

    const pageNowMs = this.#now();
    const beganMs = Math.abs(nowMs - pageNowMs) < FOREIGN_TIMESTAMP_MS ? nowMs : pageNowMs;
    const frame = this.#describe(this.#last, nowMs, beganMs, run?.follower.liveDilation ?? 1);
    this.#clear();
    this.latest = frame;
    this.#undrawn = { frame, beganMs };
    // To observe an element afresh is to be told of its size in this frame.
    this.#beforePaint?.disconnect();
    this.#beforePaint?.observe(document.documentElement);
    this.updated$.next(frame);
    return this.#last;
  }

  readonly #notePoll = (position: number | undefined, playback: Playback, tick: Tick): void => {
    const { status, rewound, liveDilation, wraps, seeks, stops, positionIsProof } = playback;
    if (!this.clock || status !== 'lost') this.clock = { wraps, seeks, stops, positionIsProof };
    const lead = tick.displayLead;
    this.#answer = { position: Number.isFinite(position) ? position : undefined, status, rewound, liveDilation, lead };
  };

  #describe(shown: Frame, pageMs: number, beganMs: number, liveDilation: number): OpenFrame {
    const { storyTime, state, driver, sync, driftSeconds } = shown;
    const context = this.#context;
    const contextTime = this.#heard?.at(beganMs);
    const some = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
    return {
      pageMs,
      pictureTime: storyTime,
      heardTime: driftSeconds === undefined ? undefined : this.#answer?.position,
      driftMs: driftSeconds === undefined ? undefined : driftSeconds * 1000,
      overdueMs: undefined,
      state,
      driver,
      sync,
      dilation: this.director.timeline.dilationAt(storyTime) * liveDilation,
      contextTime,
      latencyMs: contextTime && (context!.currentTime - contextTime) * 1000 - (this.#now() - beganMs),
      contextState: context?.state === 'running' ? undefined : context?.state,
      cues: some(this.#cues),
      warnings: some(this.#warnings),
      commands: some(this.#commands),
      answer: this.#answer,
    };
  }

  /** A frame that misses its refresh reaches the screen whole refreshes later, and the sound does not wait for it. */
  #noteDrawn(): void {
    this.#beforePaint!.disconnect();
    if (!this.#undrawn) return;
    const { frame, beganMs } = this.#undrawn;
    this.#undrawn = undefined;
    const { timeline, options, workings } = this.director;
    const refresh = workings.clock.refreshInterval;
    const overdue = Math.max(0, Math.floor((this.#now() - beganMs) / 1000 / refresh)) * refresh;
    if (overdue > 0) frame.overdueMs = overdue * 1000;
    if (overdue > 0 && frame.heardTime !== undefined) {
      frame.driftMs! -= overdue * 1000;
      frame.heardTime = timeline.storyTime(
        timeline.runningTime(frame.heardTime) + overdue / frame.answer!.liveDilation,
      );
    }
    const lead = frame.answer?.lead ?? options.displayLead ?? DISPLAY_LEAD_REFRESHES * refresh;
    this.drawn$.next({ frame, beganMs, lead: lead + overdue });
  }
}
