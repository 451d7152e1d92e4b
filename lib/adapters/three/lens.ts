import { Camera, type Object3D, OrthographicCamera, PerspectiveCamera } from 'three';

/** The properties of a camera that describe its lens. Three.js computes the projection matrix from them. */
export const LENS_PROPERTIES = [
  ...['fov', 'aspect', 'focus', 'filmGauge', 'filmOffset'],
  ...['left', 'right', 'top', 'bottom'],
  ...['zoom', 'near', 'far', 'view'],
];

export function isPerspective(camera: Camera): camera is PerspectiveCamera {
  return 'isPerspectiveCamera' in camera;
}

export function isOrthographic(camera: Camera): camera is OrthographicCamera {
  return 'isOrthographicCamera' in camera;
}

/** The object if it is a camera, or else the first camera under it. Exporters often put the name on a parent node. */
export function cameraIn(object: Object3D): Camera | undefined {
  return object.getObjectByProperty('isCamera', true) as Camera | undefined;
}

/** Returns the object that holds a property: `object` itself or, for a lens property, the camera under it. */
export function ownerOfProperty(object: Object3D, property: string): Object3D {
  return property in object || !LENS_PROPERTIES.includes(property) ? object : (cameraIn(object) ?? object);
}

/** A new camera at the origin, with the same lens and the same projection. */
export function copyLens(camera: Camera): Camera {
  const copy = new (isPerspective(camera) ? PerspectiveCamera : isOrthographic(camera) ? OrthographicCamera : Camera)();
  // `view` is an object that the original goes on changing, and the copied projection already includes it.
  for (const name of LENS_PROPERTIES)
    if (name in copy && name !== 'view') Reflect.set(copy, name, Reflect.get(camera, name));
  copy.projectionMatrix.copy(camera.projectionMatrix);
  copy.projectionMatrixInverse.copy(camera.projectionMatrixInverse);
  return copy;
}
