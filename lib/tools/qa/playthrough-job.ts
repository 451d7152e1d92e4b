/** A job is an A/B or an export. It takes a director from the game, plays it through, and gives it back. */
import { fromEvent, merge, Subscription, type TeardownLogic } from 'rxjs';
import {
  type ClockSource,
  type Director,
  type DirectorCommand,
  type DirectorControl,
  isPageHidden,
  latestOf,
  type Outcome,
} from '../../runtime/index.js';
import type { ChoiceOptions } from './chosen-path.js';
import type { FrameMonitor } from './frame-monitor.js';

/** Settings of a comparison or an export, which plays a cinematic through from start to end. All are optional. */
export interface PlaythroughOptions extends ChoiceOptions {
  /** Called before each play, to put back whatever the cinematic's cues change in the game. */
  readonly reset?: () => void | Promise<void>;
  /** Called with a description of the current step, and its progress from 0 to 1. */
  readonly onProgress?: (work: string, share: number) => void;
  /** Aborts the work, which then rejects. */
  readonly signal?: AbortSignal;
}

/** The error that ends a job which the game or the tester has disturbed. Its message can follow the word "because". */
export class Interference extends Error {
  constructor(
    reason: string,
    /** Where the picture was. */
    readonly storyTime: number,
  ) {
    super(reason);
  }
}

export const MOVED = 'a seek moved the cinematic';
const DISPOSED = 'the director was disposed of';

/** How long each step may make no progress while the page is visible, in seconds. */
const LIMITS = { update: 10, picture: 10, soundStart: 60, encoder: 60, reset: 60, loading: 300 };

/**
 * Runs `work` with control of a director. If this cuts a play short, or the game starts one meanwhile, that play's
 * promise stays open until the job is over. Otherwise a game that awaits the promise would go on to its next scene.
 */
export async function runJob<Result>(
  monitor: FrameMonitor,
  signal: AbortSignal | undefined,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  if (monitor.hasJob$.value)
    throw new Error('This director is in a comparison or an export already. Wait for that to end.');
  if (monitor.director.timeline.duration === 0)
    throw new Error('The cinematic has no length, so there is nothing to play. Give it a track or a "duration".');
  const job = new Job(monitor, signal);
  try {
    const result = await work(job);
    job.end('finished');
    return result;
  } finally {
    job.end('stopped');
  }
}

/**
 * A job's control of a director. The first interference ends the job at once: the game has its director back where it
 * stands, playing or paused, and whatever the job is waiting for rejects with an {@link Interference}.
 */
export class Job {
  /** Why the job ended early, unless it was aborted. */
  interference: Interference | undefined;
  /** Whether a seek or a restore by a cue's handler counts as part of the cinematic. */
  allowsJumpsByCues = false;
  readonly director: Director;
  readonly #abort = new AbortController();
  /** Aborted when the job ends early. */
  readonly signal = this.#abort.signal;

  readonly #control: DirectorControl;
  readonly #cleanUp = new Subscription();
  readonly #gameSettings: Pick<Director, 'bypass' | 'loop'>;
  /** These functions resolve the promises of the game's own plays. */
  readonly #resolvers: ((outcome: Outcome) => void)[] = [];
  /** Whether the director may update again. It is undefined unless `useClock` has been called. */
  #allowsUpdate: (() => boolean) | undefined;
  #bypass: boolean;
  #isOwnCommand = false;
  #isResetting = false;
  #isMovedByGame = false;
  #idleSeconds = 0;

  constructor(
    readonly monitor: FrameMonitor,
    signal: AbortSignal | undefined,
  ) {
    const director = (this.director = monitor.director);
    this.#gameSettings = { bypass: (this.#bypass = director.bypass), loop: director.loop };
    monitor.hasJob$.next(true);

    const outcome = new Promise<Outcome>((resolve) => this.#resolvers.push(resolve));
    const play = (): Promise<Outcome> => {
      if (this.interference || director.state === 'paused') void this.#control.play();
      return outcome;
    };
    this.#control = director.takeControl({ play, pausesAtEnd: false });
    this.#resolvers.push(this.#control.interrupt());
    director.loop = false;
    this.#watchDirector();
    if (signal)
      this.add(fromEvent(signal, 'abort').subscribe(() => queueMicrotask(() => this.#endEarly(signal.reason))));
  }

  /** Runs `teardown` just before the game has its director back. */
  add(teardown: TeardownLogic): void {
    this.#cleanUp.add(teardown);
  }

  /** Ends the job, once the code that is running has returned. `reason` must be able to follow the word "because". */
  interfere(reason: string): void {
    // Disposing of a director stops it first, and the disposal is the better reason.
    if (this.#cleanUp.closed || (this.interference && reason !== DISPOSED)) return;
    this.interference = new Interference(reason, this.director.storyTime);
    queueMicrotask(() => this.#endEarly(this.interference));
  }

  /**
   * Waits for a step, and rejects if the job ends first. Calls `checkProgress` each second while the page is visible.
   */
  wait<Result>(step: Promise<Result>, checkProgress?: () => void): Promise<Result> {
    this.noteProgress();
    // Timer calls are counted instead of time, because a page that is blocked or hidden cannot make progress.
    const timer = setInterval(() => {
      if (isPageHidden()) return;
      this.#idleSeconds++;
      checkProgress?.();
    }, 1000);
    return new Promise<Result>((resolve, reject) => {
      const fail = (): void => reject(this.signal.reason as Error);
      this.signal.addEventListener('abort', fail);
      if (this.signal.aborted) fail();
      step.then(resolve, reject);
    }).finally(() => clearInterval(timer));
  }

  noteProgress(): void {
    this.#idleSeconds = 0;
  }

  waitForSound<Result>(loading: Promise<Result>): Promise<Result> {
    return this.wait(loading, () => this.#limit(LIMITS.loading, 'the sound did not load'));
  }

  /** Gets ready for a play. The game's `reset` may give the director any command. */
  async prepare(reset: PlaythroughOptions['reset'], bypass: boolean): Promise<void> {
    this.#throwIfOver();
    this.#isResetting = true;
    await this.wait(Promise.resolve(reset?.()), () => this.#limit(LIMITS.reset, 'the function "reset" did not finish'));
    this.#isResetting = false;
    this.#throwIfOver();
    this.director.loop = false;
    this.director.bypass = this.#bypass = bypass;
  }

  /**
   * Runs `give`, and does not treat its first command to the director as interference. Any further commands, such as
   * those from the game's handlers, are checked as usual.
   */
  command<Result>(give: () => Result): Result {
    this.#throwIfOver();
    this.#isOwnCommand = true;
    return give();
  }

  /** Makes the next play follow another clock than the game's, and run through its waits. */
  useClock(audio: ClockSource, allowsUpdate = (): boolean => true): void {
    const { director } = this;
    this.#throwIfOver();
    this.#allowsUpdate = allowsUpdate;
    const control = director.takeControl({ options: { audio, audioTimeout: undefined }, allowsUpdate });
    // The waits are those of the path, which has no questions, and has a wait once for each time that it is passed.
    const onPlay = (): void => director.status.path.timeline.waits.forEach(({ name }) => director.release(name));
    this.add(director.observe({ onPlay }));
    this.add(() => {
      if (director.status.play) control.restoreWaits();
      control.release();
    });
  }

  /**
   * Plays from the start to the end, in the game's own loop. `choices` must answer every question on the way. It rejects
   * if the job ends first, or if `failure` rejects.
   */
  async playThrough(failure: Promise<never>, choices?: readonly string[]): Promise<void> {
    const { director } = this;
    failure.catch(() => undefined);
    this.command(() => director.stop());
    const played = this.command(() => this.#control.play({ choices }));
    let secondsWithoutUpdate = 0;
    let storyTime = 0;
    const frames = this.monitor.updated$.subscribe(({ pictureTime }) => {
      secondsWithoutUpdate = 0;
      if (pictureTime !== storyTime) this.noteProgress();
      storyTime = pictureTime;
    });
    const checkProgress = (): void => {
      const timeout = Math.ceil(Math.min(LIMITS.soundStart, LIMITS.picture + (director.options.audioTimeout ?? 0)));
      if (this.#allowsUpdate?.() === false) this.#limit(LIMITS.encoder, 'the video encoder took no frame');
      else if (++secondsWithoutUpdate >= LIMITS.update) this.interfere('the game is not calling director.update()');
      else if (director.state === 'loading') this.#limit(timeout, 'the picture waited for sound that did not start');
      else this.#limit(LIMITS.picture, 'the picture did not move');
    };
    const outcome = await this.wait(Promise.race([played, failure]), checkProgress).finally(() => frames.unsubscribe());
    if (outcome !== 'finished') this.interfere(`the cinematic was ${outcome} before its end`);
    this.#throwIfOver();
  }

  /** Gives the director back. Unless there was interference, the game's plays resolve to `outcome`. */
  end(outcome: Outcome): void {
    if (this.#cleanUp.closed) return;
    this.#cleanUp.unsubscribe();
    const { director, interference } = this;
    const { state } = director;
    const playsOn = interference !== undefined && director.status.play !== undefined;
    if (playsOn) this.#control.forgetChoicesAhead();
    if (playsOn && this.#allowsUpdate) {
      // A play cannot change its clock, so the game gets a new play from the same place.
      const snapshot = director.save();
      director.stop();
      director.restore(snapshot);
      void this.#control.play();
      if (state === 'paused') director.pause();
    } else if (!playsOn && !this.#isMovedByGame) director.stop();

    // A setting that the game has changed meanwhile stays as the game has set it.
    this.#restoreBypass();
    const { loop } = this.#gameSettings;
    if (!director.loop && (typeof loop === 'boolean' || loop.from < director.timeline.duration)) director.loop = loop;
    this.#control.release();
    this.monitor.hasJob$.next(false);

    const resolveAll = (result: Outcome): void => this.#resolvers.forEach((resolve) => resolve(result));
    const { play } = director.status;
    if (!interference) resolveAll(outcome);
    else if (play) void play.outcome.then(resolveAll);
    else resolveAll(state === 'skipped' || state === 'finished' ? state : 'stopped');
  }

  #watchDirector(): void {
    const { monitor, director } = this;
    const { timeline } = director;
    const onCommand = (command: DirectorCommand): void => {
      const reason = this.#isOwnCommand || this.#isResetting ? undefined : this.#reasonAgainst(command);
      this.#isOwnCommand = false;
      if (reason === undefined) return;
      this.#isMovedByGame ||= command.name === 'seek' || command.name === 'restore';
      this.interfere(reason);
    };
    const complete = (): void => {
      this.interfere(DISPOSED);
      // A game that replaces its director copies the bypass to the new one before the job has ended.
      this.#restoreBypass();
    };
    const checkSettings = (): void => {
      if (this.#isResetting) return;
      if (director.bypass !== this.#bypass) this.interfere('the bypass was switched');
      // A timeline whose guessed lengths have been corrected is still the same cinematic.
      if (latestOf(director.timeline) !== latestOf(timeline)) this.interfere('the timeline was replaced');
    };
    this.add(director.observe({ onCommand }));
    this.add(merge(monitor.updating$, monitor.updated$).subscribe(checkSettings));
    this.add(director.frame$.subscribe({ complete }));
  }

  /** Returns the reason why a command from the game must end the job, or undefined if the command is harmless. */
  #reasonAgainst(command: DirectorCommand): string | undefined {
    const { play, cue } = this.director.status;
    const byCue = cue && `a handler of the cue "${cue.name}" moved the cinematic`;
    const mayJump = cue !== undefined && play !== undefined && this.allowsJumpsByCues;
    switch (command.name) {
      case 'pause':
        // A pause that a cue asks for is part of the cinematic, like a wait.
        return play && !cue ? 'the cinematic was paused' : undefined;
      case 'skip':
        return play && 'the cinematic was skipped before its end';
      case 'skipLine':
        return mayJump ? undefined : play && (byCue ?? 'a line was skipped');
      case 'stop':
        return play && 'the cinematic was stopped before its end';
      case 'loop':
        return command.loop ? 'a loop was turned on' : undefined;
      case 'restore':
        return mayJump ? undefined : (byCue ?? 'a restored save moved the cinematic');
      case 'seek':
        // A game may rewind when it sees that a play has finished.
        return mayJump || (!play && (command.seconds === 0 || this.monitor.isUpdating)) ? undefined : (byCue ?? MOVED);
      default:
        return undefined;
    }
  }

  /** Ends the job if the present step has made no progress for some seconds. */
  #limit(seconds: number, reason: string): void {
    if (this.#idleSeconds >= seconds) this.interfere(`${reason} in ${seconds} s`);
  }

  #restoreBypass(): void {
    if (this.director.bypass === this.#bypass) this.director.bypass = this.#bypass = this.#gameSettings.bypass;
  }

  #endEarly(reason: unknown): void {
    this.end('stopped');
    this.#abort.abort(reason);
  }

  #throwIfOver(): void {
    this.signal.throwIfAborted();
    if (this.interference) throw this.interference;
  }
}
