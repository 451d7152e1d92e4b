import type { Timeline } from '../../../core/index.js';
import { isFileWarning } from '../trace/warning-kinds.js';
import { timecodeOf } from '../display-text.js';
import type { AbInterference, AbVerdict, ArmReport } from './report-types.js';

const ms = (value: number): string => `${Math.max(1, Math.round(Math.abs(value)))} ms`;
const MOST_SLOW_FRAMES = 0.05;

export function verdictOf(sync: ArmReport, bypass: ArmReport): AbVerdict {
  const [fallback] = sync.fallbacks;
  const badFile = sync.warnings.find(isFileWarning);
  if (sync.maxDriftMs === null) {
    const text = `The picture ran on frame time in both plays, so they say nothing about sync. ${fallback?.cause ?? ''}`;
    return { kind: 'no-sound', headline: 'There was no sound to follow.', text: text.trim() };
  }

  const measured = `In sync, the picture stayed within ${ms(sync.maxDriftMs)} of the sound. ${describeBypass(bypass)}`;
  if (fallback) {
    const text = `From ${fallback.from} s to ${fallback.to} s the picture ran on frame time. ${fallback.cause} ${measured}`;
    return { kind: 'fallback', headline: 'The sound was lost: look at the audio, not at the timeline.', text };
  }
  if (badFile) {
    const headline = 'An audio file did not play: the fault is in the assets.';
    return { kind: 'fallback', headline, text: `${badFile.message} ${measured}` };
  }
  const heard = sync.drift.filter(([, , driftMs]) => driftMs !== null).length;
  const outside = Math.round((1 - sync.shareWithinR37!) * heard);
  if (outside > sync.slowFrames) {
    const text = `In sync, ${outside} of ${heard} frames fell outside EBU R37, and the worst was off by ${ms(sync.maxDriftMs)}. ${describeBypass(bypass)} Send sync.trace.json to a programmer.`;
    return { kind: 'drifts', headline: 'The sync slipped: the fault is in the clock or the device.', text };
  }
  const slow = `${sync.slowFrames} of ${heard} frames were posed rightly, but drawn too late for EBU R37.`;
  if (sync.slowFrames > MOST_SLOW_FRAMES * heard) {
    const text = `${measured} ${slow} Try a faster machine or a smaller picture; if every frame is late alike, raise displayLead.`;
    return { kind: 'slow', headline: 'The game draws too slowly: its frames reach the screen late.', text };
  }
  const text = `${measured} ${sync.slowFrames > 0 ? `${slow} ` : ''}What looks mistimed on the left of the video is timed that way in the document, the animation or the recording. What looks mistimed only on the right is the drift that the sync removes.`;
  return { kind: 'holds', headline: 'The sync holds: anything still mistimed is in the assets.', text };
}

export function voidVerdict({ reason, play, storyTime }: AbInterference, timeline: Timeline): AbVerdict {
  const when = play === null ? '' : `That was at ${timecodeOf(storyTime, timeline)}, in the ${play} play. `;
  const text = `${when}This run says nothing about sync. Run it again, and leave the game running, visible and untouched until it ends.`;
  return { kind: 'void', headline: `The A/B is void: ${reason}.`, text };
}

function describeBypass({ maxDriftMs, endDriftMs, shareWithinR37 }: ArmReport): string {
  if (maxDriftMs === null || endDriftMs === null) return 'In bypass, nothing was heard.';
  if (shareWithinR37 === 1) return `In bypass it stayed within ${ms(maxDriftMs)}.`;
  const end = Math.abs(endDriftMs) < 1 ? 'in step' : `${ms(endDriftMs)} ${endDriftMs < 0 ? 'late' : 'early'}`;
  return `In bypass it drifted by up to ${ms(maxDriftMs)}, and ended ${end}.`;
}
