/** Reads and writes the property that the name of a three.js keyframe track, such as `Arm.quaternion`, stands for. */
import { type KeyframeTrack, type Object3D, PropertyBinding } from 'three';
import { ownerOfProperty } from './lens.js';

/** A `PropertyBinding`, with the members that three.js's AnimationMixer uses and that its types leave out. */
export interface Accessor extends PropertyBinding {
  readonly targetObject?: object | null;
  readonly propertyName?: string;
  readonly propertyIndex?: string | number;
  getValue(buffer: number[], offset: number): void;
  setValue(buffer: number[], offset: number): void;
}

/** Whether the node that a track animates is under `root`. */
export function isTrackUnder(root: Object3D, track: KeyframeTrack): boolean {
  return PropertyBinding.findNode(root, PropertyBinding.parseTrackName(track.name).nodeName) !== null;
}

/** Binds the property that a track's name stands for. Returns undefined if there is no such property. */
export function accessorOf(root: Object3D, trackName: string): Accessor | undefined {
  const { nodeName, objectName, propertyName } = PropertyBinding.parseTrackName(trackName);
  const node = PropertyBinding.findNode(root, nodeName) as Object3D | null;
  const owner = node && !objectName ? ownerOfProperty(node, propertyName) : node;
  const accessor = (
    owner && owner !== node
      ? new PropertyBinding(owner, trackName.slice(trackName.lastIndexOf(`.${propertyName}`)))
      : new PropertyBinding(root, trackName)
  ) as Accessor;
  accessor.bind();
  return accessor.targetObject ? accessor : undefined;
}

export function propertyOf(accessor: Accessor): string {
  return PropertyBinding.parseTrackName(accessor.path).propertyName;
}

export function readValue(accessor: Accessor): number[] {
  const value: number[] = [];
  accessor.getValue(value, 0);
  return value;
}
