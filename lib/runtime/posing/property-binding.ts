import {
  type Binding,
  FORBIDDEN_STEP,
  NumberBox,
  type PropertyTrack,
  suggest,
  type Warning,
} from '../../core/index.js';
import { KeyBatch, type KeyedProperty } from './key-batch.js';
import { createWriter, type Fields, isObject, type Writer } from './property-writers.js';

/** A track's keys, attached to a property. The scene poser combines neighbouring key bindings into one `KeyBatch`. */
export class KeyBinding implements Binding, KeyedProperty {
  readonly label: string;
  readonly holder: Fields;
  /** The fields of `holder` that are written. */
  readonly keys: readonly string[];
  readonly write: Writer['write'];

  readonly #found: readonly (readonly [string, unknown])[];
  #alone: KeyBatch<KeyBinding> | undefined;

  constructor(
    readonly track: PropertyTrack,
    { holder, keys, write }: Writer,
  ) {
    this.label = track.target;
    this.holder = holder;
    this.keys = keys;
    this.write = write;
    this.#found = keys.map((key) => [key, holder[key]]);
  }

  pose(storyTime: number): void {
    (this.#alone ??= new KeyBatch<KeyBinding>([this])).pose(time.load(storyTime));
  }

  saveValues(): () => void {
    const { holder, keys } = this;
    const saved = keys.map((key) => holder[key]);
    return () => keys.forEach((key, part) => holder[key] !== saved[part] && (holder[key] = saved[part]));
  }

  holdPose(): (weight: number) => void {
    const { holder, keys, track } = this;
    const held = keys.map((key) => holder[key] as number);
    // A colour that is packed into one number or text, a boolean and a text cannot be blended.
    if (track.width !== keys.length || held.some((value) => typeof value !== 'number')) return () => undefined;
    const isRotation = track.valueType === 'quaternion';
    const parts = new Float64Array(keys.length);
    return (weight) => {
      let dot = 0;
      let squares = 0;
      for (let i = 0; i < keys.length; i++) dot += held[i]! * (parts[i] = holder[keys[i]!] as number);
      // A negated quaternion is the same rotation, so the nearer of the two is blended in.
      const sign = isRotation && dot < 0 ? -1 : 1;
      for (let i = 0; i < keys.length; i++) squares += (parts[i]! += (sign * held[i]! - parts[i]!) * weight) ** 2;
      const length = isRotation ? Math.sqrt(squares) : 1;
      for (let i = 0; i < keys.length; i++) holder[keys[i]!] = parts[i]! / length;
    };
  }

  release(revert: boolean): void {
    if (revert) for (const [key, value] of this.#found) this.holder[key] = value;
  }
}

const time = /* @__PURE__ */ new NumberBox();

/** Splits `a.b[0].c` into its steps. */
export function splitPath(path: string): string[] {
  return path.split(/[.[\]]/).filter((step) => step !== '');
}

/**
 * Finds the value that `steps` lead to from `owner`, and the object that holds it. If there is none, it warns about
 * `target`.
 */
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
      const message = `The track "${target}" is left out: there is no "${step}".${hint}`;
      warn({ code: 'missing-target', message, target });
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
    warn({ code: 'bad-target', message, target: track.target });
    return undefined;
  }

  const binding = new KeyBinding(track, writer);
  const { valueAt } = track;
  if (!valueAt) return binding;
  const result = new Float64Array(1);
  return {
    label: track.target,
    pose(storyTime) {
      result[0] = valueAt(storyTime);
      writer.write(parent, result, 0);
    },
    saveValues: () => binding.saveValues(),
    release: (revert) => binding.release(revert),
  };
}

/** The public data of an object, its class's accessors included. */
function namesIn(value: Fields): string[] {
  const prototype = (Object.getPrototypeOf(value) ?? {}) as object;
  const accessors = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([, field]) => 'get' in field);
  return [...Object.keys(value), ...accessors.map(([name]) => name)].filter((name) => !name.startsWith('_'));
}
