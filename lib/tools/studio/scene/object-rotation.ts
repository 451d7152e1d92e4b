/** Converts between a three.js object's Euler angles and its quaternion, through clones, with no import of three.js. */

/** The members of three.js's Euler and Quaternion that convert one into the other. */
interface Rotation {
  readonly order: string;
  clone(): Rotation;
  fromArray(numbers: readonly number[]): Rotation;
  toArray(): number[];
  setFromEuler(angles: Rotation): Rotation;
  setFromQuaternion(quaternion: Rotation): Rotation;
}

export type Rotatable = Readonly<Record<'rotation' | 'quaternion', Rotation>>;

export const ANGLES: readonly string[] = ['x', 'y', 'z'];
/** The tolerance for the components of two quaternions. Keys are rounded to five decimals. */
const SAME_ROTATION = 1e-4;

export function isRotatable(object: object): object is Rotatable {
  return 'isObject3D' in object;
}

export function presentAngles({ rotation }: Rotatable): number[] {
  return rotation.toArray().slice(0, ANGLES.length);
}

export function quaternionOf({ rotation, quaternion }: Rotatable, angles: readonly number[]): number[] {
  return quaternion.clone().setFromEuler(rotation.clone().fromArray(angles)).toArray();
}

/**
 * Converts a quaternion to Euler angles. Of all equivalent angles, it picks those nearest to the object's current ones,
 * so that keys turn the object the short way.
 */
export function anglesOf(object: Rotatable, quaternion: readonly number[]): number[] {
  const present = presentAngles(object);
  const euler = object.rotation.clone().setFromQuaternion(object.quaternion.clone().fromArray(quaternion));
  const usual = euler.toArray().slice(0, ANGLES.length);
  const middle = ANGLES.indexOf(euler.order.charAt(1).toLowerCase());
  const flipped = usual.map((angle, axis) => (axis === middle ? Math.PI - angle : angle + Math.PI));
  const unwrap = (angle: number, axis: number): number =>
    angle + 2 * Math.PI * Math.round((present[axis]! - angle) / (2 * Math.PI));
  const distance = (angles: number[]): number => Math.hypot(...angles.map((angle, axis) => angle - present[axis]!));
  const [first, second] = [usual.map(unwrap), flipped.map(unwrap)];
  return distance(second) < distance(first) ? second : first;
}

/** Whether these angles give the object's present rotation. */
export function isTurnedBy(object: Rotatable, angles: readonly number[]): boolean {
  const [given, present] = [quaternionOf(object, angles), object.quaternion.toArray()];
  return [1, -1].some((sign) => given.every((part, index) => Math.abs(sign * part - present[index]!) < SAME_ROTATION));
}
