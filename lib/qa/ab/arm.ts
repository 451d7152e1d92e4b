import { filter, first, Subscription, switchMap, timer } from 'rxjs';
import type { CaptureOptions } from '../capture/capture.js';
import { LONGEST_CAPTURE, Recording, type Stamped } from '../capture/recording.js';
import { type InjectedStall, injectStalls } from '../faults/stalls.js';
import { playThrough, type PlaythroughOptions } from '../loan.js';
import type { Tap } from '../tap.js';
import { recordTrace } from '../trace/recorder.js';
import type { Trace } from '../trace/trace.js';

/** One play, captured. */
export interface Arm {
  readonly video: Blob;
  readonly stamps: readonly Stamped[];
  readonly trace: Trace;
}

/** Two of them stand side by side, and are recorded while the game runs. */
const TALLEST = 360;
/** An encoder's first frames take longest, and the play is not to feel that. */
const RUN_IN_MS = 400;
/** How long the story is left at a wait, for the eye. */
export const WAIT_MS = 500;
/** Room for ten minutes on the fastest display. */
const MOST_FRAMES = 200_000;

export function startArm(tap: Tap, options: CaptureOptions): Promise<Recording> {
  return Recording.start(tap, options, TALLEST);
}

/** Plays a borrowed director through once under some stalls. Waits are released for it. */
export async function playArm(
  tap: Tap,
  name: 'sync' | 'bypass',
  stalls: readonly InjectedStall[],
  options: CaptureOptions & PlaythroughOptions,
): Promise<Arm> {
  const { director } = tap;
  const { timeline } = director;
  const { onProgress, reset, signal } = options;
  await reset?.();
  director.bypass = name === 'bypass';
  const recording = await startArm(tap, options);
  const cleanUp = new Subscription(() => recording.cancel());
  try {
    director.seek(0);
    await new Promise((resolve) => setTimeout(resolve, RUN_IN_MS));
    const recorder = recordTrace(director, { maxFrames: MOST_FRAMES });
    cleanUp.add(() => recorder.stop());

    const started = tap.updated$.pipe(first(({ state }) => state === 'playing'));
    const isPlaying = (): boolean => director.state === 'playing' || director.state === 'waiting';
    cleanUp.add(started.subscribe(() => cleanUp.add(injectStalls(stalls.values(), isPlaying))));
    const waited = director.wait$.pipe(switchMap((wait) => timer(WAIT_MS).pipe(filter(() => wait !== undefined))));
    cleanUp.add(waited.subscribe(() => director.release()));
    const work = `Playing in ${name}`;
    const running = timeline.runningTime(timeline.duration);
    cleanUp.add(
      tap.updated$.subscribe(({ pictureTime }) => onProgress?.(work, timeline.runningTime(pictureTime) / running)),
    );

    const cutShort = recording.video.then(() => {
      throw new Error(
        `The play took over ${LONGEST_CAPTURE / 60} minutes, which is the longest capture. Compare a shorter cinematic.`,
      );
    });
    await playThrough(tap, signal, cutShort);
    await new Promise((resolve) => requestAnimationFrame(resolve));
    return { video: await recording.stop(), stamps: recording.stamps, trace: recorder.save() };
  } finally {
    cleanUp.unsubscribe();
  }
}
