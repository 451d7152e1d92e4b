/** Reads and writes the property that the name of a three.js keyframe track, such as `Arm.quaternion`, stands for. */
import { type Object3D, PropertyBinding } from 'three';
import { ownerOfProperty } from '../lens.js';

/** A `PropertyBinding`, with the members that three.js's AnimationMixer uses and that its types leave out. */
export interface Accessor extends PropertyBinding {
  readonly parsedPath: ReturnType<typeof PropertyBinding.parseTrackName>;
  readonly targetObject?: object | null;
  readonly propertyName?: string;
  readonly propertyIndex?: string | number;
  getValue(buffer: number[], offset: number): void;
  setValue(buffer: number[], offset: number): void;
}

/**
 * Binds the property of `node` that a track's name stands for, whichever node that name starts with. Returns undefined
 * if there is no such property.
 */
export function accessorOf(node: Object3D, trackName: string): Accessor | undefined {
  const path = { ...PropertyBinding.parseTrackName(trackName), nodeName: '' };
  const owner = path.objectName ? node : ownerOfProperty(node, path.propertyName);
  const accessor = new PropertyBinding(owner, trackName, path) as Accessor;
  accessor.bind();
  return accessor.targetObject ? accessor : undefined;
}

export function propertyOf(accessor: Accessor): string {
  return accessor.parsedPath.propertyName;
}

export function readValue(accessor: Accessor): number[] {
  const value: number[] = [];
  accessor.getValue(value, 0);
  return value;
}
