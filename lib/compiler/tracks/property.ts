import * as v from 'valibot';
import {
  type DocumentPath,
  EASE_NAMES,
  EPSILON,
  FORBIDDEN_STEP,
  isHexColor,
  isRecord,
  parseHexColor,
  type PropertyTrack,
} from '../../core/index.js';
import { ease, fields, list, name, number, text, time } from '../fields.js';
import { isClosing } from '../times.js';
import { defineTrack, type TrackContext } from '../track-type.js';

const VALUE_FIX = 'Write a number, a list of numbers, a colour ("#ff8800"), true, false or text.';

const propertySchema = fields({
  type: v.literal('property'),
  name,
  target: text('Write an object and its property, such as "Door.position.y".'),
  valueType: v.optional(
    v.picklist(
      ['number', 'vector', 'color', 'quaternion', 'boolean', 'string'],
      'Write "number", "vector", "color", "quaternion", "boolean" or "string".',
    ),
  ),
  keys: list(
    fields({
      at: time,
      value: v.union([number(VALUE_FIX), v.array(number(VALUE_FIX)), v.boolean(), v.string()], VALUE_FIX),
      ease,
    }),
  ),
});

type PropertyDocument = v.InferOutput<typeof propertySchema>;

type ValueType = NonNullable<PropertyDocument['valueType']>;

type Key = PropertyDocument['keys'][number];
type KeyValue = Key['value'];

const EXPECTED: Record<ValueType, string> = {
  number: 'a number',
  vector: 'a list of numbers, of one length',
  color: 'a colour such as "#ff8800"',
  quaternion: 'a quaternion [x, y, z, w] that is not all zeros',
  boolean: 'true or false',
  string: 'text',
};

/** A track with no keys does nothing, and compiles to undefined. */
export const propertyTrack = defineTrack({ type: 'property', schema: propertySchema, compile });

export function checkTarget(target: string, path: DocumentPath, context: TrackContext): void {
  if (FORBIDDEN_STEP.test(target))
    context.refuse(path, target, 'Write an object and its own property, such as "Door.position.y".');
}

function compile(track: PropertyDocument, context: TrackContext): PropertyTrack | undefined {
  checkTarget(track.target, ['target'], context);
  const first = track.keys[0]?.value;
  if (first === undefined) return undefined;
  const valueType = track.valueType ?? inferType(first, track.target);
  const width = { number: 1, vector: [first].flat().length, color: 3, quaternion: 4, boolean: 0, string: 0 }[valueType];

  const times = context.times(track.keys, ['keys'], track.target);
  let { keys } = track;
  let isInOrder = true;
  let isValid = true;
  for (let index = 0; index < keys.length; index++) {
    const { value } = keys[index]!;
    if (index > 0 && times[index]! < times[index - 1]!) isInOrder = false;
    if (fits(value, valueType, width)) continue;
    isValid = false;
    const reason = track.valueType ? 'its "valueType"' : 'its first key';
    const fix = `Going by ${reason}, each value of this track is ${EXPECTED[valueType]}.`;
    context.refuse(['keys', index, 'value'], value, fix);
  }
  if (!isInOrder) {
    keys = [...keys.keys()].sort((a, b) => times[a]! - times[b]!).map((index) => track.keys[index]!);
    times.sort((a, b) => a - b);
  }
  context.reach(times.at(-1)!);
  if (!isValid) return undefined;

  const numbers = new Float64Array(keys.length * width);
  if (width > 0) keys.forEach(({ value }, index) => writeNumbers(value, valueType, numbers, index * width));
  const closingKeys: number[] = [];
  keys.forEach(({ at }, index) => isClosing(at) && closingKeys.push(index));
  return {
    target: track.target,
    valueType,
    times: new Float64Array(times),
    width,
    numbers,
    states: width > 0 ? [] : keys.map(({ value }) => value as boolean | string),
    eases: width === 0 ? keys.map(() => 'step') : easesOf(keys),
    ...(closingKeys.length > 0 && { closingKeys }),
  };
}

function easesOf(keys: readonly Key[]): PropertyTrack['eases'] {
  if (keys.every(({ ease = 'linear' }) => ease === 'linear')) return [];
  return keys.map(({ ease = 'linear' }) => (typeof ease === 'string' ? ease : [...ease]));
}

/**
 * Whether a key is certainly valid: a time in seconds, one or more numbers as the value, and any valid ease. This is
 * faster than the schema, and exporters write such keys by the thousand.
 */
export function isPlainKey(key: unknown): boolean {
  if (!isRecord(key)) return false;
  for (const field in key) if (field !== 'at' && field !== 'value' && field !== 'ease') return false;
  const { at, value, ease } = key;
  if (!Number.isFinite(at) || (at as number) < 0 || !(Number.isFinite(value) || isNumbers(value))) return false;
  if (!isNumbers(ease)) return ease === undefined || (EASE_NAMES as unknown[]).includes(ease);
  return ease.length === 4 && Math.min(ease[0]!, ease[2]!) >= 0 && Math.max(ease[0]!, ease[2]!) <= 1;
}

function isNumbers(value: unknown): value is number[] {
  if (!Array.isArray(value)) return false;
  for (let index = 0; index < value.length; index++) if (!Number.isFinite(value[index])) return false;
  return true;
}

function inferType(value: KeyValue, target: string): ValueType {
  if (Array.isArray(value))
    return value.length === 4 && /(quaternion|rotation)$/i.test(target) ? 'quaternion' : 'vector';
  return isHexColor(value) ? 'color' : (typeof value as 'number' | 'boolean' | 'string');
}

function fits(value: KeyValue, valueType: ValueType, width: number): boolean {
  if (valueType === 'color') return isHexColor(value);
  if (valueType !== 'vector' && valueType !== 'quaternion') return typeof value === valueType;
  if (!Array.isArray(value) || value.length !== width || width === 0) return false;
  return valueType === 'vector' || lengthOf(value) > EPSILON;
}

/** The length of a vector. `Math.hypot` is slow, so it is used only if the squares overflow. */
function lengthOf(numbers: readonly number[]): number {
  let squares = 0;
  for (let part = 0; part < numbers.length; part++) squares += numbers[part]! * numbers[part]!;
  return squares < Infinity ? Math.sqrt(squares) : Math.hypot(...numbers);
}

function writeNumbers(value: KeyValue, valueType: ValueType, into: Float64Array, start: number): void {
  if (typeof value === 'string') into.set(parseHexColor(value), start);
  else if (!Array.isArray(value)) into[start] = Number(value);
  else {
    const length = valueType === 'quaternion' ? lengthOf(value) : 1;
    for (let part = 0; part < value.length; part++) into[start + part] = value[part]! / length;
  }
}
