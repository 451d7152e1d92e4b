import { CapsuleGeometry, DoubleSide, Mesh, MeshBasicMaterial, type Object3D, Shape, ShapeGeometry } from 'three';
import { glow, joint } from './paint.js';

const BEATS_PER_SECOND = 4;
/** How much faster it beats just after a fright, and the seconds in which that falls by 1/e. */
const FRIGHT_FACTOR = 1.5;
const CALMING_SECONDS = 1.2;

/** The right pair of wings, lying flat, with the head towards -z. */
function wingShape(): ShapeGeometry {
  const outline = new Shape()
    .bezierCurveTo(0.04, 0.2, 0.3, 0.26, 0.2, 0.04)
    .quadraticCurveTo(0.17, 0, 0.11, -0.01)
    .bezierCurveTo(0.25, -0.1, 0.07, -0.24, 0, 0);
  return new ShapeGeometry(outline).rotateX(-Math.PI / 2);
}

/**
 * The document says where it is: `Butterfly` is a pivot, and `Flier` flies round that. Its wings are the game's. They
 * know nothing of cinematics, and slow down, or beat on through a wait, only because their delta does.
 */
export class Butterfly {
  readonly #wings: Object3D[];
  #beats = 0;
  #fright = 0;

  constructor(parent: Object3D) {
    const flier = joint(joint(parent, 'Butterfly', [0, 9, 0]), 'Flier');
    // Nose up, so that a level camera sees the wings and not their edges.
    flier.rotation.x = 0.9;
    const paint = (color: string): MeshBasicMaterial =>
      new MeshBasicMaterial({ color, side: DoubleSide, toneMapped: false });
    this.#wings = [1, -1].map((side) => {
      const wing = new Mesh(wingShape(), paint('#8dffc4'));
      wing.scale.x = side;
      return wing;
    });
    const body = new Mesh(new CapsuleGeometry(0.016, 0.14, 2, 6).rotateX(Math.PI / 2), paint('#123c3a'));
    flier.add(...this.#wings, body, glow('#3dffa0', 0.9, 0.45));
  }

  startle(): void {
    this.#fright = FRIGHT_FACTOR;
  }

  step(seconds: number): void {
    this.#fright *= Math.exp(-seconds / CALMING_SECONDS);
    this.#beats += seconds * BEATS_PER_SECOND * (1 + this.#fright);
    const lift = 0.5 + 0.7 * Math.sin(2 * Math.PI * this.#beats);
    for (const wing of this.#wings) wing.rotation.z = lift * wing.scale.x;
  }
}
