import * as v from 'valibot';
import {
  type DocumentPath,
  EASE_NAMES,
  easeInPlace,
  type EaseInPlace,
  EPSILON,
  isHexColor,
  parseHexColor,
} from '../../core/index.js';
import type { BuiltInTrack, Compilation } from '../compilation.js';
import { ease, fields, isRecord, list, name, number, text, time } from '../fields.js';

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

/** The keys of one property, in order of time. */
export interface PropertyTrack {
  /** An object's name and the way to its property, such as `Door.position.y`. */
  readonly target: string;
  /** What the keys hold. */
  readonly valueType: ValueType;
  /** The story time of each key. */
  readonly times: Float64Array;
  /** How many numbers make one value; 0 for booleans and strings. */
  readonly width: number;
  /** `width` numbers for each key. Colours are in linear light, and quaternions have unit length. */
  readonly numbers: Float64Array;
  /** The value of each key, for booleans and strings. */
  readonly states: readonly (boolean | string)[];
  /** The ease from each key to the next; undefined where that is linear. */
  readonly eases: readonly (EaseInPlace | undefined)[];
  /** In place of keys, for a number that is worked out. */
  readonly valueAt?: (storyTime: number) => number;
}

/** Writing through these would change every object in the program. */
export const FORBIDDEN_STEP = /(^|[.[])(__proto__|constructor|prototype)($|[.[\]])/;

const EXPECTED: Record<ValueType, string> = {
  number: 'a number',
  vector: 'a list of numbers, of one length',
  color: 'a colour such as "#ff8800"',
  quaternion: 'a quaternion [x, y, z, w] that is not all zeros',
  boolean: 'true or false',
  string: 'text',
};

/** One with no keys does nothing, and compiles to undefined. */
export const propertyTrack: BuiltInTrack<PropertyDocument, PropertyTrack | undefined> = {
  type: 'property',
  schema: propertySchema,
  bulk: { field: 'keys', fits: isPlainKey },
  compile,
  bind: (track, context) => track && context.bindKeys(track),
};

export function checkTarget(target: string, path: DocumentPath, compilation: Compilation): void {
  if (FORBIDDEN_STEP.test(target))
    compilation.refuse(path, target, 'Write an object and its own property, such as "Door.position.y".');
}

export function computedTrack(target: string, valueAt: (storyTime: number) => number): PropertyTrack {
  const none = new Float64Array();
  return { target, valueType: 'number', times: none, width: 1, numbers: none, states: [], eases: [], valueAt };
}

function compile(track: PropertyDocument, compilation: Compilation): PropertyTrack | undefined {
  checkTarget(track.target, ['target'], compilation);
  const first = track.keys[0]?.value;
  if (first === undefined) return undefined;
  const valueType = track.valueType ?? inferType(first, track.target);
  const width = { number: 1, vector: [first].flat().length, color: 3, quaternion: 4, boolean: 0, string: 0 }[valueType];

  const times = compilation.times(track.keys, ['keys'], track.target);
  let { keys } = track;
  let isInOrder = true;
  for (let index = 0; index < keys.length; index++) {
    const { value } = keys[index]!;
    if (index > 0 && times[index]! < times[index - 1]!) isInOrder = false;
    if (fits(value, valueType, width)) continue;
    const reason = track.valueType ? 'its "valueType"' : 'its first key';
    const fix = `Going by ${reason}, each value of this track is ${EXPECTED[valueType]}.`;
    compilation.refuse(['keys', index, 'value'], value, fix);
  }
  if (!isInOrder) {
    keys = [...keys.keys()].sort((a, b) => times[a]! - times[b]!).map((index) => track.keys[index]!);
    times.sort((a, b) => a - b);
  }
  compilation.reach(times.at(-1)!);
  if (compilation.hasProblems) return undefined;

  const numbers = new Float64Array(keys.length * width);
  if (width > 0) keys.forEach(({ value }, index) => writeNumbers(value, valueType, numbers, index * width));
  return {
    target: track.target,
    valueType,
    times: new Float64Array(times),
    width,
    numbers,
    states: width > 0 ? [] : keys.map(({ value }) => value as boolean | string),
    eases: width === 0 ? keys.map(() => easeInPlace('step')) : easesOf(keys),
  };
}

function easesOf(keys: readonly Key[]): PropertyTrack['eases'] {
  if (keys.every(({ ease = 'linear' }) => ease === 'linear')) return [];
  return keys.map(({ ease = 'linear' }) => (ease === 'linear' ? undefined : easeInPlace(ease)));
}

/** Whether a key is of the kind that exporters write by the thousand: seconds, numbers, and any ease. */
function isPlainKey(key: unknown): boolean {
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

/** `Math.hypot` is slow, and needed only where the squares overflow. */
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
