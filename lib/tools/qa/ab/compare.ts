import { mixerOf } from '../../../audio/index.js';
import type { Timeline } from '../../../core/index.js';
import { type Director, followChoices } from '../../../runtime/index.js';
import { type CaptureOptions, LONGEST_CAPTURE, startRecording } from '../capture/record-live-video.js';
import { choicesOf, pathToEnd } from '../chosen-path.js';
import { deviceFacts } from '../trace/device-facts.js';
import { type InjectedStall, stallsFor } from '../faults/stalls.js';
import { jsonFile, toDataUrl, videoFile } from '../result-files.js';
import { runJob, type Job, type PlaythroughOptions } from '../playthrough-job.js';
import { monitorOf } from '../frame-monitor.js';
import { type Arm, type ArmName, playArm, MAX_ARM_HEIGHT, WAIT_MS } from './play-arm.js';
import { mismatchOf, watchOwnStalls, watchPage } from './interference-checks.js';
import { measureArm } from './measure-arm.js';
import { reportPage } from './report-page.js';
import type { AbInterference, AbReport, ArmReport } from './report-types.js';
import { verdictOf, voidVerdict } from './verdict.js';

/** Settings for {@link compareSync}. All are optional. */
export interface AbOptions extends CaptureOptions, PlaythroughOptions {
  /** A whole number that decides when the stalls come, and how long they are. By default, 1. */
  readonly seed?: number;
  /** Whether to inject stalls. True by default. */
  readonly stalls?: boolean;
}

/** What a comparison makes. */
export interface AbResult {
  /** The report, as `report.json` has it. */
  readonly report: AbReport;
  /**
   * `index.html`, `ab.webm` and `report.json`, then each arm's own video and trace. A void run has no `ab.webm`, and
   * only the arms that were played.
   */
  readonly files: readonly File[];
}

/** The recorded plays of an A/B. There are two unless there was interference. */
interface Plays {
  readonly arms: Partial<Record<ArmName, Arm>>;
  readonly interference: AbInterference | null;
}

const ARM_NAMES = ['sync', 'bypass'] as const;
const REPORT_VERSION = 1;
/** A larger video is not embedded in the report, which would be slow to open and too large for a bug tracker. */
const LARGEST_EMBEDDED_BYTES = 16e6;

/**
 * Plays a cinematic once in sync and once in bypass, under the same stalls, and makes a side-by-side video and a
 * report. The game's own loop does the drawing, so leave that running. If the game or the tester interferes, it
 * ends at once, and the verdict is `void`.
 *
 * @example
 * ```ts
 * const { report, files } = await compareSync(director);
 * console.log(report.verdict.headline, report.sync.maxDriftMs, report.bypass.maxDriftMs);
 * ```
 */
export async function compareSync(director: Director, options: AbOptions = {}): Promise<AbResult> {
  const monitor = monitorOf(director, 'compareSync');
  const { seed = 1, stalls: hasStalls = true } = options;
  if (!Number.isSafeInteger(seed)) throw new RangeError(`seed must be a whole number, but it is ${String(seed)}.`);
  const planned = pathToEnd(director.timeline, options);
  const choices = choicesOf(planned);
  const stalls = hasStalls ? stallsFor(seed, planned.timeline.runningTime(planned.timeline.duration)) : [];
  checkLength(planned.timeline, stalls);

  // A trial recording finds out whether recording works, before the game's own play is stopped.
  (await startRecording(monitor, options, MAX_ARM_HEIGHT)).cancel();
  const { arms, interference, timeline } = await runJob(monitor, options.signal, async (job) => ({
    ...(await playBoth(job, stalls, { ...options, choices })),
    timeline: director.timeline,
  }));
  options.signal?.throwIfAborted();

  // A disturbed (void) A/B is measured with no frames, so that nobody takes its numbers for a real result.
  const measure = (arm: Arm | undefined): ArmReport => ({
    ...(interference ? measureArm([], timeline) : measureArm(arm!.frames, timeline, stalls, choices)),
    ...(interference && { warnings: arm?.frames.flatMap(({ frame }) => frame.warnings ?? []) ?? [] }),
  });
  const [sync, bypass] = [measure(arms.sync), measure(arms.bypass)];
  const report: AbReport = {
    version: REPORT_VERSION,
    name: timeline.name ?? null,
    date: new Date().toISOString(),
    verdict: interference ? voidVerdict(interference, timeline) : verdictOf(sync, bypass),
    interference,
    choices,
    seed,
    stalls,
    device: deviceFacts(director),
    sync,
    bypass,
  };

  const joiner = interference ? undefined : await import('./side-by-side-video.js');
  const both = await joiner?.sideBySide(
    arms.sync!,
    arms.bypass!,
    followChoices(timeline, choices),
    stillTime(report),
    options,
  );
  const embedded = both && both.video.size <= LARGEST_EMBEDDED_BYTES ? await toDataUrl(both.video) : undefined;
  const page = reportPage(report, timeline, both && { still: both.still, video: embedded });
  const played = ARM_NAMES.filter((name) => arms[name]);
  const files = [
    new File([page], 'index.html', { type: 'text/html' }),
    ...(both ? [videoFile(both.video, 'ab.webm')] : []),
    jsonFile(report, 'report.json'),
    ...played.map((name) => videoFile(arms[name]!.video, `${name}.webm`)),
    ...played.map((name) => jsonFile(arms[name]!.trace, `${name}.trace.json`)),
  ];
  return { report, files };
}

async function playBoth(job: Job, stalls: readonly InjectedStall[], options: AbOptions): Promise<Plays> {
  const { director } = job;
  const arms: Plays['arms'] = {};
  let play: ArmName | null = 'sync';
  const onProgress = (share: number): void => {
    job.noteProgress();
    options.onProgress?.('Loading the sound', share);
  };
  job.allowsJumpsByCues = true;
  watchPage(job, options.mix);
  watchOwnStalls(job);
  try {
    // The files are loaded first, or else only the first arm would wait for them.
    const loading = mixerOf(director)?.preload(director.timeline, { signal: job.signal, onProgress });
    await job.waitForSound(Promise.resolve(loading));
    for (play of ARM_NAMES) {
      arms[play] = await playArm(job, play, stalls, options, arms.sync);
      if (job.interference) throw job.interference;
    }
    play = null;
    const mismatch = mismatchOf(arms.sync!.settings, arms.bypass!.settings);
    if (mismatch !== undefined) job.interfere(mismatch);
  } catch (error) {
    if (!job.interference) throw error;
  }
  const { interference } = job;
  return {
    arms,
    interference: interference ? { reason: interference.message, play, storyTime: interference.storyTime } : null,
  };
}

/** Throws if an arm may outlast a capture. Stalls make the bypass longer, and waits make both arms longer. */
function checkLength(timeline: Timeline, stalls: readonly InjectedStall[]): void {
  let longest = timeline.runningTime(timeline.duration);
  for (const { lengthMs } of stalls) longest += lengthMs / 1000;
  for (const { at, end } of timeline.waits)
    longest += WAIT_MS / 1000 + timeline.runningTime(end) - timeline.runningTime(at);
  if (longest > LONGEST_CAPTURE)
    throw new RangeError(
      `With its stalls and waits the cinematic may run for ${Math.round(longest)} s, and a capture holds ${LONGEST_CAPTURE} s. Compare a shorter one, or lower its "duration".`,
    );
}

/**
 * The video time of the report's still picture: just after the last cue that was not in a stall. If the bypass has
 * fallen behind, it has not shown that cue yet, so the two sides differ.
 */
function stillTime({ sync }: AbReport): number {
  const cue = sync.cues.filter(({ inStall }) => !inStall).at(-1);
  return cue ? cue.videoSeconds + 0.03 : 0.8 * (sync.drift.at(-1)?.[0] ?? 0);
}
