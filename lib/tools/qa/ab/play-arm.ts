import { filter, first, Subscription, switchMap, timer } from 'rxjs';
import { type CaptureOptions, LONGEST_CAPTURE, Recording, type RecordedFrame } from '../capture/capture.js';
import { type InjectedStall, injectStalls } from '../faults/stalls.js';
import type { Job, PlaythroughOptions } from '../playthrough-job.js';
import type { FrameMonitor } from '../frame-monitor.js';
import { recordTrace, type TraceRecorder } from '../trace/recorder.js';
import type { Trace } from '../trace/trace-types.js';
import { type PlaySettings, watchPicture, watchSettings } from './interference-checks.js';

export type ArmName = 'sync' | 'bypass';

/** An arm is one of the two plays of an A/B. This is what was recorded of it. */
export interface Arm {
  readonly video: Blob;
  readonly frames: readonly RecordedFrame[];
  readonly trace: Trace;
  readonly settings: PlaySettings;
}

/**
 * The default height limit in pixels. It is low because two videos stand side by side, and are encoded while the game
 * runs.
 */
const TALLEST = 360;
/** An encoder's first frames take longest, so the recording starts this long before the play. */
const WARM_UP_MS = 400;
/** How long the story stays at a wait, so that a viewer sees it. */
export const WAIT_MS = 500;
/** Room for ten minutes on the fastest display. */
const MOST_FRAMES = 200_000;

export function startArm(monitor: FrameMonitor, options: CaptureOptions): Promise<Recording> {
  return Recording.start(monitor, options, TALLEST);
}

/**
 * Plays and records one arm under some stalls, and releases its waits. After an interference it returns what had been
 * captured by then, or rejects if nothing had. `earlier` is the arm before, if there was one.
 */
export async function playArm(
  job: Job,
  name: ArmName,
  stalls: readonly InjectedStall[],
  options: CaptureOptions & PlaythroughOptions,
  earlier: Arm | undefined,
): Promise<Arm> {
  const { monitor, director } = job;
  const settings: PlaySettings = { first: undefined, scripted: new Set() };
  await job.prepare(options.reset, name === 'bypass');
  const starting = startArm(monitor, options);
  const duringPlay = watchSettings(job, settings, earlier?.settings);
  let recorder: TraceRecorder | undefined;
  try {
    const recording = await job.wait(starting);
    job.command(() => director.seek(0));
    await job.wait(new Promise((resolve) => setTimeout(resolve, WARM_UP_MS)));
    recorder = recordTrace(director, { maxFrames: MOST_FRAMES });
    duringPlay.add(drive(job, `Playing in ${name}`, stalls, options));

    const cutShort = recording.video.then(() => {
      throw new Error(
        `The play took over ${LONGEST_CAPTURE / 60} minutes, which is the longest capture. Compare a shorter cinematic.`,
      );
    });
    try {
      await job.playThrough(cutShort).finally(() => duringPlay.unsubscribe());
      // The last frame has yet to be drawn.
      await job.wait(new Promise((resolve) => requestAnimationFrame(resolve)));
    } catch (error) {
      if (!job.interference) throw error;
    }
    recorder.stop();
    return { video: await recording.stop(), frames: recording.frames, trace: recorder.save(), settings };
  } finally {
    duringPlay.unsubscribe();
    recorder?.stop();
    starting.then((recording) => recording.cancel()).catch(() => undefined);
  }
}

/** Injects the stalls, releases the waits and reports progress, until the subscription ends. */
function drive(
  job: Job,
  work: string,
  stalls: readonly InjectedStall[],
  { onProgress }: PlaythroughOptions,
): Subscription {
  const { monitor, director } = job;
  const { timeline } = director;
  const subscription = new Subscription();
  subscription.add(watchPicture(job, stalls));
  const started = monitor.updated$.pipe(first(({ state }) => state === 'playing'));
  const isPlaying = (): boolean => director.state === 'playing' || director.state === 'waiting';
  subscription.add(started.subscribe(() => subscription.add(injectStalls(stalls.values(), isPlaying))));
  const waited = director.wait$.pipe(switchMap((wait) => timer(WAIT_MS).pipe(filter(() => wait !== undefined))));
  subscription.add(waited.subscribe(() => director.release()));
  const running = timeline.runningTime(timeline.duration);
  subscription.add(
    monitor.updated$.subscribe(({ pictureTime }) => onProgress?.(work, timeline.runningTime(pictureTime) / running)),
  );
  return subscription;
}
