import { fromEvent, Subscription, type TeardownLogic } from 'rxjs';
import {
  type ClockSource,
  type Director,
  type DirectorOptions,
  isPageHidden,
  type Outcome,
} from '../../runtime/index.js';
import { DISPOSED, Interference, reasonOfCall, watchState } from './interference.js';
import type { Tap } from './tap.js';

/** Settings of a comparison or an export, which plays a cinematic through from start to end. All are optional. */
export interface PlaythroughOptions {
  /** Called before each play, to put back whatever the cinematic's cues change in the game. */
  readonly reset?: () => void | Promise<void>;
  /** Told what is being done, and how far that has got, from 0 to 1. */
  readonly onProgress?: (work: string, share: number) => void;
  /** Aborts the work, which then rejects. */
  readonly signal?: AbortSignal;
}

/** Is given the seconds for which a step has made no progress, and gives a reason once that is too long. */
type TimeLimit = (idleSeconds: number) => string | undefined;

/** How long each step may make no progress while the page is visible, in seconds. */
const LIMITS = { update: 10, picture: 10, soundStart: 60, encoder: 60, reset: 60, loading: 300 };

/**
 * Takes a director from the game for an A/B or an export. A play that this cuts short, or that the game starts
 * meanwhile, keeps its promise open until the director is given back, or a game that awaits it would go on to its
 * next scene.
 */
export async function borrow<Result>(
  tap: Tap,
  signal: AbortSignal | undefined,
  work: (loan: Loan) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  if (tap.isLent$.value)
    throw new Error('This director is in a comparison or an export already. Wait for that to end.');
  if (tap.director.timeline.duration === 0)
    throw new Error('The cinematic has no length, so there is nothing to play. Give it a track or a "duration".');
  const loan = new Loan(tap, signal);
  try {
    const result = await work(loan);
    loan.giveBack('finished');
    return result;
  } finally {
    loan.giveBack('stopped');
  }
}

/**
 * A borrowed director. The first interference ends the loan at once: the game has its director back where it stands,
 * playing or paused, and whatever the job is waiting for rejects with an {@link Interference}.
 */
export class Loan {
  /** Why the loan ended early, unless the job was aborted. */
  interference: Interference | undefined;
  /** Aborted when the loan ends early. */
  readonly signal: AbortSignal;
  readonly director: Director;

  readonly #abort = new AbortController();
  readonly #cleanUp = new Subscription();
  readonly #before: Pick<Director, 'bypass' | 'loop' | 'pausesAtEnd' | 'play'>;
  /** These resolve the promises of the game's own plays. */
  readonly #settlers: ((outcome: Outcome) => void)[] = [];
  /** The options that `useClock` has replaced. */
  #gameOptions: DirectorOptions | undefined;
  #bypass: boolean;
  #isOwnCommand = false;
  #isResetting = false;
  #isMovedByGame = false;
  #isPausedByCue = false;
  #idleSeconds = 0;

  constructor(
    readonly tap: Tap,
    signal: AbortSignal | undefined,
  ) {
    const director = (this.director = tap.director);
    const { bypass, loop, pausesAtEnd, workings } = director;
    const play = director.play.bind(director);
    this.signal = this.#abort.signal;
    this.#before = { bypass, loop, pausesAtEnd, play };
    this.#bypass = bypass;
    tap.isLent$.next(true);

    const over = new Promise<Outcome>((resolve) => this.#settlers.push(resolve));
    director.play = () => {
      if (this.interference || this.#isPausedByCue) void play();
      return over;
    };
    if (workings.run) {
      this.#settlers.push(workings.run.settle);
      workings.run.settle = () => undefined;
    }
    director.stop();
    director.loop = director.pausesAtEnd = false;
    this.#watch(signal);
  }

  /** Runs `teardown` just before the director is given back. */
  add(teardown: TeardownLogic): void {
    this.#cleanUp.add(teardown);
  }

  /** Ends the loan, once the code that is running has returned. `reason` is a clause. */
  interfere(reason: string): void {
    if (this.#cleanUp.closed) return;
    // To dispose of a director stops it first.
    if (this.interference && reason !== DISPOSED) return;
    this.interference = new Interference(reason, this.director.workings.playhead.storyTime);
    queueMicrotask(() => this.#endEarly(this.interference));
  }

  /** Waits for a step of the job, unless the loan ends first or `limit` gives a reason to end it. */
  async wait<Result>(step: Promise<Result>, limit?: TimeLimit): Promise<Result> {
    const cleanUp = new Subscription();
    this.noteProgress();
    // Timer calls are counted, since time in which the page is blocked or hidden is not the step's fault.
    const timer = setInterval(() => {
      const reason = isPageHidden() ? undefined : limit?.(++this.#idleSeconds);
      if (reason !== undefined) this.interfere(reason);
    }, 1000);
    try {
      return await new Promise<Result>((resolve, reject) => {
        const fail = (): void => reject(this.signal.reason as Error);
        cleanUp.add(fromEvent(this.signal, 'abort').subscribe(fail));
        if (this.signal.aborted) fail();
        step.then(resolve, reject);
      });
    } finally {
      clearInterval(timer);
      cleanUp.unsubscribe();
    }
  }

  noteProgress(): void {
    this.#idleSeconds = 0;
  }

  waitForSound<Result>(loading: Promise<Result>): Promise<Result> {
    return this.wait(loading, after(LIMITS.loading, 'the sound did not load'));
  }

  /** Gets ready for a play. The game's `reset` may give the director any command. */
  async prepare(reset: PlaythroughOptions['reset'], bypass: boolean): Promise<void> {
    this.#throwIfOver();
    this.#isResetting = true;
    await this.wait(Promise.resolve(reset?.()), after(LIMITS.reset, 'the function "reset" did not finish'));
    this.#isResetting = false;
    this.command(() => (this.director.loop = false));
    this.director.bypass = this.#bypass = bypass;
  }

  /** Gives the director one command of the job's own. Those that handlers give in answer are the game's. */
  command<Result>(give: () => Result): Result {
    this.#throwIfOver();
    this.#isOwnCommand = true;
    return give();
  }

  /** Has the next play follow another clock than the game's. */
  useClock(audio: ClockSource): void {
    this.#throwIfOver();
    this.#gameOptions = this.director.options;
    this.director.options = { ...this.#gameOptions, audio, audioTimeout: undefined };
  }

  /** Has the job's plays run through their waits. If the game takes a play over, the waits ahead hold again. */
  skipWaits(): void {
    const { director } = this;
    this.add(director.play$.subscribe(() => director.timeline.waits.forEach(({ name }) => director.release(name))));
    this.add(() => {
      const { run, playhead } = director.workings;
      if (!run) return;
      playhead.waits.spend(Infinity);
      playhead.waits.seek(playhead.storyTime);
    });
  }

  /** Plays from the start to the end, in the game's own loop. It rejects if the loan ends first, or if `fault` rejects. */
  async playThrough(fault: Promise<unknown>): Promise<void> {
    const { tap, director } = this;
    fault.catch(() => undefined);
    this.command(() => director.stop());
    const played = this.command(this.#before.play);
    let silentSeconds = 0;
    let storyTime = 0;
    const frames = tap.updated$.subscribe(({ pictureTime }) => {
      silentSeconds = 0;
      if (pictureTime !== storyTime) this.noteProgress();
      storyTime = pictureTime;
    });
    const limit: TimeLimit = (idleSeconds) => {
      if (tap.mayUpdate?.() === false) return after(LIMITS.encoder, 'the video encoder took no frame')(idleSeconds);
      if (++silentSeconds >= LIMITS.update) return 'the game is not calling director.update()';
      if (director.state !== 'loading') return after(LIMITS.picture, 'the picture did not move')(idleSeconds);
      const timeout = Math.min(LIMITS.soundStart, LIMITS.picture + (director.options.audioTimeout ?? 0));
      return after(Math.ceil(timeout), 'the picture waited for sound that did not start')(idleSeconds);
    };
    try {
      const outcome = await this.wait(Promise.race([played, fault as Promise<never>]), limit);
      if (outcome !== 'finished') this.interfere(`the cinematic was ${outcome} before its end`);
      this.#throwIfOver();
    } finally {
      frames.unsubscribe();
    }
  }

  /** `outcome` is what the game's plays resolve to, unless there was interference. Only the first call counts. */
  giveBack(outcome: Outcome): void {
    if (this.#cleanUp.closed) return;
    this.#cleanUp.unsubscribe();
    const { director } = this;
    const { loop, pausesAtEnd, play } = this.#before;
    const { state } = director;
    const goesOn = this.interference !== undefined && director.workings.run !== undefined;
    // A play cannot change its clock, so the game gets a new one from the same place.
    const snapshot = goesOn && this.#gameOptions ? director.save() : undefined;
    if (this.#gameOptions) {
      const { audio, audioTimeout } = this.#gameOptions;
      director.options = { ...director.options, audio, audioTimeout };
    }
    if (snapshot !== undefined || !(goesOn || this.#isMovedByGame)) director.stop();
    if (snapshot) director.restore(snapshot);
    if (snapshot) void play();
    if (snapshot && state === 'paused') director.pause();

    // What the game has changed meanwhile stays as the game has set it.
    this.#restoreBypass();
    if (!director.loop && (typeof loop === 'boolean' || loop.from < director.timeline.duration)) director.loop = loop;
    director.pausesAtEnd ||= pausesAtEnd;
    director.play = play;
    this.tap.isLent$.next(false);

    const settle = (result: Outcome): void => this.#settlers.forEach((resolve) => resolve(result));
    if (!this.interference) settle(outcome);
    else if (director.workings.run) void director.workings.run.outcome.then(settle);
    else settle(state === 'skipped' || state === 'finished' ? state : 'stopped');
  }

  #watch(signal: AbortSignal | undefined): void {
    const { tap, director } = this;
    const commands = tap.commanded$.subscribe((call) => {
      const reason = this.#isOwnCommand || this.#isResetting ? undefined : reasonOfCall(call, tap);
      this.#isOwnCommand = false;
      if (call.name === 'pause') this.#isPausedByCue = director.workings.cue !== undefined;
      else if (director.state !== 'paused' || call.name === 'resume' || call.name === 'play')
        this.#isPausedByCue = false;
      if (reason === undefined) return;
      this.#isMovedByGame ||= call.name === 'seek' || call.name === 'restore';
      this.interfere(reason);
    });
    this.add(commands);
    const change$ = watchState(tap, () => ({ bypass: this.#bypass, isPausedByCue: this.#isPausedByCue }));
    this.add(change$.subscribe((reason) => this.#isResetting || this.interfere(reason)));
    const complete = (): void => {
      this.interfere(DISPOSED);
      // A game that replaces its director copies the bypass to the new one before the loan has ended.
      this.#restoreBypass();
    };
    this.add(director.frame$.subscribe({ complete }));
    if (signal)
      this.add(fromEvent(signal, 'abort').subscribe(() => queueMicrotask(() => this.#endEarly(signal.reason))));
  }

  #restoreBypass(): void {
    if (this.director.bypass === this.#bypass) this.director.bypass = this.#bypass = this.#before.bypass;
  }

  #endEarly(reason: unknown): void {
    this.giveBack('stopped');
    this.#abort.abort(reason);
  }

  #throwIfOver(): void {
    this.signal.throwIfAborted();
    if (this.interference) throw this.interference;
  }
}

function after(seconds: number, reason: string): TimeLimit {
  return (idleSeconds) => (idleSeconds >= seconds ? `${reason} in ${seconds} s` : undefined);
}
