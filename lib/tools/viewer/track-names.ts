import { type Object3D, PropertyBinding } from 'three';

/** The name by which a clip's track finds a node under `root`: the node's name if that is unique, or else its UUID. */
export function nameInTracks(node: Object3D, root: Object3D): string {
  return node.name !== '' && PropertyBinding.findNode(root, node.name) === node ? node.name : node.uuid;
}
