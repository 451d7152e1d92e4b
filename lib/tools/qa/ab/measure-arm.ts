import { EPSILON, type Timeline } from '../../../core/index.js';
import { wholePath } from '../../../runtime/index.js';
import { EBU_R37, isWithin } from '../drift-limits.js';
import type { RecordedFrame } from '../capture/record-live-video.js';
import type { InjectedStall } from '../faults/stalls.js';
import { isOverdue, frameGapLimits } from '../stalled-frames.js';
import type { TraceFrame } from '../trace/trace-types.js';
import { isSoundWarning } from '../trace/warning-kinds.js';
import type { AbFallback, AbLateness, ArmReport } from './report-types.js';

/**
 * If the game's own stalls delay more than this share of its frames, the game is just slow. Those frames then count
 * towards the drift, instead of being set aside as held frames.
 */
const MOST_OWN_STALLS = 0.05;

const round = (value: number, places = 1): number => Number(value.toFixed(places));
const orNull = (ms: number | undefined): number | null => (ms === undefined ? null : round(ms));

/** Sums up the frames of one play. */
export function measureArm(
  frames: readonly RecordedFrame[],
  timeline: Timeline,
  injected: readonly InjectedStall[] = [],
  choices: readonly string[] = [],
): ArmReport {
  const start = frames.findIndex(({ frame }) => frame.commands?.some(({ call }) => call.name === 'play'));
  const end = frames.findIndex(({ frame }, index) => index >= start && frame.state === 'finished');
  const played = frames.slice(start, end < 0 ? undefined : end + 1);
  const gaps = played.map(({ seconds }, index) => seconds - (played[index - 1]?.seconds ?? seconds));
  const { usualMs, longestMs } = frameGapLimits(gaps.map((gap) => gap * 1000));
  const longest = longestMs / 1000;
  const caught = findHeldFrames(played, injected, (index) => gaps[index]! > longest);
  const isHeld = (recorded: RecordedFrame): boolean => caught.has(recorded);
  // A held frame is out of date when it is shown, so the cues that fell due during the stall come with the next frame.
  const followsStall = (index: number): boolean =>
    gaps[index]! > longest || isHeld(played[index]!) || (index > 0 && isHeld(played[index - 1]!));

  const latenessAt = (index: number, name: string, at: number, pastMs: number): AbLateness => {
    const { frame, seconds } = played[index]!;
    const lateMs = frame.driftMs === undefined ? undefined : pastMs - frame.driftMs;
    const inStall = followsStall(index);
    return {
      name,
      at,
      lateMs: orNull(lateMs),
      driftMs: orNull(frame.driftMs),
      videoSeconds: round(seconds, 3),
      inStall,
    };
  };
  let reached = played.findIndex(({ frame }) => frame.state !== 'loading');
  const path = wholePath(timeline, choices);
  const { map } = path.timeline;
  const shownIn = ({ pathTime, pictureTime }: TraceFrame): number => pathTime ?? pictureTime;
  const lines = path.timeline.lines.flatMap((line) => {
    const { text, at } = path.original(line);
    while (played[reached] && shownIn(played[reached]!.frame) + EPSILON < line.at) reached++;
    const frame = played[reached]?.frame;
    if (!frame || jumpsPast(played[reached - 1]?.frame, at)) return [];
    const past = (map.runningTime(shownIn(frame)) - map.runningTime(line.at)) * (frame.answer?.liveDilation ?? 1);
    return latenessAt(reached, text, at, past * 1000);
  });

  // In a wait the story stands still, and has no drift.
  const moving = played.filter(({ frame }) => frame.state === 'playing' || frame.state === 'finished');
  const [held, free] = [moving.filter(isHeld), moving.filter((recorded) => !isHeld(recorded))];
  const drifts = driftsOf(free);
  return {
    maxDriftMs: largestDrift(drifts),
    endDriftMs: orNull(drifts.at(-1)),
    shareWithinR37: drifts.length === 0 ? null : drifts.filter((ms) => isWithin(EBU_R37, ms)).length / drifts.length,
    frames: played.length,
    frameMs: round(usualMs),
    slowFrames: free.filter(isOnlySlow).length,
    droppedFrames: played.filter(({ isKept }) => !isKept).length,
    heldFrames: { count: held.length, maxDriftMs: largestDrift(driftsOf(held)) },
    stalls: played.flatMap(({ seconds }, index) =>
      gaps[index]! > longest ? [[round(seconds - gaps[index]!, 3), round(seconds, 3)] as const] : [],
    ),
    cues: played.flatMap(({ frame: { cues = [] } }, index) =>
      cues.map(({ name, at, lateMs }) => latenessAt(index, name, at, lateMs)),
    ),
    lines,
    fallbacks: fallbacksIn(played),
    warnings: played.flatMap(({ frame }) => frame.warnings ?? []),
    drift: free.map(({ frame, seconds }) => [round(seconds, 3), round(frame.pictureTime, 4), orNull(frame.driftMs)]),
  };
}

/**
 * Finds the held frames: those that reached the screen late because of a stall. `followsGap` says whether the frame at
 * an index came after an unusually long gap.
 */
function findHeldFrames(
  played: readonly RecordedFrame[],
  injected: readonly InjectedStall[],
  followsGap: (index: number) => boolean,
): Set<RecordedFrame> {
  const startMs = played.find(({ frame }) => frame.state === 'playing')?.frame.pageMs ?? 0;
  const metInjected = ({ frame: { pageMs, overdueMs = 0 } }: RecordedFrame): boolean =>
    injected.some(({ atMs, lengthMs }) => {
      const shownMs = pageMs + overdueMs - startMs;
      return pageMs - startMs < atMs + lengthMs && shownMs > atMs;
    });
  const forced = played.filter((recorded) => isOverdue(recorded.frame) && metInjected(recorded));
  const own = played.filter(
    (recorded, index) => isOverdue(recorded.frame) && followsGap(index) && !metInjected(recorded),
  );
  return new Set([...forced, ...(own.length > Math.max(1, MOST_OWN_STALLS * played.length) ? [] : own)]);
}

/** Whether the handlers of a frame moved the story to after a time. A line that is jumped over is never shown. */
function jumpsPast(frame: TraceFrame | undefined, storyTime: number): boolean {
  const targets = (frame?.commands ?? []).flatMap(({ call, when }) => {
    if (when === 'before') return [];
    return call.name === 'seek' ? call.seconds : call.name === 'restore' ? call.snapshot.storyTime : [];
  });
  return (targets.at(-1) ?? 0) > storyTime + EPSILON;
}

/** Whether a frame is outside EBU R37, and would have been inside had it been drawn in time. */
function isOnlySlow({ frame: { driftMs, overdueMs = 0 } }: RecordedFrame): boolean {
  return driftMs !== undefined && !isWithin(EBU_R37, driftMs) && isWithin(EBU_R37, driftMs + overdueMs);
}

function driftsOf(frames: readonly RecordedFrame[]): number[] {
  return frames.flatMap(({ frame }) => frame.driftMs ?? []);
}

function largestDrift(drifts: readonly number[]): number | null {
  return drifts.length === 0 ? null : round(drifts.reduce((most, ms) => Math.max(most, Math.abs(ms)), 0));
}

/**
 * Lists the parts that were played on frame time, each with its cause. A play gives each warning only once, so a part
 * with no warning of its own takes the cause of the part before.
 */
function fallbacksIn(played: readonly RecordedFrame[]): AbFallback[] {
  const fallbacks: AbFallback[] = [];
  let cause = 'The director has no audio source.';
  played.forEach(({ frame }, index) => {
    cause = frame.warnings?.filter(isSoundWarning).at(-1)?.message ?? cause;
    if (frame.driver !== 'fallback') return;
    const before = played[index - 1]?.frame;
    const open = before?.driver === 'fallback' ? fallbacks.pop()! : { from: round(before?.pictureTime ?? 0, 3), cause };
    fallbacks.push({ ...open, to: round(frame.pictureTime, 3) });
  });
  return fallbacks;
}
