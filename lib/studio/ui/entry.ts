/** What is typed into a field of the inspector, and the value that it stands for. */
import { isRecord } from '../../timeline/fields.js';
import type { Shape } from '../cut/schemas.js';

export function textOfValue(value: unknown): string {
  return value === undefined || value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value);
}

/** Whatever fits nothing else stays text, and the document's own check then says what is wrong with it. */
export function valueOfText(text: string, { types }: Shape, isRequired: boolean): unknown {
  const takes = (type: string): boolean => types.size === 0 || types.has(type);
  const trimmed = text.trim();
  if (trimmed === '') return !isRequired ? undefined : types.has('null') ? null : text;
  const isTime = types.has('number') && types.has('string');
  const digits = (types.has('array') ? trimmed : trimmed.replace(',', '.')).replace(isTime ? /\s*s$/ : /\s*[x×]$/, '');
  if ((takes('number') || takes('integer')) && /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(digits))
    return Number(digits);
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
