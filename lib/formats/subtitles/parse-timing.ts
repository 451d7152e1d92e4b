/** The line of a cue that has its times. */
export interface Timing {
  readonly start: number;
  readonly end: number;
  /** Whatever follows the times. */
  readonly settings: string;
  /** Whether a fraction has other than three digits, which players do not agree on. */
  readonly hasOddFraction: boolean;
}

const STRICT_TIME = String.raw`()(?:(\d+):)?([0-5]\d):([0-5]\d)\.(\d{3})(?!\d)`;
const STRICT = new RegExp(String.raw`^[ \t\f]*${STRICT_TIME}[ \t\f]*-->[ \t\f]*${STRICT_TIME}(.*)$`, 's');

/**
 * Also accepts a colon before the milliseconds, since three digits cannot be a frame number. It accepts 60 seconds too,
 * which careless rounding produces.
 */
const LOOSE_TIME = String.raw`(-?)(?:(\d{1,9}): ?)?(\d{1,3}): ?([0-5]?\d|60)(?:(?:[,.،] ?|:(?=\d{3}))(\d{1,9}))?`;
/** Word processors turn the arrow's hyphens into dashes. */
const ARROW = '(?:[-–—][-–— ]{0,3}(?:>{1,2}|&gt;)|→)';
const LOOSE = new RegExp(String.raw`^(?:\d{1,9}\s+)?${LOOSE_TIME}\s*${ARROW}\s*${LOOSE_TIME}(\s.*)?$`, 's');
const HAS_ARROW = new RegExp(ARROW);
const FULL_TIME = /\d:\d\d:\d\d|\d:\d\d[,.]\d{3}/;

/** Parses times as the WebVTT standard defines them. */
export function parseStrictTiming(line: string): Timing | undefined {
  return toTiming(STRICT.exec(line));
}

/** Parses times as people and their tools write them. */
export function parseLooseTiming(line: string): Timing | undefined {
  // A line such as "10:30 -> 11:00" is dialogue.
  if (!line.includes('-->') && !FULL_TIME.test(line)) return undefined;
  return toTiming(LOOSE.exec(line.trim()));
}

/** Whether a line is meant to have a cue's times, even if they cannot be read. */
export function looksLikeTiming(line: string): boolean {
  if (!line.includes(':')) return false;
  if (/^\s*\d+:\d\d:\d\d[,.]\d+\W{1,9}\d+:\d\d:\d\d[,.]\d+\s*$/.test(line)) return true;
  if (!HAS_ARROW.test(line)) return false;
  return /^\s*-?\d+:\d\d:\d|\d:\d\d:\d\d[,.]\d/.test(line) || parseLooseTiming(line) !== undefined;
}

function toTiming(match: readonly (string | undefined)[] | null): Timing | undefined {
  if (!match) return undefined;
  return {
    start: toSeconds(match.slice(1, 6)),
    end: toSeconds(match.slice(6, 11)),
    settings: match[11]?.trim() ?? '',
    hasOddFraction: [match[5], match[10]].some((digits = '') => digits.length !== 3 && Number(digits) !== 0),
  };
}

function toSeconds([sign, hours = '0', minutes, seconds, digits = '0']: readonly (string | undefined)[]): number {
  // Some tools round 999.5 ms up to ",1000" without adding one to the seconds.
  const fraction = digits === '1000' ? 1 : Number(`0.${digits}`);
  const total = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds) + fraction;
  return sign ? -total : total;
}
