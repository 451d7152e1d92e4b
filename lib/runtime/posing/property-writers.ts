import { encodeChannel, formatColor, packColor, type PropertyTrack } from '../../core/index.js';
import type { Write } from './key-batch.js';

export type Fields = Record<string, unknown>;

/** The fields that a track writes, and the function that writes them. */
export interface Writer {
  readonly holder: Fields;
  readonly keys: readonly string[];
  readonly write: Write<Fields>;
}

interface Quaternion {
  fromArray(numbers: ArrayLike<number>, offset: number): unknown;
}

const AXES = ['x', 'y', 'z', 'w'];
const CHANNELS = ['r', 'g', 'b'];

/**
 * Write functions, by the fields that they write. One function that writes fields of many names is slow in JavaScript
 * engines, and allocates each number that it stores. So each name needs a function of its own.
 */
const WRITES_BY_FIELDS = new Map<string, Write<Fields>>([
  ['x', (holder, values, at) => void (holder.x = values[at])],
  ['y', (holder, values, at) => void (holder.y = values[at])],
  ['z', (holder, values, at) => void (holder.z = values[at])],
  [
    'x.y.z',
    (holder, values, at) => {
      holder.x = values[at];
      holder.y = values[at + 1];
      holder.z = values[at + 2];
    },
  ],
  [
    'r.g.b',
    (holder, values, at) => {
      holder.r = values[at];
      holder.g = values[at + 1];
      holder.b = values[at + 2];
    },
  ],
]);

/**
 * Spare write functions, for the first 16 other field names that tracks animate. The copies are deliberate: a
 * JavaScript engine optimises each function in the source separately. Functions made in a loop would count as one, and
 * a strict Content-Security-Policy forbids generating code.
 */
const UNASSIGNED_WRITES: ((name: string) => Write<Fields>)[] = [
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
  (name) => (holder, values, at) => void (holder[name] = values[at]),
];

/**
 * three.js recomputes an object's Euler angles at each write to its quaternion, so this writes all four numbers at
 * once.
 */
const writeQuaternion: Write<Fields> = (quaternion, values, at) =>
  void (quaternion as unknown as Quaternion).fromArray(values, at);

/**
 * Makes the writer of a track's values into `parent[key]`. It gives undefined if the values do not fit that property.
 */
export function createWriter(track: PropertyTrack, parent: Fields, key: string): Writer | undefined {
  const { valueType, width, states } = track;
  const current = parent[key];
  const isUnset = current === undefined || current === null;
  const whole = (write: Write<Fields>): Writer => ({ holder: parent, keys: [key], write });

  if (width === 0 || valueType === 'number') {
    if (!isUnset && typeof current !== valueType) return undefined;
    if (width === 0) return whole((holder, values, at) => void (holder[key] = states[values[at]!]));
    return whole(writeNumbers(parent, [key]));
  }
  if (valueType === 'color' && typeof current === 'number')
    return whole((holder, values, at) => void (holder[key] = packColor(values, at)));
  if (valueType === 'color' && (isUnset || typeof current === 'string'))
    return whole((holder, values, at) => void (holder[key] = formatColor(values, at)));
  if (!isObject(current)) return undefined;

  const keys = componentsOf(current, width);
  if (!keys) return undefined;
  const write = current.isQuaternion === true ? writeQuaternion : writeNumbers(current, keys);
  // A three.js Color holds linear light; any other object is taken to hold sRGB, as it was written.
  return { holder: current, keys, write: valueType === 'color' && current.isColor !== true ? asSrgb(write) : write };
}

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

function writeNumbers(holder: Fields, keys: readonly string[]): Write<Fields> {
  const first = Number(keys[0]);
  const { length } = keys;
  if (typeof holder.length === 'number' && Number.isInteger(first))
    return (list, values, at) => {
      for (let part = 0; part < length; part++) list[first + part] = values[at + part];
    };
  const name = keys.join('.');
  const dedicated = WRITES_BY_FIELDS.get(name) ?? (length === 1 ? UNASSIGNED_WRITES.pop()?.(name) : undefined);
  if (dedicated) {
    WRITES_BY_FIELDS.set(name, dedicated);
    return dedicated;
  }
  return (fields, values, at) => {
    for (let part = 0; part < length; part++) fields[keys[part]!] = values[at + part];
  };
}

function asSrgb(write: Write<Fields>): Write<Fields> {
  return (holder, values, at) => {
    for (let channel = at; channel < at + 3; channel++) values[channel] = encodeChannel(values[channel]!);
    write(holder, values, at);
  };
}

/** The fields of a vector, colour or array with exactly `width` components. */
function componentsOf(value: Fields, width: number): string[] | undefined {
  if (typeof value.length === 'number')
    return value.length === width ? Array.from({ length: width }, (_, i) => String(i)) : undefined;
  return [AXES, CHANNELS]
    .map((names) => names.filter((name) => typeof value[name] === 'number'))
    .find((names) => names.length === width);
}
