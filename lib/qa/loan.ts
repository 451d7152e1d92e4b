import { Subscription } from 'rxjs';
import type { Outcome } from '../director/frame.js';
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

/** A game that is on screen and has drawn no frame for this long is not running. */
const LONGEST_SILENCE_SECONDS = 10;

/** The `play` of each director that is lent. The game's own calls get another meanwhile. */
const lent = /* @__PURE__ */ new WeakMap<Tap, () => Promise<Outcome>>();

export function isLent(tap: Tap): boolean {
  return lent.has(tap);
}

/**
 * Takes a director from the game for some work, and gives it back as it was. A play that this cuts short, or that
 * the game starts meanwhile, keeps its promise open until then, or a game that awaits it would go on to its next scene.
 */
export async function borrow<Result>(tap: Tap, work: () => Promise<Result>): Promise<Result> {
  if (lent.has(tap)) throw new Error('This director is in a comparison or an export already. Wait for that to end.');
  const { director } = tap;
  if (director.timeline.duration === 0)
    throw new Error('The cinematic has no length, so there is nothing to play. Give it a track or a "duration".');
  const play = director.play.bind(director);
  let giveBack!: (outcome: Outcome) => void;
  const over = new Promise<Outcome>((resolve) => (giveBack = resolve));
  lent.set(tap, play);
  director.play = () => over;
  const { bypass, loop, workings } = director;
  const settle = workings.run?.settle;
  if (workings.run) workings.run.settle = () => undefined;
  let outcome: Outcome = 'stopped';
  try {
    director.stop();
    director.loop = false;
    const result = await work();
    outcome = 'finished';
    return result;
  } finally {
    director.stop();
    director.bypass = bypass;
    director.loop = loop;
    director.play = play;
    lent.delete(tap);
    giveBack(outcome);
    settle?.(outcome);
  }
}

/** Plays a borrowed director from the start to the end, in the game's own loop. It rejects if it cannot get there, or if `fault` does. */
export async function playThrough(tap: Tap, signal: AbortSignal | undefined, fault: Promise<unknown>): Promise<void> {
  const { director } = tap;
  const cleanUp = new Subscription();
  signal?.throwIfAborted();
  try {
    await new Promise<void>((resolve, reject) => {
      const fail = (message: string): void => reject(new Error(message));
      const abort = (): void => reject(signal!.reason as Error);
      signal?.addEventListener('abort', abort);
      cleanUp.add(() => signal?.removeEventListener('abort', abort));
      fault.catch(reject);

      let silentSeconds = 0;
      cleanUp.add(tap.drawn$.subscribe(() => (silentSeconds = 0)));
      const timer = setInterval(() => {
        if (document.hidden || tap.mayUpdate?.() === false || ++silentSeconds < LONGEST_SILENCE_SECONDS) return;
        fail('The game is not calling director.update(). Keep its loop running.');
      }, 1000);
      cleanUp.add(() => clearInterval(timer));

      director.stop();
      void lent.get(tap)!().then((outcome) => {
        if (outcome === 'finished') resolve();
        else fail(`The cinematic was ${outcome} before its end. Leave it to play through, and do not dispose of it.`);
      });
    });
  } finally {
    cleanUp.unsubscribe();
  }
}
