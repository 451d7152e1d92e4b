/** Converts between the text in a field of the inspector and the value in the document. */
import { isRecord } from '../../../../core/index.js';
import type { Shape } from '../../document/schema-shapes.js';
import { roundValue } from '../../scene/keyable-properties.js';

const QUANTITY = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(\S*)$/i;
/** The units that may follow a number, each with its factor. */
const UNITS = new Map(
  Object.entries({
    '': 1,
    s: 1,
    ms: 0.001,
    x: 1,
    '×': 1,
    db: 1,
    hz: 1,
    '%': 0.01,
    '°': Math.PI / 180,
    deg: Math.PI / 180,
  }),
);

export function textOfValue(value: unknown): string {
  return value === undefined || value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value);
}

/** Parses typed text as one of the field's types. If none fits, it stays text, and the compiler reports the error. */
export function valueOfText(text: string, { types }: Pick<Shape, 'types'>, isRequired: boolean): unknown {
  const takes = (type: string): boolean => types.size === 0 || types.has(type);
  const trimmed = text.trim();
  if (trimmed === '') return !isRequired ? undefined : types.has('null') ? null : text;
  const [, digits, unit = ''] = QUANTITY.exec(types.has('array') ? trimmed : trimmed.replace(',', '.')) ?? [];
  const factor = UNITS.get(unit.toLowerCase());
  // In a field that takes any type, such as a cue's data, a number with a unit stays text.
  if ((takes('number') || takes('integer')) && digits && factor && (unit === '' || types.size > 0))
    return Number((Number(digits) * factor).toPrecision(12));
  if (types.has('array') && !/^[[{"]/.test(trimmed) && /^[-+.\d].*,/.test(trimmed))
    return trimmed
      .split(',')
      .map((part) => (Number.isFinite(Number(part)) && part.trim() ? Number(part) : part.trim()));
  try {
    const parsed: unknown = JSON.parse(trimmed);
    const type = Array.isArray(parsed) ? 'array' : isRecord(parsed) ? 'object' : typeof parsed;
    if (types.size === 0 || (type !== 'string' && types.has(type))) return parsed;
  } catch {
    // It is not JSON.
  }
  return text;
}

/** Parses a typed number, and divides it by the display `factor`. Undefined if the text is not a number. */
export function numberOfText(text: string, factor?: number): number | undefined {
  const number = valueOfText(factor ? text.replace(/°|deg(rees?)?/i, '') : text, { types: new Set(['number']) }, true);
  if (typeof number !== 'number' || !Number.isFinite(number)) return undefined;
  return factor ? roundValue(number / factor) : number;
}

export function shownNumber(value: number, factor?: number): number {
  return factor ? Number(Number((value * factor).toFixed(3)).toPrecision(5)) : value;
}

export function notANumber(text: string): string {
  return text.trim() === '' ? 'Write a number.' : `"${text}" is not a number. Write one, such as 1.5.`;
}

/** The label of a field: `fadeIn` is "Fade in", and `gainDb` is "Gain, dB". */
export function titleOf(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, (_, last: string, first: string) => `${last} ${first.toLowerCase()}`);
  return words
    .replace(/^./, (letter) => letter.toUpperCase())
    .replace(/ db$/, ', dB')
    .replace(/^(Fps|Rtpc|Hrtf)/, (word) => word.toUpperCase());
}
