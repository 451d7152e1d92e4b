/** How the overlay, the burnt-in text and the report all write a time, a drift and a mode. */
import { formatTimecode, frameRate, type Timeline } from '../../core/index.js';
import type { Driver } from '../../runtime/index.js';
import type { Grade } from './drift-limits.js';

export const DEFAULT_FPS = 60;

export const MODES: Readonly<Record<Driver, string>> = { audio: 'SYNC', fallback: 'FALLBACK', bypass: 'BYPASS' };

export const DRIVER_GRADES: Readonly<Record<Driver, Grade>> = { audio: 'good', fallback: 'notice', bypass: 'bad' };

export function timecodeOf(storyTime: number, { fps = DEFAULT_FPS }: Pick<Timeline, 'fps'>): string {
  return formatTimecode(storyTime, frameRate(fps));
}

/** Formats milliseconds with their sign: `+12 ms`, `−480 ms`. */
export function signedMs(ms: number | undefined): string {
  if (ms === undefined) return '–';
  const whole = Math.round(ms);
  return `${whole > 0 ? '+' : whole < 0 ? '−' : ''}${Math.abs(whole)} ms`;
}
