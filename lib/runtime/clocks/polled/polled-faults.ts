import { FALLS_BACK, type Warning, type WarningCode } from '../../../core/index.js';
import type { PlaybackStatus } from '../clock-source.js';

/** A stall is left to the follower, which holds for a short one. */
const STATUS_OF: Partial<Record<WarningCode, PlaybackStatus>> = {
  'audio-stalled': 'open',
  'audio-timeout': 'pending',
  'fetch-failed': 'lost',
  'decode-failed': 'lost',
  'audio-unavailable': 'lost',
  'audio-ended': 'lost',
  'bad-dilation': 'lost',
};

export const LOADING: Warning = {
  code: 'audio-timeout',
  message: `The sound has not loaded in time, ${FALLS_BACK}. The sound joins when it has.`,
};
export const ENDED: Warning = {
  code: 'audio-ended',
  message: `The sound is shorter than the timeline, ${FALLS_BACK} past its end. Pad it with silence, or shorten the timeline.`,
};
export const JUMPED_BACK: Warning = {
  code: 'audio-stalled',
  message:
    "The audio engine's position jumped back by itself, so it is moved to the picture. To go back, call director.seek().",
};
export const NOT_LOOPED: Warning = {
  code: 'not-looped',
  message:
    'The sound plays on past the end of the loop, while the picture repeats. Give polledClock a "seek", or have the engine repeat the same range.',
};

/** What an engine's fault means for the picture. */
export function statusOf(fault: Warning | undefined): PlaybackStatus {
  return fault ? (STATUS_OF[fault.code] ?? 'failed') : 'open';
}
