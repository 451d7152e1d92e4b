/**
 * Converts between times and their text in the clock and the inspector. A number with no unit is in seconds if the
 * ruler shows seconds, and otherwise in frames.
 */
import { isRelative } from '../../../../compiler/index.js';
import {
  exactNumber,
  framesOfSeconds,
  isAbsolute,
  isRecord,
  parseTime,
  secondsOfFrames,
} from '../../../../core/index.js';
import type { Shape } from '../../document/schema-shapes.js';
import { isOnFrame, isWholeMilliseconds } from '../../document/format-time.js';
import type { Times } from '../../document/read-and-write-times.js';
import { timeText } from '../../timeline/labels.js';
import type { Ruler } from '../../timeline/zoom-and-scroll.js';
import { textOfValue, valueOfText } from './value-text.js';

const TYPED_TIME = /^(?:(\d+):)?(\d*[.,]?\d+|\d+\.)\s*(ms|s|f)?$/i;

/** Whether a field holds a time. Any field that takes both numbers and strings does, except `value` and `note`. */
export function isTimeField({ types }: Shape, name: string): boolean {
  return types.has('number') && types.has('string') && name !== 'value' && name !== 'note';
}

export function bareUnitOf({ unit }: Ruler): 'frames' | 'seconds' {
  return unit === 'seconds' ? 'seconds' : 'frames';
}

/** The story time for a text that is typed into the clock. */
export function timeOfText(text: string, ruler: Ruler): number | undefined {
  return ruler.times.read(writtenTime(text, ruler));
}

/** The document's value for a text that is typed into a field for a time, or for the two times of a ramp. */
export function timeValueOfText(text: string, shape: Shape, isRequired: boolean, ruler: Ruler): unknown {
  const trimmed = text.trim();
  const isList = shape.types.has('array') && trimmed.includes(',');
  if (trimmed === '' || trimmed.startsWith('{')) return valueOfText(text, shape, isRequired);
  if (!isList) return writtenTime(trimmed, ruler);
  const parts = trimmed.replace(/[[\]"]/g, '').split(',');
  return parts.map((part) => writtenTime(part, ruler));
}

/** The text that a field shows for a time. It is in the ruler's unit if that is exact, and otherwise in seconds. */
export function textOfTime(value: unknown, ruler: Ruler): string {
  const { unit, times } = ruler;
  if (Array.isArray(value)) return value.map((part) => textOfTime(part, ruler)).join(', ');
  const seconds = isRelative(value) || isRecord(value) ? undefined : times.read(value);
  if (seconds === undefined) return textOfValue(value);
  const isInFrames = unit !== 'seconds' && isOnFrame(seconds, times.rate);
  return isInFrames ? timeText(seconds, ruler) : `${Number(seconds.toFixed(6))} s`;
}

/** The note under a field, which gives the time in seconds and frames, and the unit of a bare number. */
export function explainTime(value: unknown, ruler: Ruler): string {
  const { times } = ruler;
  const seconds = isRecord(value) ? undefined : times.read(value);
  // A relative time is stored as it is typed, so the ruler's unit does not apply to its offset.
  const isOffsetInOtherUnit = isRelative(value) && bareUnitOf(ruler) === 'frames';
  const rule = isOffsetInOtherUnit
    ? 'An offset is in seconds, or in frames with "f".'
    : `Numbers are ${bareUnitOf(ruler)}.`;
  if (seconds === undefined) return rule;
  return `${Number(seconds.toFixed(3))} s, ${Number(framesOfSeconds(seconds, times.rate).toFixed(2))}f. ${rule}`;
}

/** Converts a typed time to the document's form. Other text is returned as it is, for the compiler to check. */
function writtenTime(typed: string, ruler: Ruler): number | string {
  const { times } = ruler;
  const text = typed.trim();
  const [, minutes, digits, suffix] = TYPED_TIME.exec(text) ?? [];
  if (digits === undefined) return times.hasFps ? text : inSeconds(text, times);
  const unit = suffix?.toLowerCase() ?? (minutes === undefined && bareUnitOf(ruler) === 'frames' ? 'f' : 's');
  const amount = Number(digits.replace(',', '.'));
  const rest = unit === 'f' ? secondsOfFrames(amount, times.rate) : unit === 'ms' ? amount / 1000 : amount;
  const seconds = 60 * Number(minutes ?? 0) + rest;
  if (unit !== 'f' && isWholeMilliseconds(seconds)) return exactNumber(seconds);
  return times.write(times.withoutRounding(seconds));
}

/** Converts frames and timecode to seconds, for a document that has no "fps" and so cannot hold them. */
function inSeconds(text: string, times: Times): number | string {
  const { reference, offset = '' } = times.anchorOf(text) ?? {};
  const counted = reference === undefined ? text : offset.slice(1);
  const parsed = isAbsolute(counted) ? parseTime(counted, times.rate) : undefined;
  if (!parsed || 'fix' in parsed) return text;
  const seconds = exactNumber(parsed.seconds);
  return reference === undefined ? seconds : times.join(reference, `${offset[0]!}${seconds}`);
}
