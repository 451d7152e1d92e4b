import type { BufferAttribute, PerspectiveCamera } from 'three';
import type { FrozenMatrices } from './frozen-matrices.js';
import type { Transparency } from './transparency.js';

/** What has to be updated after the tracks of one shot, or those of the main document, have been posed. */
export class SceneUpdates {
  readonly lenses: PerspectiveCamera[] = [];
  readonly attributes: BufferAttribute[] = [];
  /** False until the first update. Before that, the tracks have changed nothing. */
  hasStarted = false;

  constructor(
    readonly matrices: FrozenMatrices,
    readonly transparency: Transparency,
  ) {}

  update(): void {
    const { lenses, attributes } = this;
    this.hasStarted = true;
    this.matrices.update();
    this.transparency.update();
    for (let i = 0; i < lenses.length; i++) lenses[i]!.updateProjectionMatrix();
    for (let i = 0; i < attributes.length; i++) attributes[i]!.needsUpdate = true;
  }
}
