import { type AnimationClip, type Object3D, PropertyBinding } from 'three';
import { decomposeManualMatrix, TRANSFORM_PROPERTIES } from '../frozen-matrices.js';
import { ownerOfProperty } from '../lens.js';
import { accessorOf, type Accessor, readValue } from './property-accessor.js';

/** The value that each animated property had when it was first seen. Clips of partial weight blend with that value. */
export class RestPose {
  readonly #values = new WeakMap<object, Map<string, number[]>>();

  /** Records every property under `root` that one of the clips could animate, before the game has moved it. */
  capture(root: Object3D, clips: readonly AnimationClip[]): void {
    const properties = new Map<string, Set<string>>();
    for (const { name } of clips.flatMap((clip) => clip.tracks)) {
      const { nodeName, objectName, propertyName, propertyIndex } = PropertyBinding.parseTrackName(name);
      if (!objectName && !propertyIndex)
        properties.set(nodeName, (properties.get(nodeName) ?? new Set<string>()).add(propertyName));
    }
    root.traverse((node) => {
      for (const property of properties.get(node.name) ?? properties.get(node.uuid) ?? []) {
        if (TRANSFORM_PROPERTIES.includes(property)) decomposeManualMatrix(node);
        const exists = Reflect.get(ownerOfProperty(node, property), property) !== undefined;
        const accessor = exists ? accessorOf(node, `.${property}`) : undefined;
        if (accessor) this.of(accessor);
      }
    });
  }

  /** Returns a property's rest value. The array is the same one, whichever path leads to the property. */
  of(accessor: Accessor): number[] {
    const { propertyName, propertyIndex } = accessor.parsedPath;
    const key = `${propertyName}[${accessor.propertyIndex ?? propertyIndex}]`;
    const values = this.#values.get(accessor.targetObject!) ?? new Map<string, number[]>();
    this.#values.set(accessor.targetObject!, values);
    if (!values.has(key)) values.set(key, readValue(accessor));
    return values.get(key)!;
  }
}
