import type { TrackBinder } from '../../core/index.js';
import { mouthBinder } from './mouth.js';
import { propertyBinder } from './property.js';

/**
 * The built-in track types that are posed in the document's order. A stage binds all animation tracks as one, and all
 * camera tracks as one, because they blend with each other. The other types move nothing in the scene.
 */
export const BUILT_IN_BINDERS: readonly TrackBinder[] = [propertyBinder, mouthBinder];
