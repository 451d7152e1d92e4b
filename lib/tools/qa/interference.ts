/** How an A/B or an export notices that something else has moved the director that it has borrowed. */
import { Observable, Subscription } from 'rxjs';
import { isPageHidden, latestOf } from '../../runtime/index.js';
import type { Tap } from './tap.js';
import type { Call } from './trace/schema.js';

/** Ends a job that cannot go on. Its message is a clause, such as "the cinematic was paused". */
export class Interference extends Error {
  constructor(
    reason: string,
    /** Where the picture was. */
    readonly storyTime: number,
  ) {
    super(reason);
  }
}

export const DISPOSED = 'the director was disposed of';
export const MOVED = 'a seek moved the cinematic';
const PAUSED = 'the cinematic was paused';

/** Why a command spoils a play from start to end. Undefined for one that changes nothing about that play. */
export function reasonOfCall(call: Call, { director, isUpdating }: Tap): string | undefined {
  const { run, cue } = director.workings;
  const isPlaying = run !== undefined;
  const byCue = cue && `a handler of the cue "${cue.name}" moved the cinematic`;
  switch (call.name) {
    case 'pause':
      // A pause that a cue asks for is part of the cinematic, like a wait.
      return isPlaying && !cue ? PAUSED : undefined;
    case 'skip':
      return isPlaying ? 'the cinematic was skipped before its end' : undefined;
    case 'stop':
      return isPlaying ? 'the cinematic was stopped before its end' : undefined;
    case 'loop':
      return call.loop ? 'a loop was turned on' : undefined;
    case 'restore':
      return byCue ?? 'a restored save moved the cinematic';
    case 'seek':
      // A game may rewind when it sees that a play has finished.
      return isPlaying || (call.seconds !== 0 && !isUpdating) ? (byCue ?? MOVED) : undefined;
    // The speed and a hidden tab matter only to an A/B, which watches them itself.
    case 'setDilation':
    case 'hide':
    case 'show':
    case 'play':
    case 'resume':
    case 'release':
      return undefined;
  }
}

interface ExpectedState {
  readonly bypass: boolean;
  readonly isPausedByCue: boolean;
}

/** Emits a reason whenever the director is not as the job left it, whether or not a command was seen. */
export function watchState(tap: Tap, expected: () => ExpectedState): Observable<string> {
  const { director } = tap;
  const { timeline } = director;
  return new Observable((subscriber) => {
    const check = (): void => {
      const { bypass, isPausedByCue } = expected();
      if (director.bypass !== bypass) subscriber.next('the bypass was switched');
      // A timeline whose guessed lengths have been corrected is still the same cinematic.
      if (latestOf(director.timeline) !== latestOf(timeline)) subscriber.next('the timeline was replaced');
      if (director.state === 'paused' && !isPausedByCue && !isPageHidden()) subscriber.next(PAUSED);
    };
    const subscription = new Subscription();
    for (const event$ of [tap.updating$, tap.updated$] as Observable<unknown>[])
      subscription.add(event$.subscribe(check));
    return subscription;
  });
}
