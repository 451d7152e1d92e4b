/** Angles are shown in degrees in every panel, whatever the document holds. */
export const DEGREES_PER_RADIAN = 180 / Math.PI;

/** The targets that three.js has in radians: `rotation`, `envMapRotation` and the like, and a spot light's `angle`. */
const IN_RADIANS = /\.(?:(?:rotation|\w+Rotation)(?:\.[xyz])?|angle)$/;
/** If the sine of the second angle is above this, the first and the third angle turn about the same axis. */
const GIMBAL_LOCK = 0.9999999;
/** With this many decimals in a quaternion, angles come back as they were typed, to a thousandth of a degree. */
const DECIMALS = 7;

/** The factor that turns a target's numbers into degrees. Undefined if the target is not an angle. */
export function degreesPerUnit(target: string): number | undefined {
  return IN_RADIANS.test(target) ? DEGREES_PER_RADIAN : target.endsWith('.fov') ? 1 : undefined;
}

/** A quaternion `[x, y, z, w]` as angles about x, y and z, in radians and in three.js's default order, XYZ. */
export function anglesOfQuaternion(quaternion: readonly number[]): number[] {
  const length = Math.hypot(...quaternion) || 1;
  const [x = 0, y = 0, z = 0, w = 1] = quaternion.map((part) => part / length);
  const sine = 2 * (x * z + w * y);
  if (Math.abs(sine) >= GIMBAL_LOCK)
    return [Math.atan2(2 * (y * z + w * x), 1 - 2 * (x * x + z * z)), (Math.sign(sine) * Math.PI) / 2, 0];
  return [
    Math.atan2(2 * (w * x - y * z), 1 - 2 * (x * x + y * y)),
    Math.asin(sine),
    Math.atan2(2 * (w * z - x * y), 1 - 2 * (y * y + z * z)),
  ];
}

/** The inverse of {@link anglesOfQuaternion}. */
export function quaternionOfAngles(angles: readonly number[]): number[] {
  const [sx = 0, sy = 0, sz = 0] = angles.map((angle) => Math.sin(angle / 2));
  const [cx = 1, cy = 1, cz = 1] = angles.map((angle) => Math.cos(angle / 2));
  return [
    sx * cy * cz + cx * sy * sz,
    cx * sy * cz - sx * cy * sz,
    cx * cy * sz + sx * sy * cz,
    cx * cy * cz - sx * sy * sz,
  ].map((part) => Number(part.toFixed(DECIMALS)) || 0);
}
