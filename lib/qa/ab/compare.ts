import { mixerOf } from '../../audio/mixer-of.js';
import type { Director } from '../../director/director.js';
import type { Timeline } from '../../timeline/timeline.js';
import { type CaptureOptions, captureWarnings } from '../capture/capture.js';
import { LONGEST_CAPTURE } from '../capture/recording.js';
import { toDataUrl } from '../data-url.js';
import { deviceFacts } from '../device-facts.js';
import { type InjectedStall, stallsFor } from '../faults/stalls.js';
import { jsonFile, videoFile } from '../files.js';
import { borrow, type PlaythroughOptions } from '../loan.js';
import { tapOf } from '../tap.js';
import { alignToSound } from './align.js';
import { type Arm, playArm, startArm, WAIT_MS } from './arm.js';
import { measureArm } from './measure.js';
import { reportPage } from './report-page.js';
import type { AbReport, ArmReport } from './report.js';
import type { Side } from './side-by-side.js';
import { verdictOf } from './verdict.js';

/** Settings for {@link compareSync}. All are optional. */
export interface AbOptions extends CaptureOptions, PlaythroughOptions {
  /** A whole number that decides when the stalls come, and how long they are. By default, 1. */
  readonly seed?: number;
  /** Whether to inject any. True by default. */
  readonly stalls?: boolean;
}

/** What a comparison makes. */
export interface AbResult {
  /** As `report.json` has it. */
  readonly report: AbReport;
  /** `index.html`, `ab.webm` and `report.json`; then each arm's own video and trace. */
  readonly files: readonly File[];
}

const REPORT_VERSION = 1;
/** A page that is much larger is slow to open, and more than a bug tracker takes. */
const LARGEST_EMBEDDED_BYTES = 16e6;

/**
 * Plays a cinematic once in sync and once in bypass, under the same stalls, and makes a side-by-side video and a
 * report. The game's own loop does the drawing, so leave that running.
 *
 * @example
 * ```ts
 * const { report, files } = await compareSync(director);
 * console.log(report.verdict.headline, report.sync.maxDriftMs, report.bypass.maxDriftMs);
 * ```
 */
export async function compareSync(director: Director, options: AbOptions = {}): Promise<AbResult> {
  const tap = tapOf(director, 'compareSync');
  const { timeline } = director;
  const { seed = 1, stalls: hasStalls = true, signal, onProgress } = options;
  if (!Number.isSafeInteger(seed)) throw new RangeError(`seed must be a whole number, but it is ${String(seed)}.`);
  const stalls = hasStalls ? stallsFor(seed, timeline.runningTime(timeline.duration)) : [];
  checkLength(timeline, stalls);

  // Whatever keeps it from recording is found before the game's own play is stopped.
  (await startArm(tap, options)).cancel();
  const [sync, bypass] = await borrow(tap, async () => {
    // Or the first arm alone would wait for the files.
    await mixerOf(director)?.preload(timeline, {
      signal,
      onProgress: (share) => onProgress?.('Loading the sound', share),
    });
    return [await playArm(tap, 'sync', stalls, options), await playArm(tap, 'bypass', stalls, options)];
  });

  const measure = ({ stamps }: Arm): ArmReport => {
    const arm = measureArm(stamps, timeline, stalls);
    return { ...arm, warnings: [...captureWarnings(director, options), ...arm.warnings] };
  };
  const arms = { sync: measure(sync), bypass: measure(bypass) };
  const report: AbReport = {
    version: REPORT_VERSION,
    name: timeline.name ?? null,
    date: new Date().toISOString(),
    verdict: verdictOf(arms.sync, arms.bypass),
    seed,
    stalls,
    device: deviceFacts(director),
    ...arms,
  };

  const { sideBySide } = await import('./side-by-side.js');
  const ownTimes = sync.stamps.map(({ seconds }) => seconds);
  const aligned = alignToSound(sync.stamps, bypass.stamps, timeline);
  const side = ({ video, stamps }: Arm, times: number[]): Side => ({
    video,
    times: times.filter((_, index) => stamps[index]!.isKept),
  });
  const { video, still } = await sideBySide(
    [side(sync, ownTimes), side(bypass, aligned)],
    tellingMoment(report),
    options,
  );
  const embedded = video.size <= LARGEST_EMBEDDED_BYTES ? await toDataUrl(video) : undefined;

  const files = [
    new File([reportPage(report, timeline, { still, video: embedded })], 'index.html', { type: 'text/html' }),
    videoFile(video, 'ab.webm'),
    jsonFile(report, 'report.json'),
    videoFile(sync.video, 'sync.webm'),
    videoFile(bypass.video, 'bypass.webm'),
    jsonFile(sync.trace, 'sync.trace.json'),
    jsonFile(bypass.trace, 'bypass.trace.json'),
  ];
  return { report, files };
}

/** The bypass loses time to the stalls, and both arms to the waits. */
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

/** Just after the last cue that no stall hid, which a bypass that has drifted has yet to show; or else late on. */
function tellingMoment({ sync }: AbReport): number {
  const cue = sync.cues.filter(({ inStall }) => !inStall).at(-1);
  return cue ? cue.videoSeconds + 0.03 : 0.8 * (sync.drift.at(-1)?.[0] ?? 0);
}
