/** The properties of any object, as far as a target can name them and a key can hold them. */
import { FORBIDDEN_STEP } from '../../../core/index.js';

export type Loose = Readonly<Record<string, unknown>>;

export interface Property {
  readonly label: string;
  readonly target: string;
  /** As a key would have it; undefined for what can only be opened. */
  readonly value: unknown;
  /** Whether it is among those that are keyed most. */
  readonly isUsual?: boolean;
  /** Undefined for what has no parts. */
  readonly parts: (() => Property[]) | undefined;
}

const MORPHS = 'morphTargetInfluences';
const FIRST = ['position', 'rotation', 'scale', 'visible', 'fov', 'color', 'intensity', 'opacity', MORPHS, 'material'];
/** Bookkeeping, and what three.js works out by itself. */
const HIDDEN =
  /^(_|is[A-Z]|(uuid|id|type|name|version|parent|children|layers|animations|geometry|skeleton|defines|order|morphTargetDictionary)$|.*[mM]atrix)/;
const LONGEST_LIST = 64;

/** Five decimals are a hundredth of a millimetre, or a thousandth of a degree in a quaternion. */
export function roundValue(value: number): number {
  return Number(value.toFixed(5)) || 0;
}

/** A value as a key would have it, or undefined if no key could. */
export function keyValueOf(value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) ? roundValue(value) : undefined;
  if (typeof value === 'boolean' || typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null) return undefined;
  const loose = value as Loose & { getHexString(): string };
  if (loose.isColor) return `#${loose.getHexString()}`;
  const parts = Array.isArray(value)
    ? value
    : ['x', 'y', 'z', 'w'].flatMap((axis) => (typeof loose[axis] === 'number' ? loose[axis] : []));
  const isVector = parts.length >= 2 && parts.length <= 4 && parts.every(Number.isFinite) && !loose.isObject3D;
  return isVector ? (parts as number[]).map(roundValue) : undefined;
}

export function partsOf(holder: object, target: string): Property[] {
  const loose = holder as Loose;
  const morphs = Object.entries((loose.morphTargetDictionary ?? {}) as Record<string, number>);
  const rank = (name: string): number => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  return namesIn(holder)
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((label): Property[] => {
      const inner = readSafely(loose, label);
      const isUsual = FIRST.includes(label);
      const path = Array.isArray(holder) ? `${target}[${label}]` : `${target}.${label}`;
      if (label === MORPHS && morphs.length > 0) {
        const weights = inner as number[];
        const parts = (): Property[] =>
          morphs.map(([name, index]) => ({
            label: name,
            target: `${path}.${name}`,
            value: keyValueOf(weights[index]),
            parts: undefined,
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

/** Its own fields and its class's accessors, of those that a target can spell. */
function namesIn(holder: object): string[] {
  if (ArrayBuffer.isView(holder) || (Array.isArray(holder) && holder.length > LONGEST_LIST)) return [];
  const inherited = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(holder) ?? {}));
  const names = [
    ...Object.keys(holder),
    ...inherited.flatMap(([name, field]) => (typeof field.set === 'function' ? name : [])),
  ];
  const isAlias = (name: string): boolean => 'x' in holder && (name === 'width' || name === 'height');
  // A shot takes its aspect from the canvas, whatever keys that has.
  const isFitted = (name: string): boolean => 'isCamera' in holder && name === 'aspect';
  return [...new Set(names)].filter(
    (name) =>
      !HIDDEN.test(name) && !/[.[\]]/.test(name) && !FORBIDDEN_STEP.test(name) && !isAlias(name) && !isFitted(name),
  );
}

function readSafely(holder: Loose, name: string): unknown {
  try {
    return holder[name];
  } catch {
    return undefined; // a getter of the game's
  }
}
