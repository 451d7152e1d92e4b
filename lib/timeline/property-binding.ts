import type { Warning } from '../time/warning.js';
import { encodeChannel, packColor } from './color.js';
import { FORBIDDEN_STEP, type PropertyTrack } from './property-track.js';
import { Sampler } from './sampler.js';
import type { Binding } from './stage.js';
import { suggest } from './suggest.js';

type Fields = Record<string, unknown>;
type Pose = (storyTime: number) => void;

/** The fields that a track writes, and the function that writes them. */
interface Writer {
  readonly holder: Fields;
  readonly keys: readonly string[];
  readonly pose: Pose;
}

const AXES = ['x', 'y', 'z', 'w'];
const CHANNELS = ['r', 'g', 'b'];

/** Splits `a.b[0].c` into its steps. */
export function splitPath(path: string): string[] {
  return path.split(/[.[\]]/).filter((step) => step !== '');
}

/** What `steps` lead to from `owner`, and the object that holds it; or a warning about `target`, and undefined. */
export function findProperty(
  target: string,
  owner: object,
  steps: readonly string[],
  warn: (warning: Warning) => void,
): { readonly parent: Fields; readonly value: unknown } | undefined {
  let parent: Fields = {};
  let value: unknown = owner;
  for (const step of steps) {
    if (!isObject(value) || !(step in value) || FORBIDDEN_STEP.test(step)) {
      const hint = isObject(value) ? suggest(step, namesIn(value)) : '';
      warn({ code: 'missing-target', message: `The track "${target}" is left out: there is no "${step}".${hint}` });
      return undefined;
    }
    parent = value;
    value = parent[step];
  }
  return { parent, value };
}

/** Binds a track to the property that `steps` lead to from `owner`; or warns, and gives undefined. */
export function bindProperty(
  track: PropertyTrack,
  owner: object,
  steps: readonly string[],
  warn: (warning: Warning) => void,
): Binding | undefined {
  const property = findProperty(track.target, owner, steps, warn);
  if (!property) return undefined;
  const { parent, value } = property;
  const writer = steps.length > 0 ? createWriter(track, parent, steps.at(-1)!) : undefined;
  if (!writer) {
    const keys = track.valueType === 'vector' ? `lists of ${track.width} numbers` : `of type ${track.valueType}`;
    const found = isObject(value) ? 'an object of another shape' : `of type ${typeof value}`;
    const message = `The track "${track.target}" is left out: its keys are ${keys}, but the property is ${found}. Change the keys or the target.`;
    warn({ code: 'bad-target', message });
    return undefined;
  }

  const { holder, keys, pose } = writer;
  const found = keys.map((key) => holder[key]);
  return {
    label: track.target,
    pose,
    release(revert) {
      if (revert) keys.forEach((key, index) => (holder[key] = found[index]));
    },
  };
}

function createWriter(track: PropertyTrack, parent: Fields, key: string): Writer | undefined {
  const sampler = new Sampler(track);
  const current = parent[key];
  const whole = (pose: Pose): Writer => ({ holder: parent, keys: [key], pose });
  const isUnset = current === undefined || current === null;

  if (track.width === 0 || track.valueType === 'number') {
    if (!isUnset && typeof current !== track.valueType) return undefined;
    const { valueAt } = track;
    if (valueAt) return whole((time) => (parent[key] = valueAt(time)));
    if (track.width === 0) return whole((time) => (parent[key] = track.states[sampler.keyAt(time)]));
    return whole((time) => (parent[key] = sampler.sample(time)[0]));
  }
  if (track.valueType === 'color' && typeof current === 'number') {
    return whole((time) => (parent[key] = packColor(sampler.sample(time))));
  }
  if (track.valueType === 'color' && (isUnset || typeof current === 'string')) {
    return whole((time) => (parent[key] = `#${packColor(sampler.sample(time)).toString(16).padStart(6, '0')}`));
  }
  if (!isObject(current)) return undefined;

  const keys = componentsOf(current, track.width);
  if (!keys) return undefined;
  // A three.js Color holds linear light; any other object is taken to hold sRGB, as it was written.
  const encodes = track.valueType === 'color' && current.isColor !== true;
  const pose: Pose = (time) => {
    const value = sampler.sample(time);
    for (let i = 0; i < keys.length; i++) current[keys[i]!] = encodes ? encodeChannel(value[i]!) : value[i];
  };
  return { holder: current, keys, pose };
}

/** The fields of a vector, colour or array with exactly `width` components. */
function componentsOf(value: Fields, width: number): string[] | undefined {
  if (typeof value.length === 'number')
    return value.length === width ? Array.from({ length: width }, (_, i) => String(i)) : undefined;
  return [AXES, CHANNELS]
    .map((names) => names.filter((name) => typeof value[name] === 'number'))
    .find((names) => names.length === width);
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

/** The public data of an object, its class's accessors included. */
function namesIn(value: Fields): string[] {
  const prototype = (Object.getPrototypeOf(value) ?? {}) as object;
  const accessors = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([, field]) => 'get' in field);
  return [...Object.keys(value), ...accessors.map(([name]) => name)].filter((name) => !name.startsWith('_'));
}
