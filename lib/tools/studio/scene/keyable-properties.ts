/** Lists the properties of an object that a target can name and a key can hold. */
import { FORBIDDEN_STEP } from '../../../core/index.js';

export type AnyObject = Readonly<Record<string, unknown>>;

export interface Property {
  readonly label: string;
  readonly target: string;
  /** The value in the form that a key holds. Undefined if only its parts can be keyed. */
  readonly value: unknown;
  /** Whether it is one of the properties that are keyed most often. */
  readonly isUsual?: boolean;
  /** Lists its own properties, if it has any. */
  readonly parts?: () => Property[];
}

const MORPHS = 'morphTargetInfluences';
const USUAL = ['position', 'rotation', 'scale', 'visible', 'fov', 'color', 'intensity', 'opacity', MORPHS, 'material'];
/** The fields that are bookkeeping, or that three.js computes itself. */
const HIDDEN =
  /^(_|is[A-Z]|(uuid|id|type|name|version|parent|children|layers|animations|geometry|skeleton|defines|order|morphTargetDictionary)$|.*[mM]atrix)/;
const LONGEST_LIST = 64;

/** Five decimals are a hundredth of a millimetre, or a thousandth of a degree in a quaternion. */
export function roundValue(value: number): number {
  return Number(value.toFixed(5)) || 0;
}

/** Converts a value of the scene to the form that a key holds. Undefined if no key can hold it. */
export function keyValueOf(value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) ? roundValue(value) : undefined;
  if (typeof value === 'boolean' || typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null) return undefined;
  const object = value as AnyObject & { getHexString(): string };
  if (object.isColor) return `#${object.getHexString()}`;
  const parts = Array.isArray(value)
    ? value
    : ['x', 'y', 'z', 'w'].flatMap((axis) => (typeof object[axis] === 'number' ? object[axis] : []));
  const isVector = parts.length >= 2 && parts.length <= 4 && parts.every(Number.isFinite) && !object.isObject3D;
  return isVector ? (parts as number[]).map(roundValue) : undefined;
}

/** `read` gives the value of one of the holder's fields. */
export function partsOf(
  holder: object,
  target: string,
  read = (field: string): unknown => (holder as AnyObject)[field],
): Property[] {
  const object = holder as AnyObject;
  const morphs = Object.entries((object.morphTargetDictionary ?? {}) as Record<string, number>);
  const rank = (name: string): number => (USUAL.includes(name) ? USUAL.indexOf(name) : USUAL.length);
  return namesIn(holder)
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((label): Property[] => {
      const inner = readSafely(read, label);
      const isUsual = USUAL.includes(label);
      const path = Array.isArray(holder) ? `${target}[${label}]` : `${target}.${label}`;
      if (label === MORPHS && morphs.length > 0) {
        const parts = (): Property[] =>
          morphs.map(([name, index]) => ({
            label: name,
            target: `${path}.${name}`,
            value: keyValueOf((inner as number[])[index]),
          }));
        return [{ label, target: path, value: undefined, parts, isUsual }];
      }
      // One number of a quaternion cannot be keyed alone, because the four have to keep unit length.
      const hasParts =
        typeof inner === 'object' && inner !== null && !('isObject3D' in inner || 'isQuaternion' in inner);
      const opens = hasParts && namesIn(inner).length > 0;
      const value = keyValueOf(inner);
      return value === undefined && !opens
        ? []
        : [{ label, target: path, value, isUsual, parts: opens ? () => partsOf(inner, path) : undefined }];
    });
}

/** The names of an object's fields and of its class's setters, without those that are hidden or cannot be targets. */
function namesIn(holder: object): string[] {
  if (ArrayBuffer.isView(holder) || (Array.isArray(holder) && holder.length > LONGEST_LIST)) return [];
  const inherited = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(holder) ?? {}));
  const names = [
    ...Object.keys(holder),
    ...inherited.flatMap(([name, field]) => (typeof field.set === 'function' ? name : [])),
  ];
  const isAlias = (name: string): boolean => 'x' in holder && (name === 'width' || name === 'height');
  // A camera's aspect always comes from the canvas, so keys on it would have no effect.
  const isFitted = (name: string): boolean => 'isCamera' in holder && name === 'aspect';
  return [...new Set(names)].filter(
    (name) =>
      !HIDDEN.test(name) && !/[.[\]]/.test(name) && !FORBIDDEN_STEP.test(name) && !isAlias(name) && !isFitted(name),
  );
}

function readSafely(read: (field: string) => unknown, name: string): unknown {
  try {
    return read(name);
  } catch {
    return undefined; // A getter in the game's code may throw.
  }
}
