import { type Camera, Object3D } from 'three';
import type { Binding, BindingTools } from '../../index.js';
import { worldMatrixOf } from './frozen-matrices.js';
import type { SceneNames } from './scene-names.js';

type Soundscape = NonNullable<BindingTools['spatialScene']>;
type Placement = Soundscape['listener'];

/** What is heard from, besides the names in the scene. */
export interface Hearing {
  /** Where a `THREE.AudioListener` of the game's may be. */
  readonly roots: readonly (Object3D | undefined)[];
  /** The active camera, if there is one. */
  camera(): Camera | undefined;
}

/** Tells the mixer where things are. It comes last, after all that moves them. */
export function bindSound({ listener, sources, zones }: Soundscape, names: SceneNames, hearing: Hearing): Binding {
  const followed = [...sources, ...zones].flatMap((placement) => {
    const { source: spot } = placement;
    if (typeof spot !== 'string') return [];
    const object = names.findObject(spot, `The place of the sound at "${spot}"`);
    placement.isKnown = object !== undefined;
    return object ? { placement, object } : [];
  });
  const rivals = new Set<Object3D>();
  for (const root of hearing.roots) root?.traverse((object) => object.type === 'AudioListener' && rivals.add(object));

  // An AudioListener moves the context's one listener whenever its matrix is updated, which would undo the shot's.
  const setListening = (isListening: boolean): void => {
    if (listener.isKnown === isListening) return;
    listener.isKnown = isListening;
    for (const rival of rivals) {
      if (isListening) rival.updateMatrixWorld = (force) => Object3D.prototype.updateMatrixWorld.call(rival, force);
      else delete (rival as Partial<Object3D>).updateMatrixWorld;
    }
  };
  return {
    label: 'space',
    pose() {
      for (const { placement, object } of followed) place(placement, object, 1);
      const camera = hearing.camera();
      setListening(camera !== undefined);
      if (camera) place(listener, camera, -1);
    },
    release: () => setListening(false),
  };
}

/** Models face along their +z, and cameras look along their -z. */
function place({ values }: Placement, object: Object3D, facing: 1 | -1): void {
  const matrix = worldMatrixOf(object).elements;
  const depth = Math.hypot(matrix[8], matrix[9], matrix[10]);
  const height = Math.hypot(matrix[4], matrix[5], matrix[6]);
  for (let axis = 0; axis < 3; axis++) {
    values[axis] = matrix[12 + axis]!;
    // An object that is scaled to nothing keeps the direction that it had.
    if (depth > 0) values[3 + axis] = (facing * matrix[8 + axis]!) / depth;
    if (height > 0) values[6 + axis] = matrix[4 + axis]! / height;
  }
}
