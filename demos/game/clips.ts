/** Turns key poses into the AnimationClips that a glTF file would bring. */
import {
  AnimationClip,
  Euler,
  MathUtils,
  NumberKeyframeTrack,
  type Object3D,
  Quaternion,
  QuaternionKeyframeTrack,
  type Vector3Tuple,
  VectorKeyframeTrack,
} from 'three';
import { NEUTRAL_FACE } from './face.js';

/** What differs from a robot's rest pose. */
export interface Pose {
  /** Degrees about x, y and z, by joint. The turn about y comes last, so it is always a heading. */
  readonly turn?: Readonly<Record<string, Vector3Tuple>>;
  /** How far the joint `Body` is from its place. */
  readonly shift?: Vector3Tuple;
  readonly face?: Partial<typeof NEUTRAL_FACE>;
}

/** A pose, and the ease that leads to it. */
export type Key = readonly [seconds: number, pose: Pose, ease?: (progress: number) => number];

const smooth = (x: number): number => x * x * (3 - 2 * x);
export const accelerate = (x: number): number => x ** 1.6;
export const decelerate = (x: number): number => 1 - (1 - x) ** 3;
export const overshoot = (x: number): number => 1 + (x - 1) ** 2 * (2.7 * (x - 1) + 1.7);

/** Dense enough that no corner shows in slow motion. */
const SAMPLES_PER_SECOND = 100;

function toQuaternion(degrees: readonly number[]): Quaternion {
  const [x = 0, y = 0, z = 0] = degrees.map(MathUtils.degToRad);
  return new Quaternion().setFromEuler(new Euler(x, y, z, 'YXZ'));
}

/** Every clip keys all that `rest` names, so that any two of them crossfade cleanly. */
function bake(name: string, rest: Pose, keys: readonly Key[]): AnimationClip {
  const duration = keys.at(-1)![0];
  const times = Array.from({ length: Math.round(duration * SAMPLES_PER_SECOND) + 1 }, (_, i) => i / SAMPLES_PER_SECOND);
  const sample = (read: (pose: Pose) => readonly number[]): number[][] =>
    times.map((time) => {
      const next = keys.findIndex(([at], index) => index > 0 && at >= Math.min(time, duration));
      const [[from, before], [to, after, ease = smooth]] = [keys[next - 1]!, keys[next]!];
      const blend = ease((time - from) / (to - from));
      return read(before).map((value, i) => MathUtils.lerp(value, read(after)[i]!, blend));
    });

  const turns = Object.entries(rest.turn ?? {}).map(([joint, angles]) => {
    const values = sample((pose) => pose.turn?.[joint] ?? angles).flatMap((turn) => toQuaternion(turn).toArray());
    return new QuaternionKeyframeTrack(`${joint}.quaternion`, times, values);
  });
  const face = Object.entries({ ...NEUTRAL_FACE, ...rest.face }).map(([control, value]) => {
    const values = sample((pose) => [pose.face?.[control as keyof typeof NEUTRAL_FACE] ?? value]);
    return new NumberKeyframeTrack(`Face.${control}`, times, values.flat());
  });
  const shift = new VectorKeyframeTrack('Body.position', times, sample((pose) => pose.shift ?? [0, 0, 0]).flat());
  return new AnimationClip(name, duration, [...turns, ...face, shift]);
}

/** Puts a robot in its rest pose, and gives it its clips, `Rest` among them. */
export function animate(robot: Object3D, rest: Pose, clips: Readonly<Record<string, readonly Key[]>>): void {
  for (const [joint, angles] of Object.entries(rest.turn ?? {})) {
    robot.getObjectByName(joint)!.quaternion.copy(toQuaternion(angles));
  }
  Object.assign(robot.getObjectByName('Face')!, rest.face);
  const still = [0, 1].map((seconds): Key => [seconds, rest]);
  robot.animations = Object.entries({ Rest: still, ...clips }).map(([name, keys]) => bake(name, rest, keys));
}

/** A pose with some of it changed. */
export function vary(pose: Pose, change: Pose): Pose {
  return { ...pose, ...change, turn: { ...pose.turn, ...change.turn }, face: { ...pose.face, ...change.face } };
}
