import type { TraceFrame } from './trace/trace-types.js';

/** A frame that is later than this is overdue. The limit allows one missed refresh at 60 Hz. */
const OVERDUE_MS = 25;
/** A gap between two frames is a stall if it is longer than both of these. */
const STALL = { ms: 45, usualFrames: 2.5 };

/** Given the gaps between the frames of a play, returns the usual gap and the longest that is not a stall. */
export function frameGapLimits(gapsMs: readonly number[]): { readonly usualMs: number; readonly longestMs: number } {
  const usualMs = [...gapsMs].sort((a, b) => a - b)[gapsMs.length >> 1] ?? 0;
  return { usualMs, longestMs: Math.max(STALL.ms, STALL.usualFrames * usualMs) };
}

/**
 * Whether a frame reached the screen well after it was meant to. If a stall is the cause, the frame is called held.
 * Chromium gives the first frame after a stall a timestamp from before the stall, so no clock can pose it correctly.
 */
export function isOverdue({ overdueMs = 0 }: TraceFrame): boolean {
  return overdueMs > OVERDUE_MS;
}
