/** What is typed into a field of the inspector, and the value that it stands for. */
import { isRecord } from '../../../../core/index.js';
import type { Shape } from '../../document/schemas.js';

const QUANTITY = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(\S*)$/i;
/** What people type after a number. */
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

/** Whatever fits nothing else stays text, and the document's own check then says what is wrong with it. */
export function valueOfText(text: string, { types }: Shape, isRequired: boolean): unknown {
  const takes = (type: string): boolean => types.size === 0 || types.has(type);
  const trimmed = text.trim();
  if (trimmed === '') return !isRequired ? undefined : types.has('null') ? null : text;
  const [, digits, unit = ''] = QUANTITY.exec(types.has('array') ? trimmed : trimmed.replace(',', '.')) ?? [];
  const factor = UNITS.get(unit.toLowerCase());
  // A text that may also be a number, as a cue's data may, keeps its unit.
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

/** `fadeIn` is "Fade in", and `gainDb` is "Gain, dB". */
export function titleOf(name: string): string {
  const words = name.replace(/([a-z])([A-Z])/g, (_, last: string, first: string) => `${last} ${first.toLowerCase()}`);
  return words
    .replace(/^./, (letter) => letter.toUpperCase())
    .replace(/ db$/, ', dB')
    .replace(/^(Fps|Rtpc|Hrtf)/, (word) => word.toUpperCase());
}
