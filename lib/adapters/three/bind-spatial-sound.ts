import { type Camera, Object3D, Vector3 } from 'three';
import type { Binding, SpatialPose, SpatialScene, Timeline } from '../../index.js';
import { worldMatrixOf } from './frozen-matrices.js';
import type { OriginFrame } from './origin/origin-frame.js';
import type { SceneNames } from './scene-names.js';

const vector = /* @__PURE__ */ new Vector3();

/**
 * Tells the mixer where the listener and the sounds are. Pose this binding after all those that move objects.
 *
 * @param roots Where to look for the game's own `THREE.AudioListener`.
 */
export function bindSpatialSound(
  { audio }: Timeline,
  { listener, sources, zones }: SpatialScene,
  names: SceneNames,
  roots: readonly (Object3D | undefined)[],
  activeCamera: () => Camera | undefined,
  origin: OriginFrame | undefined,
): Binding {
  const poses = [...sources, ...zones];
  const places = [
    ...poses.map(({ source }) => source),
    ...audio.flatMap(({ clips }) => clips.map(({ source }) => source)),
  ];
  const objects = new Map<string, Object3D | undefined>();
  for (const name of places)
    if (typeof name === 'string' && !objects.has(name))
      objects.set(name, names.findObject(name, `The place of the sound at "${name}"`));
  const place = (pose: SpatialPose): void => {
    const { source } = pose;
    if (typeof source === 'object' && origin) placePoint(pose, origin);
    if (typeof source !== 'string') return;
    const object = objects.get(source);
    pose.isKnown = object !== undefined;
    if (object) copyPose(pose, object, 1);
  };
  const audioListeners = new Set<Object3D>();
  for (const root of roots) root?.traverse((object) => object.type === 'AudioListener' && audioListeners.add(object));

  // An AudioContext has only one listener, and a THREE.AudioListener moves it at each matrix update. That is switched
  // off while the play positions the listener.
  const setListening = (isListening: boolean): void => {
    if (listener.isKnown === isListening) return;
    listener.isKnown = isListening;
    for (const each of audioListeners) {
      if (isListening) each.updateMatrixWorld = (force) => Object3D.prototype.updateMatrixWorld.call(each, force);
      else delete (each as Partial<Object3D>).updateMatrixWorld;
    }
  };
  return {
    label: 'space',
    pose() {
      for (let i = 0; i < poses.length; i++) place(poses[i]!);
      const camera = activeCamera();
      setListening(camera !== undefined);
      if (camera) copyPose(listener, camera, -1);
    },
    release: () => setListening(false),
  };
}

/** Puts a sound or a zone at its point relative to the origin, facing the way that the origin does. */
function placePoint({ source, values }: SpatialPose, origin: OriginFrame): void {
  origin.toWorld(vector.fromArray(source as ArrayLike<number>)).toArray(values, 0);
  vector.set(0, 0, 1).applyQuaternion(origin.rotation).toArray(values, 3);
  vector.set(0, 1, 0).applyQuaternion(origin.rotation).toArray(values, 6);
}

/** Copies an object's world position and directions. Models face along their +z, and cameras along their -z. */
function copyPose({ values }: SpatialPose, object: Object3D, facing: 1 | -1): void {
  const matrix = worldMatrixOf(object).elements;
  const zScale = Math.hypot(matrix[8], matrix[9], matrix[10]);
  const yScale = Math.hypot(matrix[4], matrix[5], matrix[6]);
  for (let axis = 0; axis < 3; axis++) {
    values[axis] = matrix[12 + axis]!;
    // An object that is scaled to nothing keeps the direction that it had.
    if (zScale > 0) values[3 + axis] = (facing * matrix[8 + axis]!) / zScale;
    if (yScale > 0) values[6 + axis] = matrix[4 + axis]! / yScale;
  }
}
