/**
 * Times as they are typed and shown, in the clock and in the inspector alike. A bare number is in the unit of the
 * ruler: seconds if that shows seconds, and otherwise frames.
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
import type { Shape } from '../../document/schemas.js';
import { isOnFrame, isWholeMilliseconds } from '../../document/time-forms.js';
import type { Times } from '../../document/times.js';
import type { Unit } from '../../timeline/view.js';
import { timeText } from '../../timeline/labels.js';
import { textOfValue, valueOfText } from './value-text.js';

/** How the ruler measures time. */
export interface Ruler {
  readonly unit: Unit;
  readonly times: Times;
}

const TYPED_TIME = /^(?:(\d+):)?(\d*[.,]?\d+|\d+\.)\s*(ms|s|f)?$/i;

/** A key's value and a note's pitch also take a number or a text. */
export function isTimeField({ types }: Shape, name: string): boolean {
  return types.has('number') && types.has('string') && name !== 'value' && name !== 'note';
}

export function bareUnitOf({ unit }: Ruler): 'frames' | 'seconds' {
  return unit === 'seconds' ? 'seconds' : 'frames';
}

/** The story seconds that a text typed into the clock stands for. */
export function timeOfText(text: string, ruler: Ruler): number | undefined {
  return ruler.times.read(writtenTime(text, ruler));
}

/** What the document gets for a text typed into a field that holds a time, or two for a ramp. */
export function timeValueOfText(text: string, shape: Shape, isRequired: boolean, ruler: Ruler): unknown {
  const trimmed = text.trim();
  const isList = shape.types.has('array') && trimmed.includes(',');
  if (trimmed === '' || trimmed.startsWith('{')) return valueOfText(text, shape, isRequired);
  if (!isList) return writtenTime(trimmed, ruler);
  const parts = trimmed.replace(/[[\]"]/g, '').split(',');
  return parts.map((part) => writtenTime(part, ruler));
}

/** A time of the document as a field shows it: with its unit, which is the ruler's wherever that is exact. */
export function textOfTime(value: unknown, ruler: Ruler): string {
  const { unit, times } = ruler;
  if (Array.isArray(value)) return value.map((part) => textOfTime(part, ruler)).join(', ');
  const seconds = isRelative(value) || isRecord(value) ? undefined : times.read(value);
  if (seconds === undefined) return textOfValue(value);
  const isInFrames = unit !== 'seconds' && isOnFrame(seconds, times.rate);
  return isInFrames ? timeText(seconds, unit, times) : `${Number(seconds.toFixed(6))} s`;
}

/** The note under a field: what its time comes to, and what a bare number means there. */
export function explainTime(value: unknown, ruler: Ruler): string {
  const { times } = ruler;
  const seconds = isRecord(value) ? undefined : times.read(value);
  // A relative time is kept as the document has it, so the ruler's unit does not apply to its offset.
  const isOffsetInOtherUnit = isRelative(value) && bareUnitOf(ruler) === 'frames';
  const rule = isOffsetInOtherUnit
    ? 'An offset is in seconds, or in frames with "f".'
    : `Numbers are ${bareUnitOf(ruler)}.`;
  if (seconds === undefined) return rule;
  return `${Number(seconds.toFixed(3))} s, ${Number(framesOfSeconds(seconds, times.rate).toFixed(2))}f. ${rule}`;
}

/** Any text that is no number and no timecode is kept: it is a relative time, or the document's check explains it. */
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
  return times.fresh(times.withoutRounding(seconds));
}

/** The ruler shows frames and timecode even for a document with no "fps", in which only seconds can be written. */
function inSeconds(text: string, times: Times): number | string {
  const { reference, offset = '' } = times.anchorOf(text) ?? {};
  const counted = reference === undefined ? text : offset.slice(1);
  const parsed = isAbsolute(counted) ? parseTime(counted, times.rate) : undefined;
  if (!parsed || 'fix' in parsed) return text;
  const seconds = exactNumber(parsed.seconds);
  return reference === undefined ? seconds : times.join(reference, `${offset[0]!}${seconds}`);
}
