import { type Object3D, PropertyBinding } from 'three';

/** What a clip's track must call a node so that it is found under `root`: its name, unless another has that name too. */
export function nameInTracks(node: Object3D, root: Object3D): string {
  return node.name !== '' && PropertyBinding.findNode(root, node.name) === node ? node.name : node.uuid;
}
