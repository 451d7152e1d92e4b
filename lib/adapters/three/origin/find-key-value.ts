import { Object3D } from 'three';
import type { PropertyPath } from '../../../index.js';
import { isObject3D } from '../name-index.js';
import { authoredPoseOf } from './authored-pose.js';
import { type Actors, PLACED_PROPERTIES, throughLightTarget } from './find-actors.js';
import type { OriginFrame } from './origin-frame.js';

/** Tells an editor where to read the value for a key. A top-level actor's keys are relative to the origin. */
export function findKeyValue(path: PropertyPath, actors: Actors, frame: OriginFrame): PropertyPath {
  if (!isObject3D(path[0])) return path;
  const [node, steps] = throughLightTarget(path[0], path[1]);
  if (!PLACED_PROPERTIES.includes(steps[0]!) || !actors.isTopLevel(node)) return path;
  const authored = authoredPoseOf(node);
  // An object that is laid out around 0, 0, 0 has its authored pose until a play moves it to the origin.
  if (!authored.home && actors.markOf(node) === node) return path;
  const relative = new Object3D();
  relative.rotation.copy((authored.home ? authored : node).rotation);
  frame.update();
  frame.measure(node, relative);
  return [relative, steps];
}
