import { filter, first, switchMap, timer } from 'rxjs';
import { mixerOf } from '../../../audio/index.js';
import type { Director } from '../../../runtime/index.js';
import {
  type CaptureOptions,
  LONGEST_CAPTURE,
  type RecordedFrame,
  startRecording,
} from '../capture/record-live-video.js';
import { type InjectedStall, injectStalls } from '../faults/stalls.js';
import type { Job, PlaythroughOptions } from '../playthrough-job.js';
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

/** The default height limit in pixels. It is low because the video is encoded while the game runs. */
export const MAX_ARM_HEIGHT = 360;
/** An encoder's first frames take longest, so the recording starts this long before the play. */
const WARM_UP_MS = 400;
/** How long the story stays at a wait, so that a viewer sees it. */
export const WAIT_MS = 500;
/** The most frames in the trace, which is enough for ten minutes on the fastest display. */
const MOST_FRAMES = 200_000;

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
  stopCarriedSounds(director);
  const starting = startRecording(monitor, options, MAX_ARM_HEIGHT);
  const duringPlay = watchSettings(job, settings, earlier?.settings);
  let recorder: TraceRecorder | undefined;
  try {
    const recording = await job.wait(starting);
    job.command(() => director.seek(0));
    await job.wait(new Promise((resolve) => setTimeout(resolve, WARM_UP_MS)));
    recorder = recordTrace(director, { maxFrames: MOST_FRAMES });
    const isPlaying = (): boolean => director.state === 'playing' || director.state === 'waiting';
    const started$ = monitor.updated$.pipe(first(({ state }) => state === 'playing'));
    const waited$ = director.wait$.pipe(switchMap((wait) => timer(WAIT_MS).pipe(filter(() => wait !== undefined))));
    const showProgress = (): void => {
      const { path, pathTime } = monitor.shown;
      const { map, duration } = path.timeline;
      options.onProgress?.(`Playing in ${name}`, map.runningTime(pathTime) / map.runningTime(duration));
    };
    duringPlay.add(watchPicture(job, stalls, options.choices));
    duringPlay.add(started$.subscribe(() => duringPlay.add(injectStalls(stalls.values(), isPlaying))));
    duringPlay.add(waited$.subscribe(() => goOn(director)));
    duringPlay.add(monitor.updated$.subscribe(showProgress));

    const cutShort = recording.video.then(() => {
      throw new Error(
        `The play took over ${LONGEST_CAPTURE / 60} minutes, which is the longest capture. Compare a shorter cinematic.`,
      );
    });
    try {
      await job.playThrough(cutShort, options.choices).finally(() => duringPlay.unsubscribe());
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
    stopCarriedSounds(director);
    starting.then((recording) => recording.cancel()).catch(() => undefined);
  }
}

/** Stops what the cinematic's `carryOn` tracks have left playing. An arm would continue that instead of starting it. */
function stopCarriedSounds(director: Director): void {
  for (const { name, carryOn } of director.timeline.audio)
    if (carryOn) mixerOf(director)?.carriedSounds.get(name)?.stop();
}

/** Releases the present wait. That is a question only if a cue's handler has moved the story off its path. */
function goOn(director: Director): void {
  const { choices = [], default: preferred } = director.wait ?? {};
  const choice = choices.find(({ name }) => name === preferred) ?? choices[0];
  if (choice) director.choose(choice.name);
  else director.release();
}
