import * as v from 'valibot';
import { createEase, type Ease, linear } from '../time/ease.js';
import { EPSILON } from '../time/epsilon.js';
import { isHexColor, parseHexColor } from './color.js';
import { type BuiltInTrack, byTime, type Compilation } from './compilation.js';
import type { DocumentPath } from './document-error.js';
import { ease, fields, list, name, number, text, time } from './fields.js';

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

/** What a property track holds. */
export type ValueType = NonNullable<PropertyDocument['valueType']>;

type KeyValue = PropertyDocument['keys'][number]['value'];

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
  /** The ease from each key to the next. */
  readonly eases: readonly Ease[];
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
  const keys = byTime(
    track.keys.map(({ value, ease }, index) => {
      if (!fits(value, valueType, width)) {
        const reason = track.valueType ? 'its "valueType"' : 'its first key';
        compilation.refuse(
          ['keys', index, 'value'],
          value,
          `Going by ${reason}, each value of this track is ${EXPECTED[valueType]}.`,
        );
      }
      return { at: times[index]!, value, ease: ease ? createEase(ease) : linear };
    }),
  );
  compilation.reach(keys.at(-1)!.at);
  if (compilation.hasProblems) return undefined;

  const numbers = new Float64Array(keys.length * width);
  if (width > 0) keys.forEach(({ value }, index) => numbers.set(toNumbers(value, valueType), index * width));
  return {
    target: track.target,
    valueType,
    times: new Float64Array(keys.map((key) => key.at)),
    width,
    numbers,
    states: width > 0 ? [] : keys.map((key) => key.value as boolean | string),
    eases: keys.map((key) => key.ease),
  };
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
  return valueType === 'vector' || Math.hypot(...value) > EPSILON;
}

function toNumbers(value: KeyValue, valueType: ValueType): number[] {
  if (typeof value === 'string') return parseHexColor(value);
  if (!Array.isArray(value)) return [Number(value)];
  const length = valueType === 'quaternion' ? Math.hypot(...value) : 1;
  return value.map((part) => part / length);
}
